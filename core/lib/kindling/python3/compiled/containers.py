"""Displays, subscripts, unpacking and loops."""
from kindling.python3 import py
from kindling.python3.compiled.sites import sited
from kindling.python3.containers.dicts import Dict
from kindling.python3.containers.iterators import ListIterator, TupleIterator
from kindling.python3.containers.lists import List
from kindling.python3.containers.ranges import RangeIterator
from kindling.python3.containers.tuples import Tuple
from kindling.python3.model import protocols
from kindling.python3.model.comparisons import UNDECIDED, holds_inline, plain_outcome
from kindling.python3.model.objects import EQ
from kindling.python3.model.stability import item_of
from kindling.python3.numbers.integers import Int
from kindling.python3.text.strings import Str, StrIterator, character
from rpython.rlib import jit
from rpython.rlib.objectmodel import dont_inline

_unchecked_ = True

__all__ = '''get_item store_item delete_item is_in length iterate next_item unpack unpack_around
    spread new_set add_to_set ConstantSet copy_of_set with_pairs with_mapping add_to_dict'''.split()

_get_item = sited(protocols.get_item)
_set_item = sited(protocols.set_item)
_length = sited(lambda container: Int(protocols.length(container)))
_iterate = sited(protocols.iterate)
_next_item = sited(protocols.next_item)
delete_item = sited(protocols.del_item)


def get_item(site, container, key):
    if type(key) is Int:
        if type(container) is List:
            size = List.length(container)
            index = key.value + size if key.value < 0 else key.value
            if 0 <= index < size:
                return item_of(container, index)
        elif type(container) is Tuple and 0 <= key.value < len(container.items):
            return container.items[key.value]
        elif type(container) is Str and container.whole is not None:
            if 0 <= key.value < len(container.whole):
                return character(ord(container.whole[key.value]))
    if type(container) is Dict:
        return _get_from_dict(site, container, key)
    return _get_item(site, container, key)


@sited
def _get_from_dict(table, key):
    return table.lookup(key) or Dict.get_item(table, key)


def store_item(site, value, container, key):
    if type(key) is Int and type(container) is List:
        index = key.value + len(container.items) if key.value < 0 else key.value
        if 0 <= index < len(container.items):
            container.items[index] = value
            return
    if type(container) is Dict:
        add_to_dict(site, container, key, value)
    else:
        _set_item(site, container, key, value)


def is_in(site, item, container):
    if type(container) is Tuple and not jit.we_are_jitted():
        return _is_in_tuple(site, item, container)
    return _is_in(site, item, container)


@dont_inline
def _is_in_tuple(site, item, container):
    for other in container.items:
        outcome = 1 if other is item else plain_outcome(EQ, other, item)
        if outcome == UNDECIDED:
            return _is_in(site, item, container)
        if outcome:
            return True
    return False


@sited
def _is_in(item, container):
    if type(container) is Dict:
        return container.lookup(item) is not None
    if type(container) is Tuple:
        return _is_among(item, container.items)
    return protocols.contains(container, item)


@jit.look_inside_iff(lambda item, items: jit.isconstant(len(items)) and len(items) < 16)
def _is_among(item, items):
    for other in items:
        if other is item or holds_inline(EQ, other, item):
            return True
    return False


def length(site, container):
    if type(container) is List:
        return Int(List.length(container))
    if type(container) is Tuple:
        return Int(len(container.items))
    return Int(Str.length(container)) if type(container) is Str else _length(site, container)


def iterate(site, iterable):
    if type(iterable) is List:
        return ListIterator(iterable)
    return TupleIterator(iterable.items) if type(iterable) is Tuple else _iterate(site, iterable)


def next_item(site, iterator):
    if type(iterator) is ListIterator:
        return ListIterator.next_item(iterator)
    if type(iterator) is RangeIterator:
        return RangeIterator.next_item(iterator)
    if type(iterator) is TupleIterator:
        return TupleIterator.next_item(iterator)
    if type(iterator) is StrIterator:
        return StrIterator.next_item(iterator)
    return _next_item(site, iterator)


def _to_unpack(iterable):
    iterator = protocols.find_iterator(iterable)
    if iterator is None:
        raise py.error('TypeError', "cannot unpack non-iterable %T object", iterable)
    return iterator


def unpack(site, iterable, count):
    if type(iterable) is Tuple and len(iterable.items) == count:
        return iterable.items
    return _unpack(site, iterable, count)


@sited
def _unpack(iterable, count):
    if type(iterable) is List and len(iterable.stored) == count:
        return iterable.stored[:]
    iterator = _to_unpack(iterable)
    items = [None] * count
    for index in range(count):
        item = py.next_item(iterator)
        if item is None:
            raise py.error('ValueError', "not enough values to unpack (expected %d, got %d)", count,
                           index)
        items[index] = item
    if py.next_item(iterator) is not None:
        raise py.error('ValueError', "too many values to unpack (expected %d)", count)
    return items


def around_star(items, before, after):
    """The items, with those between the first and the last few as one List."""
    end = len(items) - after
    return (items[:before] + [List(items[before:end])] + items[end:])[:]


@sited
def unpack_around(iterable, before, after):
    items = py.to_list(iterable if type(iterable) is List else _to_unpack(iterable))
    if len(items) < before + after:
        raise py.error('ValueError', "not enough values to unpack (expected at least %d, got %d)",
                       before + after, len(items))
    return around_star(items, before, after)


@sited
def spread(items, iterable):
    iterator = protocols.find_iterator(iterable)
    if iterator is None:
        raise py.error('TypeError', "Value after * must be an iterable, not %T", iterable)
    protocols.drain(iterator, items)


def _set_of(items):
    result = py.Set()
    for item in items:
        result.insert(item)
    return result


new_set = sited(_set_of)


@sited
def add_to_set(target, item):
    target.insert(item)


class ConstantSet(object):
    """A display of constants, whose table is made at its first use and never changed."""

    def __init__(self, items):
        self.items = items
        self.table = None

    def get(self):
        if self.table is None:
            self.table = _set_of(self.items.items)
        return self.table


@sited
def copy_of_set(constant):
    # CPython makes its constant again from the constant's own order, when it interns what is in it.
    result = py.Set()
    result.insert_all(_set_of(py.to_list(constant.get())[:]))
    return result


@sited
def add_to_dict(target, key, value):
    target.store(key, value)


@sited
def with_pairs(target, pairs):
    for index in range(0, len(pairs), 2):
        target.store(pairs[index], pairs[index + 1])
    return target


@sited
def with_mapping(target, mapping):
    target.merge(mapping)
    return target
