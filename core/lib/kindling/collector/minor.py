"""The minor collection, which moves the nursery's survivors into the old space, and the write
barrier, which tells it of the old objects that may point to them."""
from _abi import (
    BASE_SIZE, EXCEPTION, LENGTH_OFFSET, MINOR_COLLECTIONS, NEEDS_BARRIER, NURSERY_SIZE,
    NURSERY_START, REF_FIELDS, REF_ITEMS, REF_OFFSETS, TRAITS)
from kindling.collector.memory import (
    FORWARDED, HASHED, add, apart, load, size_of, store, type_of, variable)
from kindling.collector.roots import walk_stack
from kindling.collector.spans import take_cell
from kindling.collector.stacks import RANGES, REMEMBERED, TOP, WEAK_REFERENCES, push
from kindling.intrinsics import inline, prim, raw_copy, raw_fill, raw_load, raw_store

_raw_ = True

UNREMEMBERED = NEEDS_BARRIER << 16

# The survivors whose fields are still to be updated, linked through what they left behind.
GRAY = variable()
# The weak references up to this offset in their stack have old targets.
SETTLED_WEAK = variable()
# How often large arrays were written, by a hash of their address.
STORE_COUNTS = variable(1024)


@apart
def remember(obj):
    header = load(obj)
    if header & UNREMEMBERED:
        store(obj, header - UNREMEMBERED)
        push(REMEMBERED, obj)
    return 0


@apart
def remember_items(array, index, count):
    """The write barrier of a large array. It logs only the written items, until the array has been
    written so often that scanning all of it costs only a few items for each store."""
    counter = STORE_COUNTS + (((array >> 1) ^ (array >> 9)) & 1020)
    stores = load(counter) + 1
    if 16 * stores + 128 >= load(array + LENGTH_OFFSET) - count:
        store(counter, 0)
        return remember(array)
    store(counter, stores)
    start = array + load(type_of(load(array)) + BASE_SIZE) + 4 * index
    push(RANGES, start)
    push(RANGES, start + 4 * count)
    return 0


@inline
def is_young(obj):
    return prim('uint_lt', obj - load(NURSERY_START), load(NURSERY_SIZE))


@inline
def young_id(obj):
    """An id for an object in the nursery: its address and the number of the collection."""
    return obj + ((raw_load('i64', MINOR_COLLECTIONS) + 1) << 32)


@inline
def _forwarding(header):
    return (header - FORWARDED) << 3


@apart
def _move(young):
    header = load(young)
    if header >= FORWARDED:
        return _forwarding(header)
    kind = type_of(header)
    size = size_of(kind, load(young + LENGTH_OFFSET))
    old = take_cell(size + 8 if header & HASHED else size)
    if header & HASHED:
        raw_store('i64', old + size, young_id(young))
    if size > 256:
        raw_copy(old, young, size)
        size = 8
    raw_store('i64', old, raw_load('i64', young) | UNREMEMBERED)
    while size > 8:
        size -= 8
        raw_store('i64', old + size, raw_load('i64', young + size))
    store(young, FORWARDED + (old >> 3))
    if load(kind + TRAITS) & (REF_FIELDS | REF_ITEMS):
        store(young + 4, load(GRAY))
        store(GRAY, young)
    return old


@inline
def _update(slot):
    obj = load(slot)
    if is_young(obj):
        store(slot, _move(obj))


@apart
def _update_range(slot, end):
    while slot < end:
        _update(slot)
        slot += 4


@apart
def _drain():
    """Updates the fields of the survivors and of the remembered objects."""
    while True:
        young = load(GRAY)
        if young != 0:
            store(GRAY, load(young + 4))
            obj = _forwarding(load(young))
        else:
            top = load(REMEMBERED + TOP)
            if top == load(REMEMBERED):
                return
            store(REMEMBERED + TOP, top - 4)
            obj = load(top - 4)
            store(obj, load(obj) | UNREMEMBERED)
        kind = type_of(load(obj))
        offsets = load(kind + REF_OFFSETS)
        offset = load(offsets)
        while offset != 0:
            _update(obj + offset)
            offsets += 4
            offset = load(offsets)
        if load(kind + TRAITS) & REF_ITEMS:
            items = obj + load(kind + BASE_SIZE)
            _update_range(items, items + 4 * load(obj + LENGTH_OFFSET))


@inline
def weak_slot(reference):
    return reference + load(load(type_of(load(reference)) + REF_OFFSETS) + 4)


def empty_nursery():
    walk_stack(_update)
    _update_range(EXCEPTION, EXCEPTION + 4)
    entry = load(RANGES)
    while entry < load(RANGES + TOP):
        _update_range(load(entry), load(entry + 4))
        entry += 8
    store(RANGES + TOP, load(RANGES))
    raw_fill(STORE_COUNTS, 0, 1024)
    _drain()

    entry = load(WEAK_REFERENCES) + load(SETTLED_WEAK)
    while entry < load(WEAK_REFERENCES + TOP):
        slot = weak_slot(load(entry))
        if is_young(load(slot)):
            header = load(load(slot))
            store(slot, _forwarding(header) if header >= FORWARDED else 0)
        entry += 4
    store(SETTLED_WEAK, entry - load(WEAK_REFERENCES))
    add(MINOR_COLLECTIONS, 1)
