"""The garbage collector: a nursery whose survivors move to an old space, which is marked and swept
in steps, and compacted only when memory would run out.

This module has what generated code and the library call (see `ir::Routine`). The whole package is
raw: addresses are ints, and nothing in it is checked or collected.
"""
from _abi import (
    FINALIZED, IMAGE_END, MAX_PAGES, NURSERY_END, NURSERY_SIZE, NURSERY_START, NURSERY_TOP,
    REF_FIELDS, REF_ITEMS, SHADOW_LIMIT, SHADOW_TOP, SLACK, STACK_BUDGET, STACK_RATIO, TRAITS, WEAK)
from kindling.collector.chains import FINALIZABLE, WEAK_REFERENCES, prepend
from kindling.collector.finalizers import next_to_finalize
from kindling.collector.marking import (
    ALL, MARK_BASE, MARK_END, MARK_TOP, SHADED_FROM, is_marking, shade, to_scan)
from kindling.collector.memory import (
    LINKED, NOWHERE, PINNED, add, apart, load, size_of, store, type_of, variable)
from kindling.collector.minor import UNREMEMBERED, add_backlog, is_hurried, remember, remember_items
from kindling.collector.old_space import (
    CAPACITY, HEAP_END, HEAP_START, LARGEST_YOUNG, UNSWEPT, USED, birth_mark, take, take_raw)
from kindling.collector.pacing import (
    AWAITED, GROWN, LARGE_NURSERY, LEAST_GROWTH, LEAST_NURSERY, MOST_NURSERY, NOT_WHOLE, PAUSED,
    REPORTER, SMALL_NURSERY, STEP, THRESHOLD, collect_now, open_nursery, reserve, seconds_spent,
    take_large)
from kindling.collector.roots import STACK_BASE
from kindling.collector.stacks import REMEMBERED, push
from kindling.intrinsics import raw_fill, raw_store

_raw_ = True

# An array of references that would take a minor collection long to scan.
HUGE_ARRAY = 2 << 20
# What a linked object counts for beyond its size, since one pause goes through all of them.
LINK_WEIGHT = 96

# Raw memory is in a compaction's way, so it comes from below the heap first, and then in blocks.
RAW_BLOCK = 64 << 10
RAW_TOP = variable()
RAW_END = variable()


def setup():
    capacity = min(load(MAX_PAGES), 0xfff0) << 16
    base = (load(IMAGE_END) + 63) & -64
    limit = base + (min(load(STACK_BUDGET) // STACK_RATIO, capacity >> 3) & -64)
    most = max(min(capacity >> 4, LARGE_NURSERY), LEAST_NURSERY)
    # Code that clears a new object may write a little past the nursery's end.
    marks = limit + SLACK + most + 64
    raw = marks + (most >> 4)
    heap = raw + (most >> 4)
    store(STACK_BASE, base)
    store(SHADOW_TOP, base)
    store(SHADOW_LIMIT, limit)
    store(NURSERY_START, limit + SLACK)
    store(NURSERY_SIZE, min(SMALL_NURSERY, most))
    store(MOST_NURSERY, most)
    store(MARK_BASE, marks)
    store(MARK_TOP, marks)
    store(MARK_END, raw)
    store(RAW_TOP, raw)
    store(RAW_END, heap)
    store(HEAP_START, heap)
    store(HEAP_END, heap)
    store(CAPACITY, capacity)
    store(UNSWEPT, NOWHERE)
    store(SHADED_FROM, NOWHERE)
    store(THRESHOLD, LEAST_GROWTH)
    return open_nursery()


def pause(paused):
    store(PAUSED, paused)


def is_paused():
    return load(PAUSED) != 0


def report_to(reporter):
    store(REPORTER, reporter)


def bytes_in_use():
    return load(USED)


def collect_minor():
    return collect_now(STEP, NOT_WHOLE)


@apart
def collect():
    """A full collection. A pass follows each call with the finalizers that are due."""
    collect_now(ALL, 0)
collect._collects_ = True


@apart
def allocate(layout, length):
    if length >> 32 != 0:
        return 0
    kind = type_of(layout)
    size = size_of(kind, length)
    traits = load(kind + TRAITS)
    is_linked = traits & (WEAK | FINALIZED) != 0
    if is_linked:
        size += 8
        layout |= LINKED
    is_huge = traits & REF_ITEMS != 0 and size > HUGE_ARRAY
    if size > LARGEST_YOUNG:
        obj = take_large(size, is_huge or is_hurried())
        if obj == 0:
            return 0
    else:
        # A linked object is born old, but uses up the nursery like any other. That brings the next
        # collection nearer, and makes sure of its room in the old space.
        if load(NURSERY_TOP) + size > load(NURSERY_END) and reserve(size) == 0:
            return 0
        obj = load(NURSERY_TOP)
        store(NURSERY_TOP, obj + size)
        if is_linked:
            obj = take(size)
            if obj == 0:
                return 0
            add(GROWN, size + LINK_WEIGHT)
    raw_fill(obj, 0, size)
    raw_store('i64', obj, layout + (length << 32))
    if obj >= load(HEAP_START):
        store(obj, layout | birth_mark(obj))
        if is_huge:
            # Code leaves out the barrier only up to its next allocation. Until then nothing is young.
            store(obj, load(obj) | UNREMEMBERED)
            if is_marking():
                to_scan(obj)
        elif traits & (REF_FIELDS | REF_ITEMS):
            push(REMEMBERED, obj)
            add_backlog(length)
        if is_linked:
            prepend(WEAK_REFERENCES if traits & WEAK else FINALIZABLE, obj)
        if traits & FINALIZED:
            store(AWAITED, 1)
    return obj


def allocate_raw(size):
    size = (size + 7) & -8
    address = load(RAW_TOP)
    if address + size > load(RAW_END):
        address = take_raw(size + RAW_BLOCK)
        if address == 0:
            return 0
        store(RAW_END, address + size + RAW_BLOCK)
    store(RAW_TOP, address + size)
    raw_fill(address, 0, size)
    return address


def retain(obj):
    store(obj, load(obj) | PINNED)
    if obj >= load(SHADED_FROM):
        shade(obj)
    return 0
