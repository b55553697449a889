"""`list.sort`, which `sorted` uses too."""
from kindling.python3 import py
from kindling.python3.containers.lists import LIST
from kindling.python3.model.objects import LT, Object
from rpython.rlib.listsort import make_timsort_class
from rpython.rlib.objectmodel import list_get_physical_size

# CPython sorts fewer items by insertion alone. Doing so too makes the same comparisons, in order.
_MERGED_FROM = 64


class _Keyed(Object):
    def __init__(self, key, item):
        self.key = key
        self.item = item


def _is_less(a, b):
    if type(a) is _Keyed:
        assert isinstance(b, _Keyed)
        a, b = a.key, b.key
    if type(a) is py.Int and type(b) is py.Int:
        return a.value < b.value
    if type(a) is py.Float and type(b) is py.Float:
        return a.value < b.value
    if type(a) is py.Str and type(b) is py.Str:
        return a.value < b.value
    if type(a) is py.Tuple and type(b) is py.Tuple and a.items and b.items:
        first, other = a.items[0], b.items[0]
        if type(first) is py.Int and type(other) is py.Int and first.value != other.value:
            return first.value < other.value
    return py.holds(LT, a, b)


class _Sorter(make_timsort_class(lt=_is_less)):
    def run(self):
        if self.listlength >= _MERGED_FROM:
            self.sort()
        else:
            self._insertion_sort(0, self._make_run(0), self.listlength)


def _sort(items, is_descending):
    # Reversing before and after keeps equal items in their order.
    if is_descending:
        items.reverse()
    try:
        _Sorter(items).run()
    finally:
        if is_descending:
            items.reverse()


def sort_items(items, key, reverse):
    is_descending = reverse is not None and py.to_index(reverse) != 0
    if key is None or key is py.NONE:
        _sort(items, is_descending)
        return
    pairs = [_Keyed(py.call(key, item), item) for item in items]
    _sort(pairs, is_descending)
    for i in range(len(pairs)):
        pair = pairs[i]
        assert isinstance(pair, _Keyed)
        items[i] = pair.item


@LIST.method('self, /, *, key=, reverse=')
def sort(self, key, reverse):
    items, self.items = self.items, []
    try:
        sort_items(items, key, reverse)
    finally:
        added, self.items = self.items, items
    # An item that came and went again has left room behind.
    if list_get_physical_size(added) > 0:
        raise py.error('ValueError', "list modified during sort")
