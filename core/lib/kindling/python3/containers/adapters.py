"""The built-in iterators that draw on others: `enumerate`, `zip`, `map` and `filter`."""
from kindling.python3 import py
from kindling.python3.containers.iterators import next_of, plus
from kindling.python3.model.objects import Iterator
from kindling.python3.numbers.integers import plain

_ONE = py.Int(1)


class Enumerate(Iterator):
    def __init__(self, source, number):
        self.source = source
        self.number = number

    def next_item(self):
        item = next_of(self.source)
        if item is None:
            return None
        number = self.number
        self.number = plus(number, _ONE)
        return py.Tuple([number, item])


class Zip(Iterator):
    def __init__(self, sources, is_strict):
        self.sources = sources
        self.is_strict = is_strict

    def next_item(self):
        items = [None, None] if len(self.sources) == 2 else [None] * len(self.sources)
        for i in range(len(items)):
            item = next_of(self.sources[i])
            if item is None:
                if self.is_strict:
                    self._check_ends(i)
                return None
            items[i] = item
        return py.Tuple(items) if items else None

    def _check_ends(self, ended):
        if ended > 0:
            raise _uneven(ended, 'shorter')
        for i in range(1, len(self.sources)):
            if py.next_item(self.sources[i]) is not None:
                raise _uneven(i, 'longer')


def _uneven(position, how):
    return py.error('ValueError', "zip() argument %d is %s than argument%s%d", position + 1, how,
                    ' ' if position == 1 else 's 1-', position)


class Map(Iterator):
    def __init__(self, function, sources):
        self.function = function
        self.sources = sources

    def next_item(self):
        if len(self.sources) == 1:
            item = next_of(self.sources[0])
            return None if item is None else call_or_end(self.function, [item])
        arguments = [None] * len(self.sources)
        for i in range(len(arguments)):
            arguments[i] = py.next_item(self.sources[i])
            if arguments[i] is None:
                return None
        return call_or_end(self.function, arguments)


def call_or_end(function, arguments):
    """A call inside `next_item`, where a StopIteration ends the iterator that makes it."""
    try:
        return py.call_list(function, arguments, None)
    except py.Raised as raised:
        if not raised.is_a('StopIteration'):
            raise
        return None


class Filter(Iterator):
    def __init__(self, predicate, source, wanted):
        self.predicate = predicate
        self.source = source
        self.wanted = wanted

    def next_item(self):
        while True:
            item = verdict = py.next_item(self.source)
            if item is not None and self.predicate is not py.NONE:
                verdict = call_or_end(self.predicate, [item])
            if verdict is None:
                return None
            if py.truth(verdict) == self.wanted:
                return item


class CallIterator(Iterator):
    def __init__(self, function, sentinel):
        self.function = function
        self.sentinel = sentinel

    def next_item(self):
        item = None if self.function is None else call_or_end(self.function, [])
        if item is None or self.function is None or py.equal(self.sentinel, item):
            self.function = None
            return None
        return item


ENUMERATE = py.builtin_type('enumerate', Enumerate, is_base=True, is_generic=True)
ZIP = py.builtin_type('zip', Zip, is_base=True)
MAP = py.builtin_type('map', Map, is_base=True)
FILTER = py.builtin_type('filter', Filter, is_base=True)
py.builtin_type('callable_iterator', CallIterator)


def iterate_each(iterables):
    return [py.iterate(iterable) for iterable in iterables.items]


@ENUMERATE.constructor('cls, /, iterable, start=')
def construct_enumerate(cls, iterable, start):
    number = py.Int(0) if start is None else plain(py.index(start))
    return py.make(Enumerate, cls, py.iterate(iterable), number)


@ENUMERATE.direct_call('iterable, start=')
def call_enumerate(iterable, start):
    return construct_enumerate(ENUMERATE, iterable, start)


@ZIP.direct_call('first=, second=, /, *others, strict=')
def call_zip(first, second, others, strict):
    given = [iterable for iterable in [first, second] if iterable is not None] + others.items
    return construct_zip(ZIP, py.Tuple(given), strict)


ZIP.shortcut.code.set_direct_entry(
    2, lambda callee, first, second: Zip([py.iterate(first), py.iterate(second)], False))


@ZIP.constructor('cls, /, *iterables, strict=')
def construct_zip(cls, iterables, strict):
    return py.make(Zip, cls, iterate_each(iterables), strict is not None and py.truth(strict))


@MAP.constructor('cls, function=, /, *iterables')
def construct_map(cls, function, iterables):
    if not iterables.items:
        raise py.error('TypeError', "map() must have at least two arguments.")
    return py.make(Map, cls, function, iterate_each(iterables))


@FILTER.constructor
def construct_filter(cls, predicate, iterable):
    return py.make(Filter, cls, predicate, py.iterate(iterable), True)
