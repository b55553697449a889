"""What `keys`, `values` and `items` of a dict give."""
from kindling.python3 import py
from kindling.python3.containers.dicts import DICT, DictIterator, KeyIterator
from kindling.python3.containers.iterators import counted_iterator_type
from kindling.python3.containers.sequences import REPRS
from kindling.python3.containers.set_likes import SetLike, compare_as_sets
from kindling.python3.model.objects import Object


class ValueIterator(DictIterator):
    def next_item(self):
        entry = self.advance()
        return None if entry < 0 else self.table.value_at(entry)


class ItemIterator(DictIterator):
    def next_item(self):
        entry = self.advance()
        if entry < 0:
            return None
        return py.Tuple([self.table.key_at(entry), self.table.value_at(entry)])


def _view_repr(view, name):
    if not REPRS.enter(view):
        return u'...'
    try:
        return name + u'(' + py.List(py.to_list(view)).repr() + u')'
    finally:
        REPRS.leave()


class Values(Object):
    def __init__(self, table):
        self.table = table

    def length(self):
        return self.table.size

    def truth(self):
        return self.table.size > 0

    def iterate(self):
        return ValueIterator(self.table)

    def repr(self):
        return _view_repr(self, u'dict_values')


class SetView(SetLike):
    def __init__(self, table):
        self.table = table

    def length(self):
        return self.table.size

    def truth(self):
        return self.table.size > 0

    def compare(self, operator, other):
        return compare_as_sets(operator, self, other) if isinstance(other, SetLike) else None

    def sub(self, other):
        result = _to_set(self)
        result.remove_all(other)
        return result

    def rsub(self, other):
        result = _to_set(other)
        result.remove_all(self)
        return result

    def or_(self, other):
        result = _to_set(self)
        result.insert_all(other)
        return result

    def ror(self, other):
        result = _to_set(other)
        result.insert_all(self)
        return result

    def xor(self, other):
        result = _to_set(self)
        result.toggle_all(other)
        return result

    def rxor(self, other):
        result = _to_set(other)
        result.toggle_all(self)
        return result

    def and_(self, other):
        if type(other) is py.Set and self.length() <= other.length():
            return other.intersection(self)
        if isinstance(other, SetView) and other.length() > self.length():
            return other.and_(self)
        result = py.Set()
        for item in py.to_list(other):
            if self.contains(item):
                result.insert(item)
        return result

    def rand(self, other):
        return self.and_(other)


def _to_set(iterable):
    result = py.Set()
    is_whole = isinstance(iterable, Keys) and type(iterable.table) is py.Dict
    result.insert_all(iterable.table if isinstance(iterable, Keys) and is_whole else iterable)
    return result


class Keys(SetView):
    def iterate(self):
        return KeyIterator(self.table)

    def contains(self, item):
        return self.table.lookup(item) is not None

    def repr(self):
        return _view_repr(self, u'dict_keys')


class Items(SetView):
    def iterate(self):
        return ItemIterator(self.table)

    def contains(self, item):
        if not isinstance(item, py.Tuple) or len(item.items) != 2:
            return False
        value = self.table.lookup(item.items[0])
        return value is not None and py.equal(value, item.items[1])

    def repr(self):
        return _view_repr(self, u'dict_items')


def _view_type(name, implementation, is_set):
    reversal = 'Reverse' + implementation.__name__

    def mapping(self):
        return py.MappingProxy(self.table)

    def __reversed__(self):
        from kindling.python3.containers import reversed_dicts
        return getattr(reversed_dicts, reversal)(self.table)

    def isdisjoint(self, other):
        for item in py.to_list(other):
            if self.contains(item):
                return py.FALSE
        return py.TRUE

    result = py.builtin_type(name, implementation, is_hashable=not is_set)
    result.getter(mapping)
    result.method(__reversed__)
    if is_set:
        result.method(isdisjoint)
    return result


_view_type('dict_keys', Keys, True)
_view_type('dict_values', Values, False)
_view_type('dict_items', Items, True)
counted_iterator_type('dict_valueiterator', ValueIterator)
counted_iterator_type('dict_itemiterator', ItemIterator)


@DICT.method
def keys(self):
    return Keys(self)


@DICT.method
def values(self):
    return Values(self)


@DICT.method
def items(self):
    return Items(self)
