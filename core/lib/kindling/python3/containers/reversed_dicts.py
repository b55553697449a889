"""`reversed` of a dict and of its views."""
from kindling.python3 import py
from kindling.python3.containers.iterators import CountedIterator, counted_iterator_type
from kindling.python3.containers.tables import DEAD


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


class ReverseKeys(_ReverseIterator):
    def part(self, key, value):
        return key


class ReverseValues(_ReverseIterator):
    def part(self, key, value):
        return value


class ReverseItems(_ReverseIterator):
    def part(self, key, value):
        return py.Tuple([key, value])


counted_iterator_type('dict_reversekeyiterator', ReverseKeys)
counted_iterator_type('dict_reversevalueiterator', ReverseValues)
counted_iterator_type('dict_reverseitemiterator', ReverseItems)
