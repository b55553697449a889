"""The ordered hash table of a `dict`.

RPython's own dict keeps 30 bits of a hash, calls `eq` indirectly and starts with four arrays. This
one compares strings and ints in line, and a small table has no index: a lookup scans its hashes.

`entries` has a key and a value for each of the first `used` entries, in the order of insertion. A
removed entry has None for both, and the hash DEAD. `index` is an open-addressed table of entry
numbers plus one. A removal leaves it alone, since a slot that names a wrong entry is passed over.
"""
from kindling.intrinsics import get_item, set_item
from kindling.python3 import py
from kindling.python3.model.objects import Object
from rpython.rlib.rarithmetic import intmask, r_int32, r_uint

_unchecked_ = True

# No object has this hash.
DEAD = -1
_FIRST_ROOM = 4
_MOST_SCANNED = 8
_NO_ENTRIES = [None] * 0
_NO_HASHES = [0] * 0


def hash_of(key):
    if type(key) is py.Str:
        return py.Str.hash(key)
    if type(key) is py.Int:
        return py.Int.hash(key)
    return py.hash(key)
hash_of._always_inline_ = True


def are_plainly_equal(a, b):
    """Whether two keys can be seen to be equal without a call of `==`."""
    if a is b:
        return True
    if type(a) is py.Str:
        return type(b) is py.Str and (a.value is b.value or a.value == b.value)
    return type(a) is py.Int and type(b) is py.Int and a.value == b.value
are_plainly_equal._always_inline_ = True


class Table(Object):
    def __init__(self):
        self.reset()

    def reset(self):
        self.entries = _NO_ENTRIES
        self.hashes = _NO_HASHES
        self.index = None
        self.size = self.used = 0
        # How many entries can be added before the arrays are rebuilt.
        self.free = 0

    def key_at(self, entry):
        return get_item(self.entries, 2 * entry)

    def value_at(self, entry):
        return get_item(self.entries, 2 * entry + 1)

    def next_entry(self, entry):
        """The first live entry from that one on, or -1."""
        while entry < self.used:
            if self.hashes[entry] != DEAD:
                return entry
            entry += 1
        return -1

    def find_inline(self, key, hash):
        """The key's entry, or -1."""
        entry = self._first_with_hash(hash)
        if entry < 0 or are_plainly_equal(self.key_at(entry), key):
            return entry
        return self._find_by_comparing(key, hash)
    find_inline._always_inline_ = True

    def find(self, key, hash):
        return self.find_inline(key, hash)

    def _first_with_hash(self, hash):
        hashes, index = self.hashes, self.index
        if index is None:
            for entry in range(self.used):
                if get_item(hashes, entry) == hash:
                    return entry
            return -1
        mask = len(index) - 1
        slot = noise = hash
        while True:
            entry = intmask(get_item(index, slot & mask)) - 1
            if entry < 0 or get_item(hashes, entry) == hash:
                return entry
            noise = _shifted(noise)
            slot = slot * 5 + noise + 1
    _first_with_hash._always_inline_ = True

    def _find_by_comparing(self, key, hash):
        """The general lookup, which starts again if a key's `__eq__` changes the table."""
        hashes, index = self.hashes, self.index
        slot = noise = hash
        entry = -1
        while True:
            entry = entry + 1 if index is None else intmask(index[slot & len(index) - 1]) - 1
            if entry < 0 or index is None and entry >= self.used:
                return -1
            if hashes[entry] == hash:
                candidate = self.key_at(entry)
                is_equal = py.equal(candidate, key)
                if self.hashes is not hashes or self.key_at(entry) is not candidate:
                    return self._find_by_comparing(key, hash)
                if is_equal:
                    return entry
            noise = _shifted(noise)
            slot = slot * 5 + noise + 1
    _find_by_comparing._dont_inline_ = True

    def lookup(self, key):
        entry = self.find_inline(key, hash_of(key))
        return None if entry < 0 else self.value_at(entry)

    def lookup_text(self, text):
        return self.lookup(py.Str(text))

    def store(self, key, value):
        hash = hash_of(key)
        self._put(self.find_inline(key, hash), key, hash, value)

    def store_hashed(self, key, hash, value):
        self._put(self.find(key, hash), key, hash, value)

    def _put(self, entry, key, hash, value):
        if entry < 0:
            self.add_entry(key, hash, value)
        else:
            set_item(self.entries, 2 * entry + 1, value)
    _put._always_inline_ = True

    def add_entry(self, key, hash, value):
        """Adds a key that is not in the table."""
        if self.free == 0:
            if self.size == 0:
                self._start()
            else:
                self._rebuild(2 * self.size)
        entry = self.used
        set_item(self.entries, 2 * entry, key)
        set_item(self.entries, 2 * entry + 1, value)
        set_item(self.hashes, entry, hash)
        if self.index is not None:
            _link(self.index, entry, hash)
        self.used = entry + 1
        self.size += 1
        self.free -= 1

    def _start(self):
        self.entries = [None] * (2 * _FIRST_ROOM)
        self.hashes = [0] * _FIRST_ROOM
        self.index = None
        self.used = 0
        self.free = _FIRST_ROOM

    def _rebuild(self, room):
        index = None
        if room > _MOST_SCANNED:
            slots = 32
            while slots < 2 * room:
                slots *= 2
            index, room = [r_int32(0)] * slots, slots // 2
        entries, hashes = [None] * (2 * room), [0] * room
        used = 0
        for entry in range(self.used):
            hash = self.hashes[entry]
            if hash != DEAD:
                entries[2 * used] = self.key_at(entry)
                entries[2 * used + 1] = self.value_at(entry)
                hashes[used] = hash
                if index is not None:
                    _link(index, used, hash)
                used += 1
        self.entries, self.hashes, self.index = entries, hashes, index
        self.used, self.free = used, room - used
    _rebuild._dont_inline_ = True

    def remove(self, key):
        entry = self.find(key, hash_of(key))
        return None if entry < 0 else self.remove_entry(entry)

    def remove_entry(self, entry):
        """Gives the value."""
        value = self.value_at(entry)
        self.entries[2 * entry] = self.entries[2 * entry + 1] = None
        self.hashes[entry] = DEAD
        self.size -= 1
        return value

    def remove_last(self):
        """Gives the newest key and its value, from a table that is not empty."""
        self.used -= 1
        while self.hashes[self.used] == DEAD:
            self.used -= 1
        key = self.key_at(self.used)
        return key, self.remove_entry(self.used)

    def copy_from(self, other):
        """Fills a table that is empty."""
        self.entries, self.hashes = other.entries[:], other.hashes[:]
        self.index = None if other.index is None else other.index[:]
        self.size, self.used, self.free = other.size, other.used, other.free

    def key_list(self):
        return [self.key_at(entry) for entry in range(self.used) if self.hashes[entry] != DEAD]


def _shifted(noise):
    return intmask(r_uint(noise) >> 5)


def _link(index, entry, hash):
    mask = len(index) - 1
    slot = noise = hash
    while intmask(index[slot & mask]) != 0:
        noise = _shifted(noise)
        slot = slot * 5 + noise + 1
    index[slot & mask] = r_int32(entry + 1)
