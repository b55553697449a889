"""`set` and `frozenset`. Each operation visits its operands in the order that CPython does."""
from kindling.python3 import py
from kindling.python3.containers.iterators import CountedIterator, counted_iterator_type
from kindling.python3.containers.sequences import REPRS, check_keywords
from kindling.python3.containers.set_likes import compare_as_sets
from kindling.python3.containers.set_tables import SetTable
from kindling.python3.containers.tables import hash_of
from rpython.rlib.rarithmetic import intmask, r_uint


class AnySet(SetTable):
    def new_empty(self):
        """A set or a frozenset, whichever this is or derives from."""
        raise AssertionError

    def copy(self):
        result = self.new_empty()
        result.insert_all(self)
        return result

    def length(self):
        return self.size

    def truth(self):
        return self.size > 0

    def iterate(self):
        return SetIterator(self)

    def contains(self, item):
        return self.find(item, lookup_hash(item)) >= 0

    def repr(self):
        name = py.type_of(self).name
        if self.size == 0:
            return name + u'()'
        if not REPRS.enter(self):
            return name + u'(...)'
        try:
            text = u'{' + py.List(py.to_list(self)).items_repr() + u'}'
        finally:
            REPRS.leave()
        return text if type(self) is Set else name + u'(' + text + u')'

    def compare(self, operator, other):
        return compare_as_sets(operator, self, other) if isinstance(other, AnySet) else None

    def content_hash(self):
        mixed = r_uint(0)
        for slot in range(len(self.keys)):
            if self.keys[slot] is not None:
                hash = r_uint(self.hashes[slot])
                mixed ^= (hash ^ 89869747 ^ hash << 16) * 3644798167
        mixed ^= r_uint(self.size + 1) * 1927868237
        mixed ^= mixed >> 11 ^ mixed >> 25
        result = intmask(mixed * 69069 + 907133923)
        return 590923713 if result == -1 else result

    def intersection(self, other):
        if other is self:
            return self.copy()
        result = self.new_empty()
        searched = self
        if isinstance(other, AnySet) and other.size > self.size:
            searched, other = other, self
        walk = _Walk(other)
        while walk.advance():
            if searched.find(walk.key, walk.hash) >= 0:
                result.insert_hashed(walk.key, walk.hash)
        return result

    def difference(self, other):
        is_searchable = isinstance(other, AnySet) or type(other) is py.Dict
        if not is_searchable or self.size >> 2 > other.length():
            result = self.copy()
            result.remove_all(other)
            return result
        result = self.new_empty()
        walk = _Walk(self)
        while walk.advance():
            if not other.contains(walk.key):
                result.insert_hashed(walk.key, walk.hash)
        return result

    def symmetric_difference(self, other):
        result = self.new_empty()
        result.insert_all(other)
        result.toggle_all(self)
        return result

    def remove_all(self, other):
        if other is self:
            self.reset()
            return
        if isinstance(other, AnySet) and other.size >> 3 > self.size:
            other = self.intersection(other)
        walk = _Walk(other)
        while walk.advance():
            self.discard_hashed(walk.key, walk.hash)
        if self.filled - self.size > (len(self.keys) - 1) // 4:
            self.resize_to_fit()

    def toggle_all(self, other):
        if other is self:
            self.reset()
            return
        walk = _Walk(other if type(other) is py.Dict else as_set(other))
        while walk.advance():
            if not self.discard_hashed(walk.key, walk.hash):
                self.insert_hashed(walk.key, walk.hash)

    def or_(self, other):
        if not isinstance(other, AnySet):
            return None
        result = self.copy()
        if other is not self:
            result.insert_all(other)
        return result

    def and_(self, other):
        return self.intersection(other) if isinstance(other, AnySet) else None

    def sub(self, other):
        return self.difference(other) if isinstance(other, AnySet) else None

    def xor(self, other):
        return self.symmetric_difference(other) if isinstance(other, AnySet) else None

    def ror(self, other):
        return other.or_(self) if isinstance(other, AnySet) else None

    def rand(self, other):
        return other.and_(self) if isinstance(other, AnySet) else None

    def rsub(self, other):
        return other.sub(self) if isinstance(other, AnySet) else None

    def rxor(self, other):
        return other.xor(self) if isinstance(other, AnySet) else None


