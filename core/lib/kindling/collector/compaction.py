"""Slides the objects of the old space down over its holes. It is the last resort before a
`MemoryError`, and takes one pause, right after a whole major collection.

It is Jonkers's algorithm, which needs no memory. Each slot that points to an object is *threaded*
into a list that starts in the object's header and ends with that header. A first walk updates the
roots and the pointers that lead upward. A second updates the others, and moves the objects.
"""
from _abi import (
    BASE_SIZE, COMPACTIONS, EXCEPTION, LENGTH_OFFSET, PREBUILT_ROOTS, REF_ITEMS, REF_OFFSETS,
    TRAITS, WEAK)
from kindling.collector.chains import DYING, FINALIZABLE, SETTLED_WEAK, WEAK_REFERENCES, link_of
from kindling.collector.ids import EPOCH, NEXT_EPOCH, old_id
from kindling.collector.memory import (
    ADDRESSED, EPOCH_SHIFT, FORWARDED, HASHED, LAYOUT, LINKED, PINNED, add, apart, load, store,
    type_of)
from kindling.collector.old_space import (
    BINS, BINS_SIZE, HEAP_END, HEAP_START, ROOM_IN_HOLES, USED, add_hole, chunk_size)
from kindling.collector.roots import walk_stack
from kindling.intrinsics import inline, raw_copy, raw_fill, raw_store

_raw_ = True


@apart
def _thread(slot):
    obj = load(slot)
    if obj >= load(HEAP_START):
        store(slot, load(obj))
        store(obj, FORWARDED + (slot >> 2))


@inline
def _threaded_slot(word):
    return (word - FORWARDED) << 2


@apart
def _thread_fields(obj, header):
    kind = type_of(header)
    offsets = load(kind + REF_OFFSETS)
    if load(kind + TRAITS) & WEAK:
        offsets += 4
    if header & LINKED:
        _thread(link_of(obj))
    while load(offsets) != 0:
        _thread(obj + load(offsets))
        offsets += 4
    index = load(obj + LENGTH_OFFSET) if load(kind + TRAITS) & REF_ITEMS else 0
    while index > 0:
        index -= 1
        _thread(obj + load(kind + BASE_SIZE) + 4 * index)


@apart
def _walk(moves):
    """Gives the end of the objects once they have moved."""
    chunk = free = load(HEAP_START)
    while chunk < load(HEAP_END):
        word = header = load(chunk)
        while header >= FORWARDED:
            header = load(_threaded_slot(header))
        size = chunk_size(chunk, header)
        if header != 0:
            target = chunk if header & PINNED else free
            while word >= FORWARDED:
                slot = _threaded_slot(word)
                word = load(slot)
                store(slot, target)
            store(chunk, header)
            # An object that moves at all leaves room for its id.
            grows = target != chunk and header & ADDRESSED != 0
            if moves:
                add_hole(free, target - free)
                if target != chunk:
                    raw_copy(target, chunk, size)
                if grows:
                    _append_id(target, size, old_id(chunk, header))
            elif header & LAYOUT:
                _thread_fields(chunk, header)
            free = target + size + (8 if grows else 0)
        chunk += size
    return free


def _append_id(obj, size, number):
    header = load(obj)
    store(obj, header - ADDRESSED + HASHED)
    raw_store('i64', obj + size, number)
    add(USED, 8)
    if header >> EPOCH_SHIFT != 0:
        store(NEXT_EPOCH, load(EPOCH) + 1)


@apart
def compact():
    walk_stack(_thread)
    _thread(EXCEPTION)
    _thread(WEAK_REFERENCES)
    _thread(SETTLED_WEAK)
    _thread(FINALIZABLE)
    _thread(DYING)
    entry = load(PREBUILT_ROOTS)
    while load(entry) != 0:
        _thread_fields(load(entry), load(load(entry)))
        entry += 4
    raw_fill(BINS, 0, BINS_SIZE)
    store(ROOM_IN_HOLES, 0)
    _walk(False)
    store(HEAP_END, _walk(True))
    store(EPOCH, load(NEXT_EPOCH))
    add(COMPACTIONS, 1)
