"""`reversed`."""
from kindling.python3 import py
from kindling.python3.containers.iterators import (
    CountedIterator, counted_iterator_type, item_or_end)


class ReversedListIterator(CountedIterator):
    def __init__(self, source):
        self.source = source
        self.left = len(source.items)

    def next_item(self):
        if not 0 < self.left <= len(self.source.items):
            self.left = 0
            return None
        self.left -= 1
        return self.source.items[self.left]

    def remaining(self):
        return self.left if self.left <= len(self.source.items) else 0


class Reversed(CountedIterator):
    def __init__(self, sequence, length):
        self.sequence = sequence
        self.left = length

    def next_item(self):
        left, self.left = self.left, 0
        item = item_or_end(self.sequence, left - 1) if left > 0 else None
        if item is not None:
            self.left = left - 1
        return item

    def remaining(self):
        return self.left if self.left > 0 and self.left <= py.length(self.sequence) else 0


counted_iterator_type('list_reverseiterator', ReversedListIterator)
REVERSED = counted_iterator_type('reversed', Reversed, is_base=True)


@REVERSED.constructor
def construct(cls, sequence):
    if type(sequence) is py.List:
        return ReversedListIterator(sequence)
    if not (type(sequence) is py.Tuple or type(sequence) is py.Str):
        method = py.find_special(sequence, u'__reversed__')
        if method is not None and method is not py.NONE:
            return py.call(method)
        if method is py.NONE or not _is_sequence(sequence):
            raise py.error('TypeError', "'%T' object is not reversible", sequence)
    return py.make(Reversed, cls, sequence, py.length(sequence))


@REVERSED.direct_call
def call_reversed(sequence):
    return construct(REVERSED, sequence)


def _is_sequence(value):
    return (isinstance(value, py.Tuple) or isinstance(value, py.Str) or isinstance(value, py.Bytes)
            or py.find_special(value, u'__getitem__') is not None)
