"""`tuple`."""
from kindling.python3 import py
from kindling.python3.containers.iterators import TupleIterator
from kindling.python3.containers.sequences import (
    Sequence, check_keywords, position_of, repetitions)
from kindling.python3.containers.slices import Slice
from kindling.python3.containers.tables import hash_of
from rpython.rlib.rarithmetic import intmask

# The primes of xxHash, with which CPython mixes the hashes of a tuple's items.
_PRIME_1 = intmask(11400714785074694791)
_PRIME_2 = intmask(14029467366897019727)
_PRIME_5 = 2870177450012600261


class Tuple(Sequence):
    _immutable_fields_ = ['items[*]']

    def __init__(self, items):
        self.items = items

    def length(self):
        return len(self.items)

    def truth(self):
        return len(self.items) > 0

    def iterate(self):
        return TupleIterator(self.items)

    def repr(self):
        inside = self.items_repr()
        return u'(' + inside + (u',)' if len(self.items) == 1 and inside != u'...' else u')')

    def hash(self):
        mixed = _PRIME_5
        for item in self.items:
            mixed += hash_of(item) * _PRIME_2
            mixed = (mixed << 31 | mixed >> 33 & 0x7fffffff) * _PRIME_1
        mixed += len(self.items) ^ _PRIME_5 ^ 3527539
        return 1546275796 if mixed == -1 else mixed

    def compare(self, operator, other):
        return self.compare_items(operator, other) if isinstance(other, Tuple) else None

    def get_item(self, key):
        if type(key) is py.Int:
            position = key.value
        elif isinstance(key, Slice):
            return self._slice(key)
        else:
            position = position_of(key, 'tuple')
        if position < 0:
            position += len(self.items)
        if not 0 <= position < len(self.items):
            raise py.error('IndexError', "tuple index out of range")
        return self.items[position]

    def _slice(self, key):
        start, _, step, count = key.bounds(len(self.items))
        if step == 1 and count == len(self.items) and type(self) is Tuple:
            return self
        return new_tuple([self.items[start + i * step] for i in range(count)])

    def concat(self, other):
        if not isinstance(other, Tuple):
            raise py.error('TypeError', 'can only concatenate tuple (not "%T") to tuple', other)
        return new_tuple(self.items + other.items)

    def repeat(self, count):
        times = repetitions(count, len(self.items))
        return self if times == 1 and type(self) is Tuple else new_tuple(self.items * times)


EMPTY_TUPLE = Tuple([])
TUPLE = py.builtin_type('tuple', Tuple, is_base=True, is_generic=True,
                        match_kind=py.MATCHES_SEQUENCE)


def new_tuple(items):
    return Tuple(items) if items else EMPTY_TUPLE


@TUPLE.direct_call('iterable=, /')
def to_tuple(iterable):
    if iterable is None:
        return EMPTY_TUPLE
    if type(iterable) is Tuple:
        return iterable
    return new_tuple(py.to_list(iterable)[:])


@TUPLE.constructor('cls, iterable=, /, **named')
def construct(cls, iterable, named):
    check_keywords(cls, 'tuple', named)
    return py.make(Tuple, cls, [] if iterable is None else py.to_list(iterable)[:])


@TUPLE.method
def index(self, value, start=None, stop=None):
    position = self.find_between(value, start, stop)
    if position < 0:
        raise py.error('ValueError', "tuple.index(x): x not in tuple")
    return py.Int(position)


@TUPLE.method
def count(self, value):
    return py.Int(self.count(value))


@TUPLE.method
def __getnewargs__(self):
    return Tuple([Tuple(self.items)])
