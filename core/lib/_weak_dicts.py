"""The dictionaries of `weakref`, which forget an item once its weak part has died."""
from collections import MutableMapping
from weakref import ref

# Dead items are dropped whenever a dictionary has doubled, from this size on.
_FIRST_SWEEP = 16


class _WeakDictionary(MutableMapping):
    """A subclass's `_revive` gives the item for a stored pair, or None if that has died."""

    def __init__(self, items=()):
        self._stored, self._next_sweep = {}, _FIRST_SWEEP
        self.update(items)

    def _store(self, key, value):
        self._stored[key] = value
        if len(self._stored) >= self._next_sweep:
            self._stored = dict([pair for pair in self._stored.iteritems() if self._revive(*pair)])
            self._next_sweep = 2 * len(self._stored) + _FIRST_SWEEP

    def _first_item(self):
        while self._stored:
            key, value = next(self._stored.iteritems())
            item = self._revive(key, value)
            if item:
                return item
            del self._stored[key]

    def items(self):
        return filter(None, [self._revive(*pair) for pair in self._stored.items()])

    def popitem(self):
        item = self._first_item()
        if not item:
            raise KeyError("the mapping is empty")
        del self[item[0]]
        return item

    def __nonzero__(self):
        return bool(self._first_item())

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
        self._store(key, ref(value))

    def __delitem__(self, key):
        del self._stored[key]

    def _revive(self, key, reference):
        value = reference()
        return None if value is None else (key, value)


class WeakKeyDictionary(_WeakDictionary):
    def __getitem__(self, key):
        return self._stored[ref(key)]

    def __setitem__(self, key, value):
        self._store(ref(key), value)

    def __delitem__(self, key):
        del self._stored[ref(key)]

    def _revive(self, reference, value):
        key = reference()
        return None if key is None else (key, value)
