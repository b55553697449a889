"""`reversed` of a dict and of its views."""
from kindling.python3 import py
from kindling.python3.containers.dicts import DICT
from kindling.python3.containers.iterators import CountedIterator, counted_iterator_type
from kindling.python3.containers.tables import DEAD
from kindling.python3.containers.views import ITEMS, KEYS, VALUES


class _ReverseIterator(CountedIterator):
    def __init__(self, table):
        self.table = table
        self.size = self.left = table.size
        self.position = table.used

    def next_item(self):
        table = self.table
        if table is None:
            return None
        if table.size != self.size:
            self.size = -1
            raise py.error('RuntimeError', "dictionary changed size during iteration")
        for entry in range(min(self.position, table.used) - 1, -1, -1):
            if table.hashes[entry] != DEAD:
                self.position = entry
                self.left -= 1
                return self.part(table.key_at(entry), table.value_at(entry))
        self.table = None
        return None

    def part(self, key, value):
        raise AssertionError

    def remaining(self):
        return self.left if self.table is not None and self.table.size == self.size else 0


class _ReverseKeys(_ReverseIterator):
    def part(self, key, value):
        return key


class _ReverseValues(_ReverseIterator):
    def part(self, key, value):
        return value


class _ReverseItems(_ReverseIterator):
    def part(self, key, value):
        return py.Tuple([key, value])


def _define(view_type, name, implementation):
    counted_iterator_type(name, implementation)

    @view_type.method
    def __reversed__(self):
        return implementation(self.table)


_define(KEYS, 'dict_reversekeyiterator', _ReverseKeys)
_define(VALUES, 'dict_reversevalueiterator', _ReverseValues)
_define(ITEMS, 'dict_reverseitemiterator', _ReverseItems)


@DICT.method
def __reversed__(self):
    return _ReverseKeys(self)
