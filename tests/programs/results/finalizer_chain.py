"""An owner is finalized before what it holds, also through a list, and a cycle goes one at a time."""
import gc


class Log(object):
    def __init__(self):
        self.names = []

log = Log()


class Node(object):
    def __init__(self, name, held):
        self.name = name
        self.held = held

    def __del__(self):
        log.names.append(self.name)


def chain():
    inner = Node('inner', [])
    outer = Node('outer', [])
    outer.held.append(Node('middle', [inner]))


def cycle():
    first = Node('one', [])
    first.held.append(Node('one', [first]))


def main(argv):
    for make in [chain, cycle]:
        make()
        for _ in range(6):
            gc.collect()
        print ' '.join(log.names)
        del log.names[:]
    return 0
