"""An object's id and identity hash, which stay the same wherever it moves.

The id is the address at which it was first asked for, and a number that tells the object from others
that have been there. For a young object that is the number of the minor collection. For an old one
it is the epoch, which counts the compactions that have moved an object with an id. An object that
moves takes its id along, in 8 more bytes.
"""
from _abi import COMPACTIONS, COUNTS_REFERENCES
from kindling.collector.memory import (
    ADDRESSED, EPOCH_SHIFT, HASHED, LAST_EPOCH, PINNED, apart, load, store, variable)
from kindling.collector.minor import is_young, young_id
from kindling.collector.old_space import HEAP_START, chunk_size
from kindling.intrinsics import inline, raw_load

_raw_ = True

EPOCH = variable()
NEXT_EPOCH = variable()


@inline
def old_id(obj, header):
    """An object of which only the hash was taken has no epoch. It gets a number beyond all epochs
    when it moves."""
    epoch = header >> EPOCH_SHIFT
    return obj + ((epoch - 1 if epoch != 0 else LAST_EPOCH + load(COMPACTIONS)) << 32)


@inline
def _identify(obj, must_be_unique):
    if COUNTS_REFERENCES:
        return obj
    header = load(obj)
    if is_young(obj):
        store(obj, header | HASHED)
        return young_id(obj)
    if header & HASHED:
        return raw_load('i64', obj + chunk_size(obj, header) - 8)
    if obj < load(HEAP_START):
        return obj
    if must_be_unique and header >> EPOCH_SHIFT == 0:
        # Once the header can count no more epochs, the object has to keep its address.
        epoch = min(load(EPOCH) + 1, LAST_EPOCH)
        header |= epoch << EPOCH_SHIFT | (PINNED if epoch == LAST_EPOCH else 0)
    store(obj, header | ADDRESSED)
    return old_id(obj, header)


@apart
def unique_id(obj):
    return _identify(obj, True)


@apart
def identity_hash(obj):
    number = _identify(obj, False)
    if number & 0xffffffff >= load(HEAP_START):
        # An old object may get its epoch after its hash.
        number &= 0xffffffff
    # Neighbors get nearby hashes, so a dict of objects that were made in turn is walked in order.
    chunk = (number & 0xffffffff) >> 3
    return ((chunk ^ chunk >> 4) + (number >> 32) * 0x9e3779b1) & 0x7fffffff
