"""Building blocks for iterators."""
from _host import chain as _chain, izip, product as _product


def count(start=0, step=1):
    while True:
        yield start
        start += step


def cycle(iterable):
    seen = []
    for item in iterable:
        seen.append(item)
        yield item
    while seen:
        for item in seen:
            yield item


def repeat(object, times=None):
    return (object for _ in (count() if times is None else xrange(times)))


def chain(*iterables):
    return _chain(iterables)


chain.from_iterable = _chain


def izip_longest(*iterables, **options):
    iterators, ended, fill = map(iter, iterables), object(), options.get('fillvalue')
    while True:
        row = [next(iterator, ended) for iterator in iterators]
        if all([item is ended for item in row]):
            return
        yield tuple([fill if item is ended else item for item in row])


def starmap(function, iterable):
    return (function(*args) for args in iterable)


def imap(function, *iterables):
    return izip(*iterables) if function is None else starmap(function, izip(*iterables))


def ifilter(predicate, iterable):
    return (item for item in iterable if (predicate or bool)(item))


def ifilterfalse(predicate, iterable):
    return (item for item in iterable if not (predicate or bool)(item))


def compress(data, selectors):
    return (item for item, selected in izip(data, selectors) if selected)


def takewhile(predicate, iterable):
    for item in iterable:
        if not predicate(item):
            return
        yield item


def dropwhile(predicate, iterable):
    dropping = True
    for item in iterable:
        dropping = dropping and predicate(item)
        if not dropping:
            yield item


def islice(iterable, *bounds):
    bounds, iterator = slice(*bounds), iter(iterable)
    start, step = bounds.start or 0, bounds.step or 1
    if start < 0 or step < 0 or (bounds.stop or 0) < 0:
        raise ValueError("the bounds of islice() must not be negative")
    numbered = izip(count() if bounds.stop is None else xrange(bounds.stop), iterator)
    return (item for index, item in numbered if index >= start and (index - start) % step == 0)


def tee(iterable, n=2):
    iterator, seen = iter(iterable), []

    def branch():
        for index in count():
            if index == len(seen):
                seen.append(next(iterator))
            yield seen[index]
    return tuple([branch() for _ in range(n)])


class groupby(object):
    def __init__(self, iterable, key=None):
        self._pairs = ((item if key is None else key(item), item) for item in iterable)
        self._ahead = None
        self._current = ()

    def __iter__(self):
        return self

    def _peek(self):
        self._ahead = self._ahead or next(self._pairs)
        return self._ahead

    def _group(self, key):
        while self._peek()[0] == key:
            (_, item), self._ahead = self._ahead, None
            yield item

    def next(self):
        for key in self._current:
            list(self._group(key))
        key = self._peek()[0]
        self._current = (key,)
        return key, self._group(key)


def _rows(length, choices, row=()):
    """Yields each tuple of this length in which every item is among the `choices` of the items
    before it."""
    if len(row) == length:
        return iter([row])
    if len(row) + 1 == length:
        return (row + (choice,) for choice in choices(row))
    return _chain(_rows(length, choices, row + (choice,)) for choice in choices(row))


def product(*iterables, **options):
    return _product(map(tuple, iterables) * options.get('repeat', 1))


def _selections(iterable, length, choices):
    pool = tuple(iterable)
    rows = _rows(len(pool) if length is None else length, lambda row: choices(row, len(pool)))
    return (tuple([pool[index] for index in row]) for row in rows)


def permutations(iterable, r=None):
    return _selections(iterable, r, lambda row, size: [i for i in range(size) if i not in row])


def combinations(iterable, r):
    def choices(row, size):
        return range(row[-1] + 1 if row else 0, size - (r - len(row)) + 1)
    return _selections(iterable, r, choices)


def combinations_with_replacement(iterable, r):
    return _selections(iterable, r, lambda row, size: range(row[-1] if row else 0, size))
