"""The type `deque` and its named methods."""
from kindling.python3 import py
from kindling.python3.modules._collections.deques import Deque, ReverseDequeIterator

DEQUE = py.builtin_type('collections.deque', Deque, is_base=True, is_hashable=False,
                        is_generic=True, match_kind=py.MATCHES_SEQUENCE)


@DEQUE.constructor('cls, /, *rest, **named')
def construct(cls, rest, named):
    return py.make(Deque, cls)


@DEQUE.method('self, /, iterable=, maxlen=')
def __init__(self, iterable, limit):
    self.limit = -1
    if limit is not None and limit is not py.NONE:
        if not isinstance(limit, py.Integer):
            raise py.error('TypeError', "an integer is required")
        if py.to_index(limit) < 0:
            raise py.error('ValueError', "maxlen must be non-negative")
        self.limit = py.to_index(limit)
    if self.size > 0:
        self.reset()
    if iterable is not None:
        self.push_all(iterable, False)


@DEQUE.getter
def maxlen(self):
    return py.NONE if self.limit < 0 else py.Int(self.limit)


@DEQUE.method
def append(self, item):
    self.push(item)


@DEQUE.method
def appendleft(self, item):
    self.push_left(item)


@DEQUE.method
def pop(self):
    return self.pop_right()


@DEQUE.method
def popleft(self):
    return self.pop_left()


@DEQUE.method
def extend(self, iterable):
    self.push_all(iterable, False)


@DEQUE.method
def extendleft(self, iterable):
    self.push_all(iterable, True)


@DEQUE.method
def clear(self):
    self.reset()


@DEQUE.method
def copy(self):
    return self.copy()


DEQUE.method(name='__copy__')(copy)


@DEQUE.method
def count(self, value):
    return py.Int(self.count(value))


@DEQUE.method
def index(self, value, start=None, stop=None):
    position = self.find_between(value, start, stop)
    if position < 0:
        raise py.error('ValueError', "%R is not in deque", value)
    return py.Int(position)


@DEQUE.method
def insert(self, index, item):
    position = py.to_index(index)
    if self.size == self.limit:
        raise py.error('IndexError', "deque already at its maximum size")
    position = max(position + self.size, 0) if position < 0 else min(position, self.size)
    self.rotate(-position)
    self.push_left(item)
    self.rotate(position)


@DEQUE.method
def remove(self, value):
    position = self.search(value, 0, self.size, True)
    if position < 0:
        raise py.error('ValueError', "%R is not in deque", value)
    self.delete(position)


@DEQUE.method
def reverse(self):
    ring = self.ring
    for position in range(self.size // 2):
        low, high = self.slot(position), self.slot(self.size - 1 - position)
        ring[low], ring[high] = ring[high], ring[low]
    self.changes += 1


@DEQUE.method
def rotate(self, steps=None):
    self.rotate(1 if steps is None else py.to_index(steps))


@DEQUE.method
def __reversed__(self):
    return ReverseDequeIterator(self)


@DEQUE.method
def __reduce__(self):
    arguments = py.Tuple([] if self.limit < 0 else [py.Tuple([]), py.Int(self.limit)])
    state = py.find_attr(self, u'__dict__')
    return py.Tuple([py.type_of(self), arguments,
                     state if state is not None and py.truth(state) else py.NONE, py.iterate(self)])
