"""Random operations on the containers that have a structure of their own."""
import gc
import sys
import weakref
from collections import OrderedDict, deque
from StringIO import StringIO

state = [1]


def below(limit):
    state[0] = (state[0] * 1103515245 + 12345) & 0x7fffffff
    return (state[0] >> 8) % limit


def checksum(values):
    return reduce(lambda total, byte: (total * 31 + ord(byte)) % 1000003, repr(values), 0)


def attempt(function, *args):
    try:
        return function(*args)
    except (IndexError, KeyError, ValueError) as error:
        return type(error).__name__


for maxlen in None, 5:
    queue, log = deque(maxlen=maxlen), []
    for step in range(1000):
        log.append(attempt(*[
            (queue.append, step % 9), (queue.append, step), (queue.appendleft, step), (queue.pop,),
            (queue.popleft,), (queue.rotate, below(21) - 10), (queue.remove, below(9)),
            (queue.reverse,), (queue.__getitem__, below(9) - 4), (queue.__delitem__, below(9) - 4),
            (queue.__setitem__, below(9) - 4, step), (queue.extendleft, 'ab')][below(12)]))
    queue.extend(queue)
    print checksum(log), checksum(queue), queue == deque(queue), queue != deque(), queue > deque()

ordered, log = OrderedDict(), []
for step in range(4000):
    if below(10) < (8 if step % 2000 < 700 else 1):
        ordered[below(600)] = step
    else:
        log.append(attempt(*[(ordered.popitem, below(2)), (ordered.pop, below(600))][below(2)]))
    if step % 100 == 0:
        log.append((ordered.keys(), list(reversed(ordered))))
print checksum(log)

stream, log = StringIO('start\n' * 400), []
for step in range(600):
    log.append(attempt(*[
        (stream.write, 'x' * below(1500) + '\n'), (stream.write, 'short'), (stream.read, below(2000)),
        (stream.readline,), (stream.seek, below(len(stream.getvalue()))),
        (stream.truncate, min(1024 * (1 + below(6)) + below(3) - 1, len(stream.getvalue())))][below(6)]))
    log[-1] = len(log[-1] or ''), stream.tell()
stream.seek(3, 2)
stream.write(u'wide')
print checksum(log), checksum(stream.getvalue())


class Node(object):
    def method(self):
        pass


def generate(node):
    for _ in [node]:
        yield


def through_a_closure(node):
    def recursive():
        return recursive, node


def through_a_frame(node):
    frame = sys._getframe()


def through_a_class(node):
    class Local(object):
        value = property(lambda self: (Local, node))


def through_defaults(node):
    function = lambda x=None: x
    function.func_defaults = ((function, node),)


def through_arguments(node):
    error = ValueError()
    error.args = error, node


def through_a_generator(node):
    node.link = generate(node)
    next(node.link)


def linked(link):
    return lambda node: setattr(node, 'link', link(node))


for tie in [through_a_closure, through_a_frame, through_a_class, through_defaults, through_arguments,
            through_a_generator] + map(linked, [
                lambda node: node, lambda node: [(node,)], lambda node: {node: 1},
                lambda node: {node}, lambda node: node.method, lambda node: enumerate([node]),
                lambda node: super(Node, node), lambda node: staticmethod(node), generate]):
    dead, kept = Node(), Node()
    tie(dead)
    tie(kept)
    attributes = len(vars(kept))
    dead = weakref.ref(dead)
    gc.collect()
    print dead() is None, len(vars(kept)) == attributes,
print
