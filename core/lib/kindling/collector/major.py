"""The major collection: marking and then sweeping, both in steps between which the program runs.

The write barrier and the minor collection make up for what the program changes meanwhile. So
**marking ends only right after a minor collection**, in a pause that leaves nothing to scan.
"""
from _abi import MAJOR_COLLECTIONS
from kindling.collector.chains import DYING, SETTLED_WEAK, WEAK_REFERENCES, link_of, take_unmarked
from kindling.collector.finalizers import queue_owners
from kindling.collector.marking import (
    SHADED_FROM, SURVIVING, is_marking, mark, shade, start_marking)
from kindling.collector.memory import MARKED, NOWHERE, add, apart, load, store, variable, weak_slot
from kindling.collector.minor import visit_roots
from kindling.collector.old_space import HEAP_END, HEAP_START, UNSWEPT, USED, sweep
from kindling.collector.stacks import RANGES, REMEMBERED, discard
from kindling.intrinsics import host, inline, prim, raw_load, raw_store

_raw_ = True

# The marker has run out of work, and waits for a minor collection.
IS_DRAINED = variable()
ATTEMPTS = variable()
WORK_DONE = variable()


@inline
def is_under_way():
    return load(UNSWEPT) != NOWHERE


@apart
def start_major():
    """The nursery must be empty."""
    store(UNSWEPT, 0)
    store(ATTEMPTS, 0)
    raw_store('i64', WORK_DONE, 0)
    store(SURVIVING, load(USED))
    start_marking()
    visit_roots()
    obj = load(DYING)
    while obj != 0:
        shade(obj)
        obj = load(link_of(obj))


@apart
def advance(work, is_nursery_empty):
    """One step of the collection that is under way."""
    if is_marking():
        # A program that keeps rewriting a large array could outrun the marker forever. So the steps
        # grow with each attempt to end, and once they have done more work than the heap accounts for.
        excess = prim('uint_div', raw_load('i64', WORK_DONE), load(HEAP_END) >> 1)
        work += work * (excess + (load(ATTEMPTS) >> 1))
        add(WORK_DONE, work)
        if not is_nursery_empty:
            store(IS_DRAINED, 1 if mark(work) else 0)
            return
        add(ATTEMPTS, load(IS_DRAINED))
        store(IS_DRAINED, 0)
        # Which traces are alive depends on what is marked, and they keep more objects alive.
        while True:
            if not mark(work):
                return
            if host('jit_constants') == 0:
                break
        _end_marking()
    # A chunk is swept in a fraction of the time that following a pointer can take.
    add(SURVIVING, -sweep(4 * work))


def _end_marking():
    store(SHADED_FROM, NOWHERE)
    # A weak reference does not see an object that lives on only for its finalizer.
    reference = load(WEAK_REFERENCES)
    while reference != 0:
        slot = weak_slot(reference)
        if load(slot) >= load(HEAP_START) and load(load(slot)) & MARKED == 0:
            store(slot, 0)
        reference = load(link_of(reference))
    queue_owners()
    take_unmarked(WEAK_REFERENCES)
    store(SETTLED_WEAK, load(WEAK_REFERENCES))
    # These stacks are empty now, and their memory would keep the holes around them apart.
    discard(REMEMBERED)
    discard(RANGES)
    store(UNSWEPT, load(HEAP_START))
    add(MAJOR_COLLECTIONS, 1)
