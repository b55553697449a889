"""Reference counting: what generated code calls to make an object, and when a count reaches zero.

An object lies in a block, after two words: its count, and a link to the first weak reference to it.
Most have an *outline* in place of the link, which is all that freeing needs: see `abi::blocks`. Null
and the prebuilt objects lie below the heap, and have no count. The package is raw, as
`kindling.collector` is.

**Freeing neither recurses nor runs the program's code.** The dead wait to be taken apart in a queue
that is linked through their counts. Those with a finalizer wait in another, through their links, which
generated code empties.
"""
from _abi import (
    ALLOCATED_BYTES, BASE_SIZE, COUNT_PREFIX, FINALIZED, FINALIZERS_DUE, GC_STRESS, IMAGE_END,
    LARGEST_OUTLINED, LENGTH_OFFSET, LIVE_OBJECTS, MAX_PAGES, OUTLINED, OUTLINE_SHIFT, REF_ITEMS,
    REF_OFFSETS, SHADOW_LIMIT, SHADOW_TOP, SLACK, STACK_BUDGET, STACK_RATIO, TRAITS, WEAK)
from kindling.collector.memory import add, apart, load, store, type_of, variable
from kindling.collector.old_space import CAPACITY, cover
from kindling.collector.roots import STACK_BASE
from kindling.intrinsics import host, inline, prim, raw_fill, raw_store
from kindling.refcount import weak
from kindling.refcount.blocks import LINK, block_size, give_back, is_counted, open_heap, take

_raw_ = True

WAS_FINALIZED = 8 << 16     # a flag of the header, as a bit of the whole word
# Up to the first size, a loop clears faster than `raw_fill` starts. From the second, clearing takes
# long enough to need a poll.
LARGEST_LOOPED = 128
SLOW_TO_CLEAR = 1 << 20

# The word after the first block that awaits its finalizer.
LAST_DUE = FINALIZERS_DUE + 4
FIRST_DEAD = variable()
OUTLINE_SIZE = (1 << OUTLINE_SHIFT) - 8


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
    kind = type_of(layout)
    size = block_size(kind, length)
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
    raw_store('i64', block, 1 + (_outline(kind, length, size) << 32))
    raw_store('i64', block + COUNT_PREFIX, layout + (length << 32))
    add(LIVE_OBJECTS, 1)
    add(ALLOCATED_BYTES, size)
    return block + COUNT_PREFIX


@inline
def _outline(kind, length, size):
    traits = load(kind + TRAITS)
    if size > LARGEST_OUTLINED or traits & (WEAK | FINALIZED):
        return 0
    refs = traits >> OUTLINE_SHIFT
    if traits & REF_ITEMS:
        refs |= ((1 << length) - 1) << (load(kind + BASE_SIZE) >> 2)
    return refs << OUTLINE_SHIFT | size | OUTLINED


@inline
def _release(slot, last):
    """Takes the last block in the queue of the dead, and gives the new one."""
    obj = load(slot)
    if is_counted(obj):
        block = obj - COUNT_PREFIX
        count = load(block) - 1
        store(block, count)
        if count == 0:
            store(last, block)
            return block
    return last


@apart
def _release_range(slot, end, last):
    while slot < end:
        last = _release(slot, last)
        slot += 4
    return last


@inline
def _give_back(block, size):
    """Gives the next in the queue of the dead."""
    following = load(block)
    give_back(block, size)
    add(LIVE_OBJECTS, -1)
    return following


@apart
def free(obj):
    block = last = obj - COUNT_PREFIX
    while block != 0:
        outline = load(block + LINK)
        if outline & OUTLINED == 0 or load(GC_STRESS):
            return _free_by_tables(block, last)
        refs = outline >> OUTLINE_SHIFT
        while refs != 0:
            last = _release(block + COUNT_PREFIX + 4 * prim('int_ctz', refs), last)
            refs &= refs - 1
        block = _give_back(block, outline & OUTLINE_SIZE)
    return 0


@apart
def _free_by_tables(block, last):
    """Empties a queue of the dead, whatever they are."""
    while block != 0:
        obj = block + COUNT_PREFIX
        kind = type_of(load(obj))
        if load(block + LINK) & OUTLINED == 0:
            weak.clear_all(block)
        if load(kind + TRAITS) & FINALIZED and load(obj) & WAS_FINALIZED == 0:
            block = _await_finalizer(block)
            continue
        length = load(obj + LENGTH_OFFSET)
        offsets = load(kind + REF_OFFSETS)
        while load(offsets) != 0:
            last = _release(obj + load(offsets), last)
            offsets += 4
        if load(kind + TRAITS) & REF_ITEMS:
            items = obj + load(kind + BASE_SIZE)
            last = _release_range(items, items + 4 * length, last)
        elif load(kind + TRAITS) & WEAK:
            weak.unlink(obj)
        size = block_size(kind, length)
        if load(GC_STRESS):
            # Poison the object, so that a reference which was not counted fails at once.
            raw_fill(obj, 0xdd, size - COUNT_PREFIX)
        block = _give_back(block, size)
    return 0


@apart
def _await_finalizer(block):
    """Gives the next in the queue of the dead."""
    following = load(block)
    # The finalizers' queue holds one reference, which it hands on to the finalizer's caller.
    raw_store('i64', block, 1)
    store(block + COUNT_PREFIX, load(block + COUNT_PREFIX) | WAS_FINALIZED)
    store(FINALIZERS_DUE if load(FINALIZERS_DUE) == 0 else load(LAST_DUE) + LINK, block)
    store(LAST_DUE, block)
    return following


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
    store(FIRST_DEAD, 0)
    last = _release_range(lost, lost + changed, FIRST_DEAD)
    return _free_by_tables(load(FIRST_DEAD), last)


def point_weakly(reference, target):
    if is_counted(target):
        weak.link(reference, target - COUNT_PREFIX)
    return 0


def next_to_finalize():
    block = load(FINALIZERS_DUE)
    if block == 0:
        return 0
    store(FINALIZERS_DUE, load(block + LINK))
    store(block + LINK, 0)
    return block + COUNT_PREFIX
