"""What `tuple` and `list` share: searching, comparing and printing their items."""
import sys

from kindling.python3 import py
from kindling.python3.model.objects import EQ, NE, Object

# No heap has room for a sequence of this many items.
TOO_MANY = 1 << 30


def _is_match(a, b):
    """`py.equal`, which tells most strings and ints apart with no call."""
    if a is b:
        return True
    if type(a) is py.Str and type(b) is py.Str:
        first, second = a.value, b.value
        return len(first) == len(second) and (
            not first or first[0] == second[0] and first == second)
    if type(a) is py.Int and type(b) is py.Int:
        return a.value == b.value
    return py.equal(a, b)
_is_match._always_inline_ = True


class Sequence(Object):
    _attrs_ = ()

    def item_at(self, position):
        """The item at a position that is not negative, or None past the end."""
        if isinstance(self, py.Tuple):
            return self.items[position] if position < len(self.items) else None
        if isinstance(self, py.List):
            return self.stored[position] if position < len(self.stored) else None
        return self.other_item_at(position)
    item_at._always_inline_ = True

    def other_item_at(self, position):
        raise AssertionError

    def contains(self, item):
        return self.find(item, 0, sys.maxint) >= 0

    def find(self, wanted, position, stop):
        while position < stop:
            item = self.item_at(position)
            if item is None:
                break
            if _is_match(item, wanted):
                return position
            position += 1
        return -1

    def find_between(self, wanted, start, stop):
        """Like `find`, with the optional bounds that `index` takes."""
        return self.find(wanted, self._bound(start, 0), self._bound(stop, sys.maxint))

    def _bound(self, given, default):
        if given is None:
            return default
        if not py.is_index(given):
            raise py.error('TypeError',
                           "slice indices must be integers or have an __index__ method")
        position = py.to_clamped_index(given)
        return position if position >= 0 else max(position + self.length(), 0)

    def count(self, wanted):
        total = 0
        position = self.find(wanted, 0, sys.maxint)
        while position >= 0:
            total += 1
            position = self.find(wanted, position + 1, sys.maxint)
        return total

    def compare_items(self, operator, other):
        position = 0
        while True:
            mine, theirs = self.item_at(position), other.item_at(position)
            if mine is None or theirs is None:
                return py.order_result(operator, int(mine is not None) - int(theirs is not None))
            if not _is_match(mine, theirs):
                if operator == EQ or operator == NE:
                    return py.new_bool(operator == NE)
                return py.compare(operator, mine, theirs)
            position += 1

    def items_repr(self):
        """The items with commas between them, or '...' inside the repr of this very sequence."""
        if not REPRS.enter(self):
            return u'...'
        try:
            pieces = []
            while True:
                item = self.item_at(len(pieces))
                if item is None:
                    return u', '.join(pieces)
                pieces.append(py.repr(item))
        finally:
            REPRS.leave()


class _Reprs(object):
    """The containers whose repr is being made, by which a cycle is noticed."""

    def __init__(self):
        self.containers = []

    def enter(self, container):
        for other in self.containers:
            if other is container:
                return False
        self.containers.append(container)
        return True

    def leave(self):
        self.containers.pop()


REPRS = _Reprs()


def check_keywords(cls, name, named):
    """An immutable type's `__new__` leaves keyword arguments to the `__init__` of a subclass."""
    if named is not None and named.length() > 0 and not cls.overrides(u'__init__'):
        raise py.error('TypeError', "%s() takes no keyword arguments", name)


def position_of(key, kind):
    """A subscript that is no slice, as a machine int. `kind` names the sequence's type."""
    if not py.is_index(key):
        raise py.error('TypeError', "%s indices must be integers or slices, not %T", kind, key)
    return py.to_index(key, 'IndexError')


def repetitions(count, length):
    """How often `*` repeats a sequence of that length."""
    if not py.is_index(count):
        raise py.error('TypeError', "can't multiply sequence by non-int of type '%T'", count)
    times = py.to_index(count)
    if times <= 0 or length == 0:
        return 0
    if times > TOO_MANY // length:
        raise MemoryError
    return times
