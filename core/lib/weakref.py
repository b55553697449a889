"""Weak references. At import time an object dies with its last reference, unless it is in a cycle."""
from _host import weak_reference as ref

ReferenceType = ref


class _WeakDictionary(object):
    """Keeps `(key, value)` pairs in stored form, and forgets those of which a part has died."""

    def __init__(self, items=()):
        self._stored = {}
        self.update(items)

    def update(self, items):
        for key, value in items.items() if hasattr(items, 'items') else items:
            self[key] = value

    def keys(self):
        return [key for key, _ in self.items()]

    def values(self):
        return [value for _, value in self.items()]

    def iteritems(self):
        return iter(self.items())

    def itervalues(self):
        return iter(self.values())

    def __iter__(self):
        return iter(self.keys())

    iterkeys = __iter__

    def __len__(self):
        return len(self.items())

    def __contains__(self, key):
        return self.get(key, self) is not self

    has_key = __contains__

    def get(self, key, default=None):
        try:
            return self[key]
        except KeyError:
            return default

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

    def clear(self):
        self._stored.clear()

    def copy(self):
        return type(self)(self)


class WeakValueDictionary(_WeakDictionary):
    def __getitem__(self, key):
        value = self._stored[key]()
        if value is None:
            raise KeyError(key)
        return value

    def __setitem__(self, key, value):
        self._stored[key] = ref(value)

    def __delitem__(self, key):
        del self._stored[key]

    def items(self):
        return [(key, value()) for key, value in self._stored.items() if value() is not None]


class WeakKeyDictionary(_WeakDictionary):
    def __getitem__(self, key):
        return self._stored[ref(key)]

    def __setitem__(self, key, value):
        self._stored[ref(key)] = value

    def __delitem__(self, key):
        del self._stored[ref(key)]

    def items(self):
        return [(key(), value) for key, value in self._stored.items() if key() is not None]
