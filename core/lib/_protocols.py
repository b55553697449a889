"""The abstract classes of `collections`."""
from abc import ABCMeta


class _Protocol(ABCMeta):
    """A class that names a `_method` counts every class with that method as a subclass."""

    def __subclasscheck__(cls, subclass):
        method = cls.__dict__.get('_method')
        if any([ancestor.__dict__.get(method) for ancestor in subclass.__mro__]):
            return getattr(subclass, method) is not None
        return ABCMeta.__subclasscheck__(cls, subclass)


Hashable = _Protocol('Hashable', (), {'_method': '__hash__'})
Callable = _Protocol('Callable', (), {'_method': '__call__'})
Sized = _Protocol('Sized', (), {'_method': '__len__'})
Container = _Protocol('Container', (), {'_method': '__contains__'})
Iterable = _Protocol('Iterable', (), {'_method': '__iter__'})


class Iterator(Iterable):
    _method = 'next'

    def __iter__(self):
        return self


class Sequence(Sized, Iterable, Container):
    def index(self, item):
        return list(self).index(item)

    def count(self, item):
        return list(self).count(item)


class Set(Sized, Iterable, Container):
    def __le__(self, other):
        return all(member in other for member in self)

    def __eq__(self, other):
        return isinstance(other, Set) and len(self) == len(other) and self <= other

    def __ne__(self, other):
        return not self == other

    def __and__(self, other):
        return type(self)(member for member in other if member in self)

    def __or__(self, other):
        return type(self)(list(self) + list(other))

    def __sub__(self, other):
        return type(self)(member for member in self if member not in other)


class Mapping(Sized, Iterable, Container):
    def get(self, key, default=None):
        try:
            return self[key]
        except KeyError:
            return default

    def __contains__(self, key):
        return self.get(key, self) is not self

    def keys(self):
        return list(self)

    def values(self):
        return [self[key] for key in self]

    def items(self):
        return [(key, self[key]) for key in self]

    def iterkeys(self):
        return iter(self)

    def itervalues(self):
        return iter(self.values())

    def iteritems(self):
        return iter(self.items())

    def __eq__(self, other):
        return isinstance(other, Mapping) and dict(self.items()) == dict(other.items())

    def __ne__(self, other):
        return not self == other


class MutableMapping(Mapping):
    def update(self, items=(), **named):
        for key, value in (items.items() if hasattr(items, 'items') else list(items)) + named.items():
            self[key] = value

    def setdefault(self, key, default=None):
        if key not in self:
            self[key] = default
        return self[key]

    def pop(self, key, *default):
        if default and key not in self:
            return default[0]
        value = self[key]
        del self[key]
        return value

    def popitem(self):
        for key in self:
            return key, self.pop(key)
        raise KeyError("the mapping is empty")

    def clear(self):
        map(self.pop, self.keys())


map(Sequence.register, [basestring, tuple, list, xrange, bytearray])
map(Set.register, [set, frozenset])
MutableMapping.register(dict)
