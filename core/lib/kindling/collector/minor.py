"""The minor collection, which moves the nursery's survivors into the old space, and the write
barrier, which tells it of the old objects that may point to them.

While a major collection marks, a minor one also shades the old objects that it meets in roots,
survivors and remembered objects. **After it, no scanned object points to an unmarked one.**
"""
from _abi import (
    BASE_SIZE, EXCEPTION, LENGTH_OFFSET, MINOR_COLLECTIONS, NEEDS_BARRIER, NURSERY_END,
    NURSERY_SIZE, NURSERY_START, NURSERY_TOP, REF_FIELDS, REF_ITEMS, REF_OFFSETS, TRAITS)
from kindling.collector.chains import SETTLED_WEAK, WEAK_REFERENCES, link_of
from kindling.collector.marking import SHADED_FROM, is_marking, shade, to_scan
from kindling.collector.memory import (
    FORWARDED, HASHED, MARKED, NOWHERE, add, apart, give_up, load, size_of, store, type_of,
    variable, weak_slot)
from kindling.collector.old_space import LARGEST_YOUNG, birth_mark, room, take_inline
from kindling.collector.roots import walk_stack
from kindling.collector.stacks import RANGES, REMEMBERED, TOP, push
from kindling.intrinsics import inline, prim, raw_copy, raw_fill, raw_load, raw_store

_raw_ = True

UNREMEMBERED = NEEDS_BARRIER << 16

# The survivors whose fields are still to be updated, linked through what they left behind.
GRAY = variable()
# How often large arrays were written, by a hash of their address.
STORE_COUNTS = variable(1024)
# What the remembered objects and ranges will cost the next minor collection, counted in items of an
# array. Beyond a limit that collection is hurried, to keep its pause short.
BACKLOG = variable()
MOST_BACKLOG = 2 << 20
ENTRY_COST = 16


@inline
def is_hurried():
    return raw_load('i64', BACKLOG) > MOST_BACKLOG


@apart
def add_backlog(items):
    add(BACKLOG, items)
    if is_hurried():
        store(NURSERY_END, load(NURSERY_START))


@apart
def remember(obj):
    header = load(obj)
    if header & UNREMEMBERED:
        store(obj, header - UNREMEMBERED)
        push(REMEMBERED, obj)
        add_backlog(ENTRY_COST)
    return 0


@apart
def remember_items(array, index, count):
    """The write barrier of a large array. It logs only the written items, until the array has been
    written so often that scanning all of it costs only a few items for each store."""
    if count > 64 and load(NURSERY_TOP) == load(NURSERY_START) and not is_marking():
        # A long copy, with nothing young that it could bring along.
        return 0
    counter = STORE_COUNTS + (((array >> 1) ^ (array >> 9)) & 1020)
    stores = load(counter) + 1
    length = load(array + LENGTH_OFFSET)
    if ENTRY_COST * stores + 128 >= length - count:
        is_large = 4 * length > LARGEST_YOUNG
        # The marker would have to scan all of it again, so the log may be longer meanwhile.
        logs_on = (is_large and count <= 64 and is_marking() and not is_hurried()
                   and room() > 8 * MOST_BACKLOG)
        if not logs_on:
            store(counter, 0)
            add_backlog(length if is_large else 0)
            return remember(array)
    store(counter, stores)
    start = array + load(type_of(load(array)) + BASE_SIZE) + 4 * index
    push(RANGES, start)
    push(RANGES, start + 4 * count)
    add_backlog(ENTRY_COST + count)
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
    old = take_inline(size + 8 if header & HASHED else size)
    if old == 0:
        give_up()
    if header & HASHED:
        raw_store('i64', old + size, young_id(young))
    if size > 256:
        raw_copy(old, young, size)
        size = 8
    raw_store('i64', old, raw_load('i64', young) | UNREMEMBERED | birth_mark(old))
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
    elif obj >= load(SHADED_FROM):
        shade(obj)


@apart
def _update_apart(slot):
    _update(slot)


@apart
def _update_range(slot, end, shades):
    start = load(NURSERY_START)
    size = NOWHERE if shades else load(NURSERY_SIZE)
    while slot < end:
        if prim('uint_lt', load(slot) - start, size):
            _update_apart(slot)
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
            size = 4 * load(obj + LENGTH_OFFSET)
            shades = is_marking()
            if size > LARGEST_YOUNG and obj >= load(SHADED_FROM):
                # Shading all the items would take long, so the marker does it in steps.
                shades = False
                if load(obj) & MARKED:
                    to_scan(obj)
            _update_range(items, items + size, shades)


@apart
def visit_roots():
    walk_stack(_update_apart)
    _update_apart(EXCEPTION)


def empty_nursery():
    raw_store('i64', BACKLOG, 0)
    visit_roots()
    entry = load(RANGES)
    while entry < load(RANGES + TOP):
        _update_range(load(entry), load(entry + 4), is_marking())
        entry += 8
    store(RANGES + TOP, load(RANGES))
    raw_fill(STORE_COUNTS, 0, 1024)
    _drain()

    reference = load(WEAK_REFERENCES)
    while reference != load(SETTLED_WEAK):
        slot = weak_slot(reference)
        if is_young(load(slot)):
            header = load(load(slot))
            store(slot, _forwarding(header) if header >= FORWARDED else 0)
        reference = load(link_of(reference))
    store(SETTLED_WEAK, load(WEAK_REFERENCES))
    add(MINOR_COLLECTIONS, 1)
