"""The hash table of a `set`, whose order of iteration shows.

So it has the sizes and the probe sequence of CPython's: a run of neighbouring slots, then a jump
that mixes in the high bits of the hash. A slot without a key is EMPTY or DEAD, as its hash tells.
"""
from kindling.python3 import py
from kindling.python3.containers.set_likes import SetLike
from kindling.python3.containers.tables import DEAD, are_plainly_equal, hash_of
from rpython.rlib.rarithmetic import intmask, r_uint

EMPTY = 0
_SMALLEST = 8
_RUN = 10
# A table with more keys than this grows twofold, and a smaller one fourfold.
_LARGE = 50000


def _run_end(slot, mask):
    return slot + _RUN if slot + _RUN - 1 <= mask else slot + 1


class SetTable(SetLike):
    def __init__(self):
        self.reset()
        # Where `pop` goes on searching.
        self.finger = 0

    def reset(self):
        self.keys = [None] * _SMALLEST
        self.hashes = [EMPTY] * _SMALLEST
        # `filled` counts the dead slots too.
        self.size = self.filled = 0

    def take_over(self, other):
        self.keys, self.hashes = other.keys, other.hashes
        self.size, self.filled = other.size, other.filled

    def next_slot(self, slot):
        """The first slot with a key from that one on, or -1."""
        while slot < len(self.keys):
            if self.keys[slot] is not None:
                return slot
            slot += 1
        return -1

    def find(self, key, hash):
        """The key's slot, or the complement of the slot that it would get."""
        keys, hashes = self.keys, self.hashes
        mask = len(keys) - 1
        start, noise, dead = hash & mask, r_uint(hash), -1
        while True:
            for slot in range(start, _run_end(start, mask)):
                candidate = keys[slot]
                if candidate is None:
                    if hashes[slot] == EMPTY:
                        return ~slot if dead < 0 or keys[dead] is not None else ~dead
                    dead = slot
                elif hashes[slot] == hash:
                    if are_plainly_equal(candidate, key):
                        return slot
                    is_equal = py.equal(candidate, key)
                    if self.keys is not keys or keys[slot] is not candidate:
                        return self.find(key, hash)
                    if is_equal:
                        return slot
            noise >>= 5
            start = start * 5 + 1 + intmask(noise) & mask

    def insert(self, item):
        self.insert_hashed(item, hash_of(item))

    def insert_hashed(self, key, hash):
        slot = ~self.find(key, hash)
        if slot < 0:
            return
        was_empty = self.hashes[slot] == EMPTY
        self.keys[slot], self.hashes[slot] = key, hash
        self.size += 1
        if was_empty:
            self.filled += 1
            if self.filled * 5 >= (len(self.keys) - 1) * 3:
                self.resize_to_fit()

    def discard_hashed(self, key, hash):
        """Whether the key was there."""
        slot = self.find(key, hash)
        if slot >= 0:
            self.vacate(slot)
        return slot >= 0

    def vacate(self, slot):
        self.keys[slot], self.hashes[slot] = None, DEAD
        self.size -= 1

    def resize_to_fit(self):
        self._resize(self.size * (2 if self.size > _LARGE else 4))

    def _resize(self, exceeded):
        slots = _SMALLEST
        while slots <= exceeded:
            slots *= 2
        keys, hashes = self.keys, self.hashes
        self.keys, self.hashes = [None] * slots, [EMPTY] * slots
        self.filled = self.size
        self._place_all(keys, hashes)

    def _place_all(self, keys, hashes):
        """Puts distinct keys into a table that has none."""
        for slot in range(len(keys)):
            if keys[slot] is not None:
                target = self._empty_slot(hashes[slot])
                self.keys[target], self.hashes[target] = keys[slot], hashes[slot]

    def _empty_slot(self, hash):
        mask = len(self.keys) - 1
        start, noise = hash & mask, r_uint(hash)
        while True:
            for slot in range(start, _run_end(start, mask)):
                if self.keys[slot] is None:
                    return slot
            noise >>= 5
            start = start * 5 + 1 + intmask(noise) & mask

    def _reserve(self, count):
        if (self.filled + count) * 5 >= (len(self.keys) - 1) * 3:
            self._resize((self.size + count) * 2)

    def insert_all(self, iterable):
        if isinstance(iterable, SetTable):
            if iterable is not self and iterable.size > 0:
                self._merge(iterable)
            return
        if type(iterable) is py.Dict:
            self._reserve(iterable.size)
            entry = iterable.next_entry(0)
            while entry >= 0:
                self.insert_hashed(iterable.key_at(entry), iterable.hashes[entry])
                entry = iterable.next_entry(entry + 1)
            return
        iterator = py.iterate(iterable)
        while True:
            item = py.next_item(iterator)
            if item is None:
                return
            self.insert(item)

    def _merge(self, other):
        self._reserve(other.size)
        if self.filled > 0:
            slot = other.next_slot(0)
            while slot >= 0:
                self.insert_hashed(other.keys[slot], other.hashes[slot])
                slot = other.next_slot(slot + 1)
            return
        if len(self.keys) == len(other.keys) and other.filled == other.size:
            self.keys, self.hashes = other.keys[:], other.hashes[:]
        else:
            self._place_all(other.keys, other.hashes)
        self.size = self.filled = other.size
