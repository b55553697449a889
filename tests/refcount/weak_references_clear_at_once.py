"""A weak reference is cleared the moment its target dies, also while an exception flies."""
import weakref

from rpython.rlib.rweakref import RWeakValueDictionary


class Node(object):
    def __init__(self, number, child):
        self.number = number
        self.child = child


class Failure(Exception):
    def __init__(self, node):
        self.node = node


PREBUILT = Node(-1, None)


def alive(references):
    return [int(reference() is not None) for reference in references]


def last_use():
    node = Node(1, Node(2, None))
    references = [weakref.ref(node), weakref.ref(node.child), weakref.ref(PREBUILT)]
    print alive(references)
    child = node.child
    print alive(references)
    print child.number
    print alive(references)


def references_die_first(order):
    node = Node(3, None)
    references = [weakref.ref(node) for _ in range(5)]
    for index in order:
        del references[index]
    # This one takes the place of one that was freed.
    other = weakref.ref(PREBUILT)
    print alive(references), node.number
    print alive(references + [other])


def descend(depth, references):
    node = Node(depth, None)
    references.append(weakref.ref(node))
    if depth < 0:
        return 0
    if depth == 0:
        raise Failure(node)
    try:
        return descend(depth - 1, references) + node.number
    finally:
        if depth == 2:
            print alive(references)


def unwinding():
    references = []
    try:
        descend(3, references)
    except Failure as failure:
        print alive(references)
        print failure.node.number
    print alive(references)


def weak_values():
    table = RWeakValueDictionary(str, Node)
    node = Node(4, None)
    table.set("kept", node)
    table.set("lost", Node(5, None))
    print table.get("kept") is node, table.get("lost") is None


def main(argv):
    last_use()
    references_die_first([2, 0, 2])
    unwinding()
    weak_values()
    return 0
