"""The hashes that dicts use, which a string has room to keep. `compute_hash` gives other numbers."""
from _abi import HASH_OFFSET
from kindling.intrinsics import (
    address_of, elidable, generic, get_item, inline, intmask, is_a, oopspec, prim, raw_load,
    raw_store)

# Text is hashed by 32-bit FNV-1a, with 1 for 0, which stands for a hash that is not yet known.
BASIS = 0x811c9dc5
PRIME = 0x01000193
MASK = 0xffffffff

TUPLE_FACTOR = 0x2545f491
MIX_FACTOR = 0x5bd1e9955bd1e995


@inline
def hash_of(value):
    if is_a(value, 'int', 'unsigned', 'bool'):
        return intmask(value)
    if is_a(value, 'str', 'unicode'):
        return _hash_text(value)
    return _hash_other(value)


@generic
def _hash_other(value):
    if is_a(value, 'none'):
        return 0
    if is_a(value, 'char', 'unichar'):
        return (BASIS ^ ord(value)) * PRIME & MASK
    if is_a(value, 'float'):
        return _hash_float(value)
    if is_a(value, 'wide_integer'):
        return intmask(value.low ^ value.high * TUPLE_FACTOR)
    if is_a(value, 'pointer'):
        return value._hash_()
    if is_a(value, 'tuple'):
        if len(value) == 0:
            return 1
        # The sum is linear in the items, so those of an inner tuple would cancel those of this one.
        first = _mix(hash_of(value[0])) if is_a(value[0], 'tuple') else _fold(hash_of(value[0]))
        return hash_of(value[1:]) * TUPLE_FACTOR + first
    if is_a(value, 'class', 'function'):
        return address_of(value)
    return _hash_identity(value)


def _fold(hash):
    """Copies the high bits down, since a multiplication only carries them up and out."""
    return hash ^ prim('uint_shr', hash, 32)
_fold._always_inline_ = True


def _mix(hash):
    return _fold(_fold(hash) * MIX_FACTOR)


def _hash_float(value):
    whole = prim('float_to_int', value)
    if float(whole) == value:
        return whole
    return _mix(prim('float_to_bits', value))


@inline
def _hash_identity(value):
    from kindling.identity import identity_hash
    return identity_hash(value)


@oopspec('str.hash(text)')
@elidable
@generic
def _hash_text(text):
    if text is None:
        return 0
    known = raw_load('u32', address_of(text) + HASH_OFFSET)
    if known != 0:
        return known
    return _hash_and_remember(text)


@generic
def _hash_and_remember(text):
    result = BASIS
    i = 0
    while i < len(text):
        result = (result ^ get_item(text, i)) * PRIME
        i += 1
    result = max(result & MASK, 1)
    raw_store('u32', address_of(text) + HASH_OFFSET, result)
    return result
_hash_and_remember._dont_inline_ = True
