"""`list`."""
from kindling.python3 import py
from kindling.python3.containers.iterators import ListIterator
from kindling.python3.containers.sequences import Sequence, position_of, repetitions
from kindling.python3.containers.slices import Slice
from kindling.python3.model.objects import EQ, NE
from kindling.python3.model.protocols import drain, find_iterator
from kindling.python3.model.stability import HAS_TRACES, WatchedItems, is_stable, stable_length


class List(WatchedItems, Sequence):
    _immutable_fields_ = ['has_changed?'] if HAS_TRACES else []

    def length(self):
        return stable_length(self) if is_stable(self) else len(self.stored)

    def truth(self):
        return len(self.stored) > 0

    def iterate(self):
        return ListIterator(self)

    def repr(self):
        return u'[' + self.items_repr() + u']'

    def compare(self, operator, other):
        if not isinstance(other, List):
            return None
        if (operator == EQ or operator == NE) and len(self.items) != len(other.items):
            return py.new_bool(operator == NE)
        return self.compare_items(operator, other)

    def get_item(self, key):
        if isinstance(key, Slice):
            return self._slice(key)
        return self.items[self._position(key, "list index out of range")]

    def set_item(self, key, value):
        if isinstance(key, Slice):
            self._assign_slice(key.resolved(), value)
        else:
            position = self._position(key, "list assignment index out of range")
            self.items[position] = value

    def del_item(self, key):
        if isinstance(key, Slice):
            self._delete_slice(key)
        else:
            position = self._position(key, "list assignment index out of range")
            del self.items[position]

    def _position(self, key, complaint):
        position = key.value if type(key) is py.Int else position_of(key, 'list')
        if position < 0:
            position += len(self.items)
        if not 0 <= position < len(self.items):
            raise py.error('IndexError', "%s", complaint)
        return position

    def _slice(self, key):
        start, _, step, count = key.resolved().bounds(len(self.items))
        if step == 1:
            return List(self.items[start:start + count])
        return List([self.items[start + i * step] for i in range(count)])

    def _assign_slice(self, key, value):
        iterator = find_iterator(value)
        if iterator is None:
            raise py.error('TypeError', "can only assign an iterable" if key.bounds(0)[2] == 1
                           else "must assign iterable to extended slice")
        new = py.to_list(value if isinstance(value, Sequence) and not value.is_customizable
                         else iterator)
        start, _, step, count = key.bounds(len(self.items))
        if step == 1:
            self.items[start:start + count] = new
            return
        if len(new) != count:
            raise py.error('ValueError', "attempt to assign sequence of size %d to extended slice "
                           "of size %d", len(new), count)
        for i in range(count):
            self.items[start + i * step] = new[i]

    def _delete_slice(self, key):
        start, _, step, count = key.resolved().bounds(len(self.items))
        if count == 0:
            return
        if step < 0:
            start, step = start + (count - 1) * step, -step
        items = self.items
        # The items between the deleted ones move down, which leaves one gap to close.
        for i in range(1, count if step > 1 else 0):
            for source in range(start + (i - 1) * step + 1, start + i * step):
                items[source - i] = items[source]
        stop = start + (count - 1) * step + 1
        del items[stop - count:stop]

    def concat(self, other):
        if not isinstance(other, List):
            raise py.error('TypeError', 'can only concatenate list (not "%T") to list', other)
        return List(self.items + other.items)

    def repeat(self, count):
        times = repetitions(count, len(self.items))
        if len(self.items) == 1:
            return List([self.items[0]] * times)
        return List(self.items * times)

    def concat_in_place(self, other):
        self.extend(other)
        return self

    def repeat_in_place(self, count):
        times = repetitions(count, len(self.items))
        self.items *= times
        return self

    def extend(self, iterable):
        if type(iterable) is py.Tuple:
            self.items.extend(iterable.items)
            return
        if type(iterable) is List or iterable is self:
            assert isinstance(iterable, List)
            self.items.extend(iterable.items)
            return
        drain(py.iterate(iterable), self.items)


LIST = py.builtin_type('list', List, is_base=True, is_hashable=False, is_generic=True,
                       match_kind=py.MATCHES_SEQUENCE)
LIST.methods_in('kindling.python3.containers.sorting', 'sort')


@LIST.direct_call('iterable=, /')
def to_list(iterable):
    return List([] if iterable is None else py.to_list(iterable))


@LIST.constructor('cls, /, *rest, **named')
def construct(cls, rest, named):
    return py.make(List, cls, [])


@LIST.method
def __init__(self, iterable=None):
    del self.items[:]
    if iterable is not None:
        self.extend(iterable)


@LIST.method
def __reversed__(self):
    from kindling.python3.containers.reversal import ReversedListIterator
    return ReversedListIterator(self)


@LIST.method
def append(self, item):
    self.items.append(item)


@LIST.method
def extend(self, iterable):
    self.extend(iterable)


def _position(index):
    number = index if isinstance(index, py.Int) else py.index(index)
    if not isinstance(number, py.Int):
        raise py.error('OverflowError', "Python int too large to convert to C ssize_t")
    return number.value


@LIST.method
def insert(self, index, item):
    position = _position(index)
    if position < 0:
        position = max(position + len(self.items), 0)
    self.items.insert(position, item)


@LIST.method
def pop(self, index=None):
    position = -1 if index is None else _position(index)
    if not self.items:
        raise py.error('IndexError', "pop from empty list")
    if position == -1:
        return self.items.pop()
    if not -len(self.items) <= position < len(self.items):
        raise py.error('IndexError', "pop index out of range")
    return self.items.pop(position)


@LIST.method
def remove(self, value):
    position = self.find_between(value, None, None)
    if position < 0:
        raise py.error('ValueError', "list.remove(x): x not in list")
    del self.items[position:position + 1]


@LIST.method
def index(self, value, start=None, stop=None):
    position = self.find_between(value, start, stop)
    if position < 0:
        raise py.error('ValueError', "%R is not in list", value)
    return py.Int(position)


@LIST.method
def count(self, value):
    return py.Int(self.count(value))


@LIST.method
def clear(self):
    del self.items[:]


@LIST.method
def copy(self):
    return List(self.items[:])


@LIST.method
def reverse(self):
    self.items.reverse()