class Set(AnySet):
    def new_empty(self):
        return Set()

    def ior(self, other):
        if not isinstance(other, AnySet):
            return None
        self.insert_all(other)
        return self

    def iand(self, other):
        if not isinstance(other, AnySet):
            return None
        self.take_over(self.intersection(other))
        return self

    def isub(self, other):
        if not isinstance(other, AnySet):
            return None
        self.remove_all(other)
        return self

    def ixor(self, other):
        if not isinstance(other, AnySet):
            return None
        self.toggle_all(other)
        return self


class FrozenSet(AnySet):
    known_hash = -1

    def new_empty(self):
        return FrozenSet()

    def hash(self):
        if self.known_hash == -1:
            self.known_hash = self.content_hash()
        return self.known_hash


def lookup_hash(item):
    """The hash by which an item is sought: a set stands for the frozenset that it equals."""
    if isinstance(item, Set) and not (
            item.is_customizable and py.find_special(item, u'__hash__') is not py.NONE):
        return item.content_hash()
    return hash_of(item)


def as_set(iterable):
    return iterable if isinstance(iterable, AnySet) else to_set(iterable)


class _Walk(object):
    """The items of an iterable with their hashes, which a set has at hand."""

    def __init__(self, iterable):
        self.table = iterable if isinstance(iterable, AnySet) else None
        self.iterator = py.iterate(iterable) if self.table is None else None
        self.slot = -1

    def advance(self):
        if self.table is None:
            self.key = py.next_item(self.iterator)
            if self.key is None:
                return False
            self.hash = hash_of(self.key)
            return True
        self.slot = self.table.next_slot(self.slot + 1)
        if self.slot < 0:
            return False
        self.key, self.hash = self.table.keys[self.slot], self.table.hashes[self.slot]
        return True


class SetIterator(CountedIterator):
    def __init__(self, table):
        self.table = table
        self.size = self.left = table.size
        self.position = 0

    def next_item(self):
        table = self.table
        if table is None:
            return None
        if table.size != self.size:
            self.size = -1
            raise py.error('RuntimeError', "Set changed size during iteration")
        slot = table.next_slot(self.position)
        if slot < 0:
            self.table = None
            return None
        self.position = slot + 1
        self.left -= 1
        return table.keys[slot]

    def remaining(self):
        return self.left if self.table is not None and self.table.size == self.size else 0


counted_iterator_type('set_iterator', SetIterator)
SET = py.builtin_type('set', Set, is_base=True, is_hashable=False, is_generic=True)
FROZENSET = py.builtin_type('frozenset', FrozenSet, is_base=True, is_generic=True)
_METHODS = 'kindling.python3.containers.set_methods'
_SHARED = '''copy union intersection difference symmetric_difference issubset issuperset isdisjoint
    __reduce__'''
FROZENSET.methods_in(_METHODS, _SHARED)
SET.methods_in(_METHODS, _SHARED + ''' add remove discard pop clear update intersection_update
    difference_update symmetric_difference_update''')


@SET.direct_call('iterable=, /')
def call_set(iterable):
    return Set() if iterable is None else to_set(iterable)


def to_set(iterable):
    result = Set()
    result.insert_all(iterable)
    return result


@SET.constructor('cls, /, *rest, **named')
def construct_set(cls, rest, named):
    return py.make(Set, cls)


@SET.method
def __init__(self, iterable=None):
    self.reset()
    if iterable is not None:
        self.insert_all(iterable)


@FROZENSET.constructor('cls, iterable=, /, **named')
def construct_frozenset(cls, iterable, named):
    check_keywords(cls, 'frozenset', named)
    if iterable is not None and type(iterable) is FrozenSet and cls is FROZENSET:
        return iterable
    result = py.make(FrozenSet, cls)
    if iterable is not None:
        result.insert_all(iterable)
    return result
