"""The dictionaries of `weakref`, which forget an item once its weak part has died."""
from collections import MutableMapping
from weakref import ref


class _WeakDictionary(MutableMapping):
    def __init__(self, items=()):
        self._stored = {}
        self.update(items)

    def __iter__(self):
        return iter([key for key, _ in self.items()])

    def __len__(self):
        return len(self.items())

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
