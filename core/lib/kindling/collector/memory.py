"""The collector's view of memory: its variables, an object's header and the type table."""
from _abi import BASE_SIZE, COLLECTOR, ENTRY_SIZE, ITEM_SIZE, REF_OFFSETS, TYPE_TABLE
from kindling.intrinsics import host, inline, raw_load, raw_store

_raw_ = True

# The header's flags, beside those of `abi::header`, as bits of the whole word.
MARKED = 8 << 16
PENDING = 16 << 16      # marked, but the mark stack had no room for it
HASHED = 32 << 16       # its id was taken before it moved; once it has, the id follows it
DOOMED = 64 << 16       # marked only for the sake of a finalizer
PINNED = 128 << 16      # a compaction leaves it where it is
LINKED = 256 << 16      # it is followed by its link in one of the `chains`
ADDRESSED = 512 << 16   # its id or hash was taken from its address in the old space
FORWARDED = 1 << 31     # the other bits are an address: where it has moved to, or see `compaction`
# The bits in between are an epoch: see `ids`.
EPOCH_SHIFT, LAST_EPOCH = 26, 31
LAYOUT = 0xffff

NOWHERE = 0xffffffff    # an address above all others

_next_variable = [COLLECTOR]


def variable(size=8):
    """Reserves a zeroed variable of the collector at import time, and gives its address."""
    _next_variable[0] += size
    return _next_variable[0] - size


@inline
def load(address):
    return raw_load('u32', address)


@inline
def store(address, value):
    raw_store('u32', address, value)


@inline
def add(address, amount):
    """Adds to a variable of 64 bits."""
    raw_store('i64', address, raw_load('i64', address) + amount)


@inline
def type_of(header):
    return load(TYPE_TABLE) + (header & LAYOUT) * ENTRY_SIZE


@inline
def size_of(kind, length):
    return (load(kind + BASE_SIZE) + length * load(kind + ITEM_SIZE) + 7) & -8


@inline
def weak_slot(reference):
    return reference + load(load(type_of(load(reference)) + REF_OFFSETS) + 4)


def apart(function):
    """Keeps a function from being inlined: each copy would lengthen every program's start."""
    function._dont_inline_ = True
    return function


@apart
def give_up():
    host('abort', 'out of memory while collecting garbage')
