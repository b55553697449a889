"""The old space: a sequence of chunks, each an object, a hole or raw memory.

A chunk that is no object has layout 0 in its first word, and its bytes in the second. Holes are in
doubly linked lists by size, so that a sweep can merge them while the program goes on allocating.
Objects are bumped off a run, which is a piece of the smallest hole that fits.
"""
from _abi import ITEM_SIZE, LENGTH_OFFSET
from kindling.collector.memory import (
    HASHED, LAYOUT, LINKED, MARKED, NOWHERE, PINNED, add, apart, load, size_of, store, type_of,
    variable)
from kindling.intrinsics import inline, memory_grow, memory_size, prim, raw_load, raw_store

_raw_ = True

SIZE, NEXT, BACK = 4, 8, 12     # BACK is the address of the word that points to the hole
# A smaller hole is in no list, and waits for its neighbors to die.
LEAST_HOLE = 32
RUN = 32 << 10
# With all that may follow it, a young object is still smaller than any hole that counts as room.
LARGE_HOLE = 64 << 10
LARGEST_YOUNG = LARGE_HOLE - 64

HEAP_START = variable()
HEAP_END = variable()
CAPACITY = variable()       # what HEAP_END may grow to
ROOM_IN_HOLES = variable()
USED = variable()           # the bytes that are in no hole
CURSOR = variable()
RUN_END = variable()
# A major collection has yet to sweep from here on: 0 while it marks, and NOWHERE if there is none.
UNSWEPT = variable()

# For each power of two, a list of the holes that are at least as large.
BINS_SIZE = 4 * 32
BINS = variable(BINS_SIZE)


@apart
def cover(end):
    """Grows the memory up to an address, if it can. It grows by half at least, since V8 collects
    its own heap each time, and a page costs nothing until it is touched."""
    size = memory_size()
    pages = ((end + 0xffff) >> 16) - size
    ample = min(max(pages, size >> 1), (load(CAPACITY) >> 16) - size)
    while ample >= pages > 0:
        if memory_grow(ample) >= 0:
            return True
        ample = max(ample >> 1, pages) if ample > pages else 0
    return pages <= 0


@apart
def room():
    """At least this much is free, in pieces that hold any young object."""
    return load(ROOM_IN_HOLES) + load(CAPACITY) - load(HEAP_END)


@inline
def free_bytes():
    return load(CAPACITY) - load(HEAP_START) - load(USED)


@inline
def birth_mark(obj):
    """An object that is new to the old space survives the major collection that is under way."""
    return MARKED if obj >= load(UNSWEPT) else 0


@apart
def chunk_size(chunk, header):
    return _chunk_size(chunk, header)


@inline
def _chunk_size(chunk, header):
    if header & LAYOUT == 0:
        return load(chunk + SIZE)
    size = size_of(type_of(header), load(chunk + LENGTH_OFFSET))
    return size + ((header & HASHED) >> 18) + ((header & LINKED) >> 21)   # 8 bytes for each


@inline
def _bin(size):
    return BINS + 4 * (63 - prim('int_clz', size))


@apart
def add_hole(hole, size):
    if size != 0:
        raw_store('i64', hole, size << 32)
    if size >= LEAST_HOLE:
        head = _bin(size)
        following = load(head)
        store(hole + NEXT, following)
        store(hole + BACK, head)
        store(head, hole)
        if following != 0:
            store(following + BACK, hole + NEXT)
        add(ROOM_IN_HOLES, max(size - LARGE_HOLE, 0))


@apart
def _remove_hole(hole):
    size = load(hole + SIZE)
    if size >= LEAST_HOLE:
        following = load(hole + NEXT)
        store(load(hole + BACK), following)
        if following != 0:
            store(following + BACK, load(hole + BACK))
        add(ROOM_IN_HOLES, -max(size - LARGE_HOLE, 0))


@apart
def release(chunk, size):
    add(USED, -size)
    add_hole(chunk, size)


@apart
def close_run():
    """Makes the old space fit to be walked."""
    release(load(CURSOR), load(RUN_END) - load(CURSOR))
    store(CURSOR, 0)
    store(RUN_END, 0)


@apart
def find(size):
    """Where so many bytes fit: in a hole, at HEAP_END, or nowhere, which is 0."""
    head = _bin(size)
    while head < BINS + BINS_SIZE:
        hole = load(head)
        while hole != 0:
            if load(hole + SIZE) >= size:
                return hole
            # Large holes are few enough to try them all.
            hole = load(hole + NEXT) if size > LARGE_HOLE else 0
        head += 4
    return load(HEAP_END) if cover(load(HEAP_END) + size) else 0


@apart
def take(size):
    """The address of so many bytes, or 0."""
    return take_inline(size)


@inline
def take_inline(size):
    chunk = load(CURSOR)
    if chunk + size > load(RUN_END):
        return _take_from_new_run(size)
    store(CURSOR, chunk + size)
    return chunk


@apart
def _take_from_new_run(size):
    close_run()
    chunk = find(size)
    if chunk == 0:
        return 0
    length = max(size, RUN)
    if chunk == load(HEAP_END):
        length = min(length, (memory_size() << 16) - chunk)
        store(HEAP_END, chunk + length)
    else:
        whole = load(chunk + SIZE)
        length = min(length, whole)
        _remove_hole(chunk)
        add_hole(chunk + length, whole - length)
    add(USED, length)
    store(CURSOR, chunk + size)
    store(RUN_END, chunk + length)
    return chunk


@apart
def take_raw(size):
    """Memory that is neither moved nor swept, or 0. The two words before it are its chunk's."""
    chunk = take(size + 8)
    if chunk == 0:
        return 0
    raw_store('i64', chunk, PINNED + (size + 8 << 32))
    return chunk + 8


def sweep(chunks):
    """Goes on for so many chunks: frees what is not marked, and unmarks the rest. Gives the bytes
    that it has freed."""
    close_run()
    chunk = hole = load(UNSWEPT)
    end = load(HEAP_END)
    freed = size = 0
    mask = known = -1
    while chunk < end and chunks > 0:
        header = load(chunk)
        # Neighbors are often alike, and then the next address need not wait for the type table.
        if raw_load('i64', chunk) & mask != known:
            size = _chunk_size(chunk, header)
            is_fixed = header & LAYOUT != 0 and load(type_of(header) + ITEM_SIZE) == 0
            mask = 0xffffffff if is_fixed else -1
            known = raw_load('i64', chunk) & mask
        if header & MARKED or header == PINNED:
            store(chunk, header & ~MARKED)
            if hole < chunk:
                add_hole(hole, chunk - hole)
                chunks -= 4
            hole = chunk + size
        elif header == 0:
            _remove_hole(chunk)
            chunks -= 16
        else:
            freed += size
        chunk += size
        chunks -= 1
    if chunk == end:
        store(HEAP_END, hole)
        chunk = NOWHERE
    else:
        add_hole(hole, chunk - hole)
    store(UNSWEPT, chunk)
    add(USED, -freed)
    return freed
