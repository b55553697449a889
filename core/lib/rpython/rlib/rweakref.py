"""Dicts that hold their values, or their keys, weakly."""
import weakref

from rpython.rlib.objectmodel import compute_identity_hash, specialize, we_are_translated

ref = weakref.ref

# Dead entries are dropped whenever a dict has doubled, from this size on.
FIRST_SWEEP = 16


def has_weakref_support():
    return True


@specialize.arg(0, 1)
def RWeakValueDictionary(keyclass, valueclass):
    return _weak_value_class(keyclass, valueclass)()


@specialize.arg(0, 1)
def RWeakKeyDictionary(keyclass, valueclass):
    return _weak_key_class(keyclass, valueclass)()


def _one_for_each_pair(make_class):
    classes = {}

    @specialize.memo()
    def class_for(keyclass, valueclass):
        if (keyclass, valueclass) not in classes:
            classes[keyclass, valueclass] = make_class()
        return classes[keyclass, valueclass]
    return class_for


@_one_for_each_pair
def _weak_value_class():
    class WeakValueDictionary(object):
        def __init__(self):
            self._references = {}
            self._next_sweep = FIRST_SWEEP

        def get(self, key):
            if key not in self._references:
                return None
            return self._references[key]()

        def set(self, key, value):
            """None removes the key."""
            if value is None:
                if key in self._references:
                    del self._references[key]
                return
            self._references[key] = weakref.ref(value)
            if len(self._references) >= self._next_sweep:
                self._sweep()

        def _sweep(self):
            for key, reference in self._references.items():
                if reference() is None:
                    del self._references[key]
            self._next_sweep = 2 * len(self._references) + FIRST_SWEEP

    return WeakValueDictionary


@_one_for_each_pair
def _weak_key_class():
    class Entry(object):
        def __init__(self, key, value):
            self.reference = weakref.ref(key)
            self.value = value

    class WeakKeyDictionary(object):
        """Keys are instances, compared by identity."""

        def __init__(self):
            self._entries = []
            # Identity hashes change from import time to run time, so this is built on first use.
            self._by_hash = {}
            self._indexed = 0
            self._next_sweep = FIRST_SWEEP
            if not we_are_translated():
                # The index of import time, which never gives an id twice.
                self._by_id = {}

        def _find(self, key):
            if not we_are_translated():
                return self._by_id.get(id(key))
            self._index_new_entries()
            candidates = self._by_hash.get(compute_identity_hash(key), None)
            if candidates is not None:
                for entry in candidates:
                    if entry.reference() is key:
                        return entry
            return None

        def _index_new_entries(self):
            while self._indexed < len(self._entries):
                entry = self._entries[self._indexed]
                self._indexed += 1
                key = entry.reference()
                if key is not None:
                    self._by_hash.setdefault(compute_identity_hash(key), []).append(entry)

        def get(self, key):
            entry = self._find(key)
            return None if entry is None else entry.value

        def set(self, key, value):
            """None removes the key."""
            entry = self._find(key)
            if entry is not None:
                entry.value = value
            elif value is not None:
                self._entries.append(Entry(key, value))
                if not we_are_translated():
                    self._by_id[id(key)] = self._entries[-1]
                if len(self._entries) >= self._next_sweep:
                    self._sweep()

        def length(self):
            self._sweep()
            return len(self._entries)

        def _sweep(self):
            self._entries = [entry for entry in self._entries
                             if entry.value is not None and entry.reference() is not None]
            if not we_are_translated():
                self._by_id = {id(entry.reference()): entry for entry in self._entries}
            self._by_hash.clear()
            self._indexed = 0
            self._next_sweep = 2 * len(self._entries) + FIRST_SWEEP

    return WeakKeyDictionary
