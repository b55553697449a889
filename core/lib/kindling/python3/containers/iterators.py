"""The iterators of sequences."""
from kindling.python3 import py
from kindling.python3.model.objects import Iterator
from kindling.python3.model.stability import item_of

_unchecked_ = True

# The position of an iterator that has ended, and that must stay so if its list grows.
_ENDED = 1 << 62


class CountedIterator(Iterator):
    """An iterator that knows how many items it has left."""
    _attrs_ = ()

    def remaining(self):
        raise AssertionError


def counted_iterator_type(name, implementation, **options):
    def __length_hint__(self):
        return py.Int(max(self.remaining(), 0))

    result = py.builtin_type(name, implementation, **options)
    result.method(__length_hint__)
    return result


class ListIterator(CountedIterator):
    def __init__(self, source):
        self.source = source
        self.position = 0

    def next_item(self):
        position, source = self.position, self.source
        if 0 <= position < py.List.length(source):
            self.position = position + 1
            return item_of(source, position)
        self.position = _ENDED
        return None

    def remaining(self):
        return len(self.source.stored) - self.position


class TupleIterator(CountedIterator):
    def __init__(self, items):
        self.items = items
        self.position = 0

    def next_item(self):
        position = self.position
        if 0 <= position < len(self.items):
            self.position = position + 1
            return self.items[position]
        return None

    def remaining(self):
        return len(self.items) - self.position


class SequenceIterator(CountedIterator):
    def __init__(self, sequence):
        self.sequence = sequence
        self.position = 0

    def next_item(self):
        if self.sequence is None:
            return None
        item = item_or_end(self.sequence, self.position)
        if item is None:
            self.sequence = None
        self.position += 1
        return item

    def remaining(self):
        if self.sequence is None or py.find_special(self.sequence, u'__len__') is None:
            return 0
        return py.length(self.sequence) - self.position


def next_of(iterator):
    """`py.next_item`, with no call for the commonest iterator."""
    if type(iterator) is ListIterator:
        return ListIterator.next_item(iterator)
    return py.next_item(iterator)
next_of._always_inline_ = True


def plus(total, item):
    """`py.add`, with a short way for the numbers that are counted and summed."""
    if type(total) is py.Int and type(item) is py.Int:
        result = total.value + item.value
        if (result ^ total.value) & (result ^ item.value) >= 0:
            return py.Int(result)
    elif type(total) is py.Float and type(item) is py.Float:
        return py.Float(total.value + item.value)
    return py.add(total, item)
plus._always_inline_ = True


def item_or_end(sequence, position):
    try:
        return py.get_item(sequence, py.Int(position))
    except py.Raised as raised:
        if not raised.is_a('IndexError') and not raised.is_a('StopIteration'):
            raise
        return None


counted_iterator_type('list_iterator', ListIterator)
counted_iterator_type('tuple_iterator', TupleIterator)
counted_iterator_type('iterator', SequenceIterator)
