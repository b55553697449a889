"""Raw memory, kept in the collected heap.

A block is an array of little-endian words, and a pointer is a block and an offset in bytes. So a
pointer can be cast and moved as in C, a trace sees only loads, stores and shifts, a block can be
prebuilt, and an access past its end stops with a traceback.
"""
from kindling.intrinsics import inline, intmask


class Block(object):
    _immutable_fields_ = ['words', 'count']

    def __init__(self, size, count):
        self.words = [0] * (size + 7 >> 3)
        self.count = count
        self.targets = None  # for each word that is a pointer, its block
        self.number = 0

    def target(self, at):
        return None if self.targets is None else self.targets[at >> 3]

    def set_target(self, at, block):
        if self.targets is None:
            self.targets = [None] * len(self.words)
        self.targets[at >> 3] = block


NOWHERE = Block(0, 0)


class _Addresses(object):
    """The blocks whose addresses were taken as integers. Each lives until it is freed."""

    def __init__(self):
        self.blocks, self.last = {0: NOWHERE}, 0


_addresses = _Addresses()


def block_at(address):
    return _addresses.blocks.get(address >> 32, NOWHERE)


def address_of(block):
    if block.number == 0 and block is not NOWHERE:
        block.number = _addresses.last = _addresses.last + 1
        _addresses.blocks[block.number] = block
    return block.number << 32


def release(block):
    if block.number != 0:
        del _addresses.blocks[block.number]
        block.number = 0


class Pointer(object):
    """Each type of target has a subclass."""
    _is_pointer_ = True
    _immutable_fields_ = ['_block', '_offset']

    def __init__(self, block, offset):
        self._block = block
        self._offset = offset

    def _address(self):
        return address_of(self._block) + self._offset

    def __nonzero__(self):
        return self._block is not NOWHERE or self._offset != 0

    def _equals_(self, other):
        return self._block is other._block and self._offset == other._offset

    def _hash_(self):
        from rpython.rlib.objectmodel import compute_identity_hash
        return compute_identity_hash(self._block) + self._offset

    def __hash__(self):
        return self._hash_()

    def __eq__(self, other):
        return isinstance(other, Pointer) and self._equals_(other)

    def __ne__(self, other):
        return not self == other


@inline
def load(block, at, size):
    """A word whose low `size` bytes are those at the offset."""
    shift = (at & 7) << 3
    bits = block.words[at >> 3] >> shift
    if size > 1 and (at & 7) + size > 8:
        bits = intmask(bits & ~(-1 << 64 - shift) | block.words[(at >> 3) + 1] << 64 - shift)
    return bits


@inline
def store(block, at, size, bits):
    shift = (at & 7) << 3
    if size == 8 and shift == 0:
        block.words[at >> 3] = bits
    else:
        mask = ~(-1 << 8 * size - 1 << 1)
        _merge(block.words, at >> 3, mask << shift, bits << shift)
        if size > 1 and (at & 7) + size > 8:
            _merge(block.words, (at >> 3) + 1, ~(-1 << shift + 8 * size - 64), bits >> 64 - shift)


@inline
def _merge(words, index, mask, bits):
    words[index] = intmask(words[index] & ~mask | bits & mask)


def copy(source, target, size):
    """As `memmove`, between two pointers."""
    is_backward = source._block is target._block and source._offset < target._offset
    step = 8 if (source._offset | target._offset | size) & 7 == 0 else 1
    for done in range(0, size, step):
        at = size - step - done if is_backward else done
        from_, to = source._offset + at, target._offset + at
        store(target._block, to, step, load(source._block, from_, step))
        if (from_ | to) & 7 == 0:
            _copy_target(source._block.target(from_), target._block, to)


def fill(target, byte, size):
    for at in range(target._offset, target._offset + size):
        store(target._block, at, 1, byte)
        _copy_target(None, target._block, at)


def _copy_target(pointed_at, block, at):
    if pointed_at is not None or block.targets is not None:
        block.set_target(at, pointed_at)
