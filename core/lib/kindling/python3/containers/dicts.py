"""`dict`."""
from kindling.python3 import py
from kindling.python3.containers.iterators import CountedIterator, counted_iterator_type
from kindling.python3.containers.sequences import REPRS, Sequence
from kindling.python3.containers.tables import Table, hash_of
from kindling.python3.model.calls import call_special
from kindling.python3.model.instances import shape_of
from kindling.python3.model.names import name
from kindling.python3.model.objects import EQ, NE
from kindling.python3.model.protocols import find_iterator
from kindling.python3.model.shapes import entry_of


class Dict(Table):
    def length(self):
        return self.size

    def truth(self):
        return self.size > 0

    def iterate(self):
        return KeyIterator(self)

    def contains(self, item):
        return self.lookup(item) is not None

    def get_item(self, key):
        value = self.lookup(key)
        return self._missing(key) if value is None else value

    def _missing(self, key):
        member = entry_of(shape_of(self), name('__missing__')).member
        if member is None:
            raise py.error_with('KeyError', key)
        return call_special(member.value, self, key)

    def set_item(self, key, value):
        self.store(key, value)

    def del_item(self, key):
        if self.remove(key) is None:
            raise py.error_with('KeyError', key)

    def repr(self):
        if not REPRS.enter(self):
            return u'{...}'
        try:
            pieces = []
            entry = self.next_entry(0)
            while entry >= 0:
                key, value = self.key_at(entry), self.value_at(entry)
                pieces.append(py.repr(key) + u': ' + py.repr(value))
                entry = self.next_entry(entry + 1)
            return u'{' + u', '.join(pieces) + u'}'
        finally:
            REPRS.leave()

    def compare(self, operator, other):
        if isinstance(other, Dict) and (operator == EQ or operator == NE):
            return py.new_bool(self._equals(other) == (operator == EQ))
        return None

    def _equals(self, other):
        if self.size != other.size:
            return False
        entry = self.next_entry(0)
        while entry >= 0:
            value = self.value_at(entry)
            theirs = other.find(self.key_at(entry), self.hashes[entry])
            if theirs < 0 or not py.equal(value, other.value_at(theirs)):
                return False
            entry = self.next_entry(entry + 1)
        return True

    def or_(self, other):
        if not isinstance(other, Dict):
            return None
        # A defaultdict on the right decides the result's type.
        return other.ror(self) if type(self) is Dict else Dict.ror(other, self)

    def ror(self, other):
        if not isinstance(other, Dict):
            return None
        result = Dict()
        result.merge(other)
        result.merge(self)
        return result

    def ior(self, other):
        self.update(other, None)
        return self

    def merge(self, mapping):
        """Adds what a dict has, or anything else with `keys` and `__getitem__`."""
        if not self._merge_mapping(mapping):
            raise py.error('TypeError', "'%T' object is not a mapping", mapping)

    def _merge_mapping(self, mapping):
        if isinstance(mapping, py.MappingProxy):
            return self._merge_mapping(mapping.mapping)
        if isinstance(mapping, Dict) and (
                not mapping.is_customizable or type(py.iterate(mapping)) is KeyIterator):
            self._merge_table(mapping)
            return True
        if not mapping.is_customizable:
            return False
        method = py.find_attr(mapping, u'keys')
        if method is None and not isinstance(mapping, Dict):
            return False
        for key in py.to_list(mapping if method is None else py.call(method)):
            self.store(key, py.get_item(mapping, key))
        return True

    def _merge_table(self, other):
        if self.size == 0 and other.used <= 2 * other.size:
            self.copy_from(other)
            return
        size = other.size
        entry = other.next_entry(0)
        while entry >= 0:
            self.store_hashed(other.key_at(entry), other.hashes[entry], other.value_at(entry))
            if other.size != size:
                raise py.error('RuntimeError', "dict mutated during update")
            entry = other.next_entry(entry + 1)

    def update(self, source, named):
        """Adds a mapping or pairs, and then keyword arguments. Either may be None."""
        if source is not None and not self._merge_mapping(source):
            self._merge_pairs(py.iterate(source))
        if named is not None:
            self._merge_table(named)

    def _merge_pairs(self, iterator):
        number = 0
        while True:
            item = py.next_item(iterator)
            if item is None:
                return
            pair = item if type(item) is py.Tuple else _to_sequence(item, number)
            if pair.length() != 2:
                raise py.error('ValueError', "dictionary update sequence element #%d has length "
                               "%d; 2 is required", number, pair.length())
            self.store(pair.item_at(0), pair.item_at(1))
            number += 1


