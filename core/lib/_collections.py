"""The parts of `collections` that exist only at import time."""
import sys


class defaultdict(dict):
    def __init__(self, default_factory=None, *args, **items):
        if default_factory is not None and not callable(default_factory):
            raise TypeError("first argument must be callable or None")
        dict.__init__(self, *args, **items)
        self.default_factory = default_factory

    def __missing__(self, key):
        if self.default_factory is None:
            raise KeyError(key)
        value = self[key] = self.default_factory()
        return value

    def __repr__(self):
        return 'defaultdict(%r, %s)' % (self.default_factory, dict.__repr__(self))

    def copy(self):
        return type(self)(self.default_factory, self)


class Counter(dict):
    def __init__(self, source=(), **counts):
        self.update(source, **counts)

    def __missing__(self, key):
        return 0

    def __delitem__(self, key):
        self.pop(key, None)

    def __repr__(self):
        return 'Counter(%s)' % (dict(self.most_common()) or '')

    def _add(self, sign, source, counts):
        pairs = source.items() if hasattr(source, 'items') else [(key, 1) for key in source]
        for key, count in pairs + counts.items():
            self[key] += sign * count

    def update(self, source=(), **counts):
        self._add(1, source, counts)

    def subtract(self, source=(), **counts):
        self._add(-1, source, counts)

    def copy(self):
        return type(self)(self)

    def most_common(self, n=None):
        return sorted(self.items(), key=lambda item: item[1], reverse=True)[:n]

    def elements(self):
        return (key for key, count in self.items() for _ in xrange(count))

    def _combine(self, other, combine):
        counts = [(key, combine(self[key], other[key])) for key in self.keys() + other.keys()]
        return Counter({key: count for key, count in counts if count > 0})

    def __add__(self, other):
        return self._combine(other, lambda a, b: a + b)

    def __sub__(self, other):
        return self._combine(other, lambda a, b: a - b)

    def __or__(self, other):
        return self._combine(other, max)

    def __and__(self, other):
        return self._combine(other, min)


class deque(object):
    """The items are the values of a dict, whose keys are consecutive numbers from `_first`."""
    __hash__ = None

    def __init__(self, iterable=(), maxlen=None):
        self._items, self._first = {}, 0
        self.maxlen = maxlen
        self.extend(iterable)

    def _is_overfull(self):
        return self.maxlen is not None and len(self._items) > self.maxlen

    def _key(self, index):
        return self._first + xrange(len(self._items))[index]

    def append(self, item):
        self._items[self._first + len(self._items)] = item
        if self._is_overfull():
            self.popleft()

    def appendleft(self, item):
        self._first -= 1
        self._items[self._first] = item
        if self._is_overfull():
            self.pop()

    def extend(self, iterable):
        for item in list(self) if iterable is self else iterable:
            self.append(item)

    def extendleft(self, iterable):
        for item in list(self) if iterable is self else iterable:
            self.appendleft(item)

    def pop(self):
        if not self._items:
            raise IndexError("pop from an empty deque")
        return self._items.pop(self._first + len(self._items) - 1)

    def popleft(self):
        if not self._items:
            raise IndexError("pop from an empty deque")
        self._first += 1
        return self._items.pop(self._first - 1)

    def rotate(self, steps=1):
        length = len(self._items) or 1
        steps = (steps + length // 2) % length - length // 2
        for _ in xrange(steps):
            self.appendleft(self.pop())
        for _ in xrange(-steps):
            self.append(self.popleft())

    def clear(self):
        self._items = {}

    def count(self, item):
        return list(self).count(item)

    def remove(self, item):
        for index, candidate in enumerate(self):
            if candidate is item or candidate == item:
                del self[index]
                return
        raise ValueError("deque.remove(x): x not in deque")

    def reverse(self):
        self._items = dict(enumerate(list(self)[::-1], self._first))

    def __iadd__(self, iterable):
        self.extend(iterable)
        return self

    def __len__(self):
        return len(self._items)

    def __iter__(self):
        key = self._first
        while key in self._items:
            yield self._items[key]
            key += 1

    def __getitem__(self, index):
        return self._items[self._key(index)]

    def __setitem__(self, index, item):
        self._items[self._key(index)] = item

    def __delitem__(self, index):
        index = self._key(index) - self._first
        self.rotate(-index)
        self.popleft()
        self.rotate(index)

    def __eq__(self, other):
        if not isinstance(other, deque):
            return NotImplemented
        return len(self) == len(other) and list(self) == list(other)

    def __ne__(self, other):
        return not self == other

    def __cmp__(self, other):
        return cmp(list(self), list(other)) if isinstance(other, deque) else NotImplemented

    def __copy__(self):
        return type(self)(self, self.maxlen)

    def __repr__(self):
        limit = '' if self.maxlen is None else ', maxlen=%d' % self.maxlen
        return 'deque(%r%s)' % (list(self), limit)


class _NamedTuple(tuple):
    __slots__ = ()

    @classmethod
    def _make(cls, iterable):
        return cls(*iterable)

    def _asdict(self):
        from collections import OrderedDict
        return OrderedDict(zip(self._fields, self))

    def _replace(self, **changes):
        return type(self)(**dict(zip(self._fields, self), **changes))

    def __repr__(self):
        fields = ['%s=%r' % field for field in zip(self._fields, self)]
        return '%s(%s)' % (type(self).__name__, ', '.join(fields))


def namedtuple(typename, field_names, verbose=False, rename=False):
    if isinstance(field_names, basestring):
        field_names = field_names.replace(',', ' ').split()
    fields = []
    for name in map(str, field_names):
        if name in fields or not name[:1].isalpha() or not name.replace('_', '').isalnum():
            if not rename:
                raise ValueError("%r can't be the name of a field" % name)
            name = '_%d' % len(fields)
        fields.append(name)
    listed = ''.join([name + ', ' for name in fields])
    namespace = {
        '__new__': eval('lambda _cls, %s: _new(_cls, (%s))' % (listed, listed),
                        {'_new': tuple.__new__}),
        '__slots__': (),
        '__module__': sys._getframe(1).f_globals.get('__name__'),
        '_fields': tuple(fields),
    }
    for index, name in enumerate(fields):
        namespace[name] = property(lambda self, index=index: self[index])
    return type(typename, (_NamedTuple,), namespace)
