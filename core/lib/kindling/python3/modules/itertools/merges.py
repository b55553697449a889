"""The iterators that put items or iterables together."""
from kindling.python3 import py
from kindling.python3.containers.adapters import call_or_end, iterate_each
from kindling.python3.model.objects import Iterator


class Accumulate(Iterator):
    def __init__(self, source, function, initial):
        self.source = source
        self.function = function
        self.initial = initial
        self.total = None

    def next_item(self):
        if self.initial is not py.NONE:
            self.total, self.initial = self.initial, py.NONE
            return self.total
        item = py.next_item(self.source)
        if item is None:
            return None
        if self.total is None:
            self.total = item
        elif self.function is py.NONE:
            self.total = py.add(self.total, item)
        else:
            self.total = py.call(self.function, self.total, item)
        return self.total


class Chain(Iterator):
    def __init__(self, iterables):
        self.iterables = iterables
        self.source = None

    def next_item(self):
        while self.iterables is not None:
            if self.source is None:
                self._open_next()
            else:
                item = py.next_item(self.source)
                if item is not None:
                    return item
                self.source = None
        return None

    def _open_next(self):
        """The chain has ended if this raises."""
        iterables, self.iterables = self.iterables, None
        iterable = py.next_item(iterables)
        if iterable is not None:
            self.source = py.iterate(iterable)
            self.iterables = iterables


class Pairwise(Iterator):
    def __init__(self, source):
        self.source = source
        self.last = None

    def next_item(self):
        source, first = self.source, self.last
        if source is not None and first is None:
            first = py.next_item(source)
        second = self.last = None if source is None or first is None else py.next_item(source)
        if second is None:
            self.source = None
            return None
        return py.Tuple([first, second])


class Starmap(Iterator):
    def __init__(self, function, source):
        self.function = function
        self.source = source

    def next_item(self):
        item = py.next_item(self.source)
        return None if item is None else call_or_end(self.function, py.to_list(item)[:])


class ZipLongest(Iterator):
    def __init__(self, sources, filler):
        self.sources = sources
        self.filler = filler
        self.active = len(sources)

    def next_item(self):
        items = [self.filler] * len(self.sources)
        for i in range(len(items)):
            source = self.sources[i]
            if source is not None and self.active > 0:
                item = py.next_item(source)
                if item is None:
                    self.sources[i] = None
                    self.active -= 1
                else:
                    items[i] = item
        return py.Tuple(items) if self.active > 0 else None


ACCUMULATE = py.builtin_type('itertools.accumulate', Accumulate, is_base=True)
CHAIN = py.builtin_type('itertools.chain', Chain, is_base=True, is_generic=True)
PAIRWISE = py.builtin_type('itertools.pairwise', Pairwise, is_base=True)
STARMAP = py.builtin_type('itertools.starmap', Starmap, is_base=True)
ZIP_LONGEST = py.builtin_type('itertools.zip_longest', ZipLongest, is_base=True)


@ACCUMULATE.constructor('cls, /, iterable, func=, *, initial=')
def construct_accumulate(cls, iterable, function, initial):
    return py.make(Accumulate, cls, py.iterate(iterable), function or py.NONE, initial or py.NONE)


@CHAIN.constructor('cls, /, *iterables')
def construct_chain(cls, iterables):
    return py.make(Chain, cls, iterables.iterate())


@CHAIN.class_method
def from_iterable(cls, iterables):
    return py.make(Chain, cls, py.iterate(iterables))


@PAIRWISE.constructor
def construct_pairwise(cls, iterable):
    return py.make(Pairwise, cls, py.iterate(iterable))


@STARMAP.constructor
def construct_starmap(cls, function, iterable):
    return py.make(Starmap, cls, function, py.iterate(iterable))


@ZIP_LONGEST.constructor('cls, /, *iterables, fillvalue=')
def construct_zip_longest(cls, iterables, filler):
    return py.make(ZipLongest, cls, iterate_each(iterables), filler or py.NONE)
