"""The iterators that leave items out."""
import sys

from kindling.python3 import py
from kindling.python3.containers.adapters import Filter
from kindling.python3.model.objects import Iterator


class Compress(Iterator):
    def __init__(self, source, selectors):
        self.source = source
        self.selectors = selectors

    def next_item(self):
        while True:
            item = py.next_item(self.source)
            selector = None if item is None else py.next_item(self.selectors)
            if selector is None:
                return None
            if py.truth(selector):
                return item


class DropWhile(Iterator):
    def __init__(self, predicate, source):
        self.predicate = predicate
        self.source = source

    def next_item(self):
        while True:
            item = py.next_item(self.source)
            if item is None or self.predicate is None:
                return item
            if not py.truth(py.call(self.predicate, item)):
                self.predicate = None
                return item


class TakeWhile(Iterator):
    def __init__(self, predicate, source):
        self.predicate = predicate
        self.source = source

    def next_item(self):
        item = None if self.source is None else py.next_item(self.source)
        if item is None or py.truth(py.call(self.predicate, item)):
            return item
        self.source = None
        return None


class FilterFalse(Filter):
    pass


class Islice(Iterator):
    def __init__(self, source, start, stop, step):
        self.source = source
        self.taken = 0
        self.wanted = start
        self.stop = stop
        self.step = step

    def next_item(self):
        source, self.source = self.source, None
        if source is None:
            return None
        while self.taken < self.wanted:
            if py.next_item(source) is None:
                return None
            self.taken += 1
        item = py.next_item(source) if self.taken < self.stop else None
        if item is not None:
            self.source = source
            self.taken += 1
            self.wanted += min(self.step, self.stop - self.wanted)
        return item


COMPRESS = py.builtin_type('itertools.compress', Compress, is_base=True)
DROPWHILE = py.builtin_type('itertools.dropwhile', DropWhile, is_base=True)
TAKEWHILE = py.builtin_type('itertools.takewhile', TakeWhile, is_base=True)
FILTERFALSE = py.builtin_type('itertools.filterfalse', FilterFalse, is_base=True)
ISLICE = py.builtin_type('itertools.islice', Islice, is_base=True)


@COMPRESS.constructor('cls, /, data, selectors')
def construct_compress(cls, data, selectors):
    return py.make(Compress, cls, py.iterate(data), py.iterate(selectors))


@DROPWHILE.constructor
def construct_dropwhile(cls, predicate, iterable):
    return py.make(DropWhile, cls, predicate, py.iterate(iterable))


@TAKEWHILE.constructor
def construct_takewhile(cls, predicate, iterable):
    return py.make(TakeWhile, cls, predicate, py.iterate(iterable))


@FILTERFALSE.constructor
def construct_filterfalse(cls, predicate, iterable):
    return py.make(FilterFalse, cls, predicate, py.iterate(iterable), False)


def _bound(given, default):
    """-1 for what is no machine int."""
    if given is None or given is py.NONE:
        return default
    number = py.index(given) if py.is_index(given) else None
    return number.value if isinstance(number, py.Int) else -1


@ISLICE.constructor
def construct_islice(cls, iterable, first, second=None, third=None):
    stop = _bound(first if second is None else second, sys.maxint)
    start = 0 if second is None else _bound(first, 0)
    if stop == -1:
        raise py.error('ValueError', "Stop argument for islice() must be None or an integer: "
                       "0 <= x <= sys.maxsize.")
    if start < 0 or stop < 0:
        raise py.error('ValueError', "Indices for islice() must be None or an integer: "
                       "0 <= x <= sys.maxsize.")
    step = _bound(third, 1)
    if step < 1:
        raise py.error('ValueError', "Step for islice() must be a positive integer or None.")
    return py.make(Islice, cls, py.iterate(iterable), start, stop, step)