def _to_sequence(item, number):
    if isinstance(item, Sequence) and not item.is_customizable:
        return item
    iterator = find_iterator(item)
    if iterator is None:
        raise py.error('TypeError', "cannot convert dictionary update sequence element #%d to a "
                       "sequence", number)
    return py.List(py.to_list(iterator))


class DictIterator(CountedIterator):
    def __init__(self, table):
        self.table = table
        self.size = self.left = table.size
        self.position = 0

    def advance(self):
        """The next entry, or -1."""
        table = self.table
        if table is None:
            return -1
        if table.size != self.size:
            self.size = -1
            raise py.error('RuntimeError', "dictionary changed size during iteration")
        entry = table.next_entry(self.position)
        if entry < 0 or self.left == 0:
            self.table = None
            if entry >= 0:
                raise py.error('RuntimeError', "dictionary keys changed during iteration")
        self.position = entry + 1
        self.left -= 1
        return entry

    def remaining(self):
        return self.left if self.table is not None and self.table.size == self.size else 0


class KeyIterator(DictIterator):
    def next_item(self):
        entry = self.advance()
        return None if entry < 0 else self.table.key_at(entry)


counted_iterator_type('dict_keyiterator', KeyIterator)
DICT = py.builtin_type('dict', Dict, is_base=True, is_hashable=False, is_generic=True,
                       match_kind=py.MATCHES_MAPPING)
DICT.methods_in('kindling.python3.containers.views', 'keys values items')


@DICT.direct_call('iterable=, /, **named')
def to_dict(iterable, named):
    result = Dict()
    result.update(iterable, named)
    return result


@DICT.constructor('cls, /, *rest, **named')
def construct(cls, rest, named):
    return py.make(Dict, cls)


@DICT.method('self, iterable=, /, **named')
def __init__(self, iterable, named):
    self.update(iterable, named)


@DICT.method('self, iterable=, /, **named')
def update(self, iterable, named):
    self.update(iterable, named)


@DICT.method
def __reversed__(self):
    from kindling.python3.containers.reversed_dicts import ReverseKeys
    return ReverseKeys(self)


@DICT.class_method
def fromkeys(cls, iterable, value=None):
    result = py.call(cls)
    iterator = py.iterate(iterable)
    while True:
        key = py.next_item(iterator)
        if key is None:
            return result
        py.set_item(result, key, py.NONE if value is None else value)


@DICT.method
def get(self, key, default=None):
    value = self.lookup(key)
    return default if value is None else value


@DICT.method
def setdefault(self, key, default=None):
    hash = hash_of(key)
    entry = self.find(key, hash)
    if entry >= 0:
        return self.value_at(entry)
    self.add_entry(key, hash, py.NONE if default is None else default)
    return default


@DICT.method
def pop(self, key, default=None):
    value = self.remove(key) if self.size > 0 else None
    if value is None and default is None:
        raise py.error_with('KeyError', key)
    return default if value is None else value


@DICT.method
def popitem(self):
    if self.size == 0:
        raise py.error('KeyError', "popitem(): dictionary is empty")
    key, value = self.remove_last()
    return py.Tuple([key, value])


@DICT.method
def clear(self):
    self.reset()


@DICT.method
def copy(self):
    result = Dict()
    result.merge(self)
    return result
