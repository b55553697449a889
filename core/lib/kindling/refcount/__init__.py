"""Reference counting: what generated code calls to make an object, and when a count reaches zero.

An object lies in a block, after two words: its count, and a link. That leads to the first weak
reference to it while it lives, and to the next in its queue once it has died. Null and the prebuilt
objects lie below the heap, and have no count. The package is raw, as `kindling.collector` is.

**Freeing neither recurses nor runs the program's code.** The dead wait in a queue to be taken apart,
and those with a finalizer in another, which generated code empties.
"""
from _abi import (
    ALLOCATED_BYTES, BASE_SIZE, COUNT_PREFIX, FINALIZED, FINALIZERS_DUE, GC_STRESS, IMAGE_END,
    LENGTH_OFFSET, LIVE_OBJECTS, MAX_PAGES, REF_ITEMS, REF_OFFSETS, SHADOW_LIMIT, SHADOW_TOP, SLACK,
    STACK_BUDGET, STACK_RATIO, TRAITS, WEAK)
from kindling.collector.memory import add, apart, load, store, type_of, variable
from kindling.collector.old_space import CAPACITY, cover
from kindling.collector.roots import STACK_BASE
from kindling.intrinsics import host, inline, raw_fill, raw_store
from kindling.refcount import weak
from kindling.refcount.blocks import LINK, block_size, give_back, is_counted, open_heap, take

_raw_ = True

WAS_FINALIZED = 8 << 16     # a flag of the header, as a bit of the whole word
# Up to the first size, a loop clears faster than `raw_fill` starts. From the second, clearing takes
# long enough to need a poll.
LARGEST_LOOPED = 128
SLOW_TO_CLEAR = 1 << 20

# A queue is two words: its first block or 0, and its last.
LAST = 4
DEAD = variable()


def setup():
    capacity = min(load(MAX_PAGES), 0xfff0) << 16
    base = (load(IMAGE_END) + 63) & -64
    # The shadow stack holds no roots here. It only measures recursion.
    limit = base + (min(load(STACK_BUDGET) // STACK_RATIO, capacity >> 3) & -64)
    store(STACK_BASE, base)
    store(SHADOW_TOP, base)
    store(SHADOW_LIMIT, limit)
    store(CAPACITY, capacity)
    open_heap(limit + SLACK)
    return 1 if cover(limit + SLACK) else 0


@apart
def allocate(layout, length):
    if length >> 32 != 0:
        return 0
    size = block_size(type_of(layout), length)
    block = take(size)
    if block == 0:
        return 0
    if size <= LARGEST_LOOPED:
        cursor = block + size
        while cursor > block + COUNT_PREFIX + 8:
            cursor -= 8
            raw_store('i64', cursor, 0)
    else:
        raw_fill(block, 0, size)
        if size >= SLOW_TO_CLEAR:
            # A loop of such allocations would take too long to reach its next poll.
            host('poll')
    raw_store('i64', block, 1)
    raw_store('i64', block + COUNT_PREFIX, layout + (length << 32))
    add(LIVE_OBJECTS, 1)
    add(ALLOCATED_BYTES, size)
    return block + COUNT_PREFIX


@inline
def _enqueue(queue, block):
    store(queue if load(queue) == 0 else load(queue + LAST) + LINK, block)
    store(queue + LAST, block)


@inline
def _dequeue(queue):
    block = load(queue)
    if block != 0:
        store(queue, load(block + LINK))
        store(block + LINK, 0)
    return block


@inline
def _awaits_finalizer(block):
    """For a block whose count has reached zero: clears its weak references, queues it if its
    finalizer has yet to run, and tells whether it did."""
    if load(block + LINK) != 0:
        weak.clear_all(block)
    header = load(block + COUNT_PREFIX)
    if load(type_of(header) + TRAITS) & FINALIZED == 0 or header & WAS_FINALIZED:
        return False
    # The queue holds one reference, which it hands on to the finalizer's caller.
    store(block, 1)
    store(block + COUNT_PREFIX, header | WAS_FINALIZED)
    _enqueue(FINALIZERS_DUE, block)
    return True


@inline
def _release(slot):
    obj = load(slot)
    if is_counted(obj):
        block = obj - COUNT_PREFIX
        count = load(block) - 1
        store(block, count)
        if count == 0 and not _awaits_finalizer(block):
            _enqueue(DEAD, block)


@apart
def _release_range(slot, end):
    while slot < end:
        _release(slot)
        slot += 4


@apart
def _take_apart(block):
    """Frees a block, if there is one, and then every block in the queue of dead ones."""
    while block != 0:
        obj = block + COUNT_PREFIX
        kind = type_of(load(obj))
        length = load(obj + LENGTH_OFFSET)
        offsets = load(kind + REF_OFFSETS)
        while load(offsets) != 0:
            _release(obj + load(offsets))
            offsets += 4
        if load(kind + TRAITS) & REF_ITEMS:
            items = obj + load(kind + BASE_SIZE)
            _release_range(items, items + 4 * length)
        elif load(kind + TRAITS) & WEAK:
            weak.unlink(obj)
        size = block_size(kind, length)
        if load(GC_STRESS):
            # Poison the block, so that a reference which was not counted fails at once.
            raw_fill(block, 0xdd, size)
        give_back(block, size)
        add(LIVE_OBJECTS, -1)
        block = _dequeue(DEAD)


@apart
def free(obj):
    block = obj - COUNT_PREFIX
    if not _awaits_finalizer(block):
        _take_apart(block)
    return 0


@inline
def _item(array, index):
    return array + load(type_of(load(array)) + BASE_SIZE) + 4 * index


@apart
def recount_items(source, target, source_index, target_index, count):
    gained = _item(source, source_index)
    lost = _item(target, target_index)
    size = 4 * count
    # Where the ranges overlap, the items only move.
    changed = min(abs(gained - lost), size)
    if gained < lost:
        lost += size - changed
    else:
        gained += size - changed
    end = gained + changed
    while gained < end:
        if is_counted(load(gained)):
            block = load(gained) - COUNT_PREFIX
            store(block, load(block) + 1)
        gained += 4
    _release_range(lost, lost + changed)
    _take_apart(_dequeue(DEAD))
    return 0


def point_weakly(reference, target):
    if is_counted(target):
        weak.link(reference, target - COUNT_PREFIX)
    return 0


def next_to_finalize():
    block = _dequeue(FINALIZERS_DUE)
    return 0 if block == 0 else block + COUNT_PREFIX
