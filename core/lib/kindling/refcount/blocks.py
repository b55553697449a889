"""The heap of counted objects: a sequence of blocks, none of which moves.

A free block has a count of zero, then its size, then the next in its list. There is a list for each
small size, and eight for each power of two above. A small block that its list can't give is bumped
off a run, and a large one is cut from the first that fits. Neighbours are merged only by a walk of
the whole heap, once enough has been freed to pay for that.
"""
from _abi import (
    COUNT_PREFIX, FREE_LISTS, HEAP_WALKS, LARGEST_SMALL, LENGTH_OFFSET, NEXT, TRAITS, WEAK)
from kindling.collector.memory import add, apart, load, size_of, store, type_of, variable
from kindling.collector.old_space import CAPACITY, HEAP_END, HEAP_START, cover
from kindling.intrinsics import host, inline, prim, raw_fill, raw_load, raw_store

_raw_ = True

LINK = 4                # in a block that is in use
SIZE = 4                # in one that is free
WEAK_LINKS = 8          # the bytes that `weak` needs after a reference

LEAST_GROWTH = 256 << 10
# The bytes that are kept back until `MemoryError` is raised, so that the program can handle it.
MARGIN = 256 << 10
# The heap is walked, to merge free blocks, once one part in so many of it has been freed: usually,
# and when memory has run out.
USUAL_PRICE, LEAST_PRICE = 4, 64

LISTS_SIZE = 4 * 258
CURSOR = variable()
RUN_END = variable()
KEPT_BACK = variable()
FREED = variable()      # the bytes given back since the last walk


def open_heap(start):
    store(HEAP_START, start)
    store(HEAP_END, start)
    store(KEPT_BACK, MARGIN)


@inline
def is_counted(obj):
    return obj >= load(HEAP_START)


@inline
def block_size(kind, length):
    size = COUNT_PREFIX + size_of(kind, length)
    return size + WEAK_LINKS if load(kind + TRAITS) & WEAK else size


@inline
def _list_of(size):
    if size <= LARGEST_SMALL:
        return FREE_LISTS + (size >> 1)
    # A large size picks its list by its highest four bits. These lists follow those of the small
    # sizes.
    shift = 60 - prim('int_clz', size)
    return FREE_LISTS + 4 * (9 + 8 * shift + (size >> shift))


@inline
def give_back(block, size):
    add(FREED, size)
    _enlist(block, size)


@inline
def _enlist(block, size):
    """Puts a block of more than 8 bytes on its free list."""
    head = _list_of(size)
    raw_store('i64', block, size << 32)
    store(block + NEXT, load(head))
    store(head, block)


@inline
def take(size):
    """Allocates a block. Gives 0 if there is no room."""
    if size <= LARGEST_SMALL:
        head = _list_of(size)
        block = load(head)
        if block != 0:
            store(head, load(block + NEXT))
            return block
        block = load(CURSOR)
        if block + size <= load(RUN_END):
            store(CURSOR, block + size)
            return block
    return _take_slowly(size)


@apart
def _take_slowly(size):
    block = _find(size) if size < load(CAPACITY) else 0
    if block != 0:
        end = block + load(block + SIZE)
        if size <= LARGEST_SMALL:
            _replace_run(block + size, end)
        else:
            _leave_free(block + size, end)
    return block


@apart
def _leave_free(start, end):
    if end - start > NEXT:
        _enlist(start, end - start)
    elif end > start:
        # Too small for a list, so it waits to be merged.
        raw_store('i64', start, (end - start) << 32)


@apart
def _replace_run(start, end):
    _leave_free(load(CURSOR), load(RUN_END))
    store(CURSOR, start)
    store(RUN_END, end)


def _find(size):
    """A free block of at least that size, which is in no list, or 0."""
    heap = load(HEAP_END) - load(HEAP_START)
    # A walk can't wait until nothing fits: by then small blocks would have been cut from every
    # large one.
    if raw_load('i64', FREED) > heap // USUAL_PRICE:
        _merge()
    block = _reuse(size, False) or _grow(size)
    if block == 0:
        if raw_load('i64', FREED) > heap // LEAST_PRICE:
            _merge()
        block = _reuse(size, True) or _grow(size)
    if block == 0:
        store(KEPT_BACK, 0)
    return block


@apart
def _reuse(size, is_thorough):
    """Takes a block from the free lists. Only the list for the size itself can hold one that is too
    small."""
    head = place = _list_of(size)
    while head < FREE_LISTS + LISTS_SIZE:
        block = load(place)
        if block != 0 and load(block + SIZE) >= size:
            store(place, load(block + NEXT))
            return block
        if block != 0 and is_thorough:
            place = block + NEXT
        else:
            head = place = head + 4
    return 0


@apart
def _grow(size):
    start = load(HEAP_END)
    limit = load(CAPACITY) - load(KEPT_BACK)
    if start + size > limit:
        return 0
    end = min(start + max(size, max((start - load(HEAP_START)) >> 6 << 3, LEAST_GROWTH)), limit)
    if not cover(end):
        # The host has less to give than it promised.
        end = start + size
        if not cover(end):
            return 0
    store(HEAP_END, end)
    store(start + SIZE, end - start)
    return start


@apart
def _merge():
    # A walk of the heap is slow, so a loop's own polls would come too seldom.
    host('poll')
    _replace_run(0, 0)
    raw_fill(FREE_LISTS, 0, LISTS_SIZE)
    block = free = load(HEAP_START)
    while block < load(HEAP_END):
        if load(block) == 0:
            block += load(block + SIZE)
        else:
            if free < block:
                _leave_free(free, block)
            obj = block + COUNT_PREFIX
            block = free = block + block_size(type_of(load(obj)), load(obj + LENGTH_OFFSET))
    store(HEAP_END, free)
    raw_store('i64', FREED, 0)
    if free + 2 * MARGIN <= load(CAPACITY):
        store(KEPT_BACK, MARGIN)
    add(HEAP_WALKS, 1)
