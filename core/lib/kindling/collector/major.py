"""The major collection: mark and sweep, right after a minor one, so that every object is old."""
from _abi import (
    BASE_SIZE, EXCEPTION, LENGTH_OFFSET, MAJOR_COLLECTIONS, NURSERY_SIZE, NURSERY_START,
    PREBUILT_ROOTS, REF_FIELDS, REF_ITEMS, REF_OFFSETS, TRAITS)
from kindling.collector.finalizers import queue_owners
from kindling.collector.memory import (
    DOOMED, MARKED, PENDING, add, apart, load, store, type_of, variable)
from kindling.collector.minor import SETTLED_WEAK, weak_slot
from kindling.collector.roots import walk_stack
from kindling.collector.spans import CELL_SIZE, HEADER, HEAP_START, RAW, close_runs, sweep
from kindling.collector.stacks import (
    CANDIDATES, DYING, FINALIZABLE, HANDLES, RANGES, REMEMBERED, TOP, WEAK_REFERENCES, discard,
    push)
from kindling.intrinsics import host, inline

_raw_ = True

# The empty nursery serves as the mark stack, so marking needs no memory. What does not fit there is
# flagged PENDING, and found again between these two addresses.
MARK_TOP = variable()
FIRST_PENDING = variable()
LAST_PENDING = variable()
# The flags that marking sets.
MARKS = variable()


@inline
def _is_dead(obj):
    """Null and the prebuilt objects lie below the heap."""
    return obj >= load(HEAP_START) and load(obj) & MARKED == 0


@inline
def _visit(slot):
    obj = load(slot)
    if _is_dead(obj):
        _mark(obj)


@apart
def _mark(obj):
    header = load(obj) | load(MARKS)
    if load(type_of(header) + TRAITS) & (REF_FIELDS | REF_ITEMS):
        top = load(MARK_TOP)
        if top < load(NURSERY_START) + load(NURSERY_SIZE):
            store(top, obj)
            store(MARK_TOP, top + 4)
        else:
            header |= PENDING
            store(FIRST_PENDING, min(load(FIRST_PENDING), obj))
            store(LAST_PENDING, max(load(LAST_PENDING), obj))
    store(obj, header)


@apart
def _visit_range(slot, end):
    while slot < end:
        if load(slot) & 1 == 0:
            _visit(slot)
        slot += 4


@apart
def _trace(obj):
    """Marks from an object, if there is one, and from all that is on the mark stack."""
    while True:
        if obj != 0:
            kind = type_of(load(obj))
            offsets = load(kind + REF_OFFSETS)
            while load(offsets) != 0:
                _visit(obj + load(offsets))
                offsets += 4
            if load(kind + TRAITS) & REF_ITEMS:
                items = obj + load(kind + BASE_SIZE)
                _visit_range(items, items + 4 * load(obj + LENGTH_OFFSET))
        top = load(MARK_TOP)
        if top == load(NURSERY_START):
            return
        store(MARK_TOP, top - 4)
        obj = load(top - 4)


@apart
def _finish_marking():
    _trace(0)
    while load(LAST_PENDING) != 0:
        first = load(FIRST_PENDING)
        last = load(LAST_PENDING)
        store(FIRST_PENDING, -1)
        store(LAST_PENDING, 0)
        span = load(HEAP_START)
        while span < last:
            end = span + load(span)
            size = load(span + CELL_SIZE)
            cell = span + HEADER
            while size > RAW and end > first and cell + size <= end:
                header = load(cell)
                if header & 0xffff == 0:
                    cell += header >> 16
                    continue
                if header & PENDING:
                    store(cell, header - PENDING)
                    _trace(cell)
                cell += size
            span = end


def _mark_jit_constants():
    """Which traces are alive depends on what is marked, and they keep more objects alive."""
    while True:
        discard(HANDLES)
        if host('jit_constants') == 0:
            return
        _visit_range(load(HANDLES), load(HANDLES + TOP))
        _finish_marking()


@apart
def _drop_dead(stack):
    """Removes the dead objects from a stack. One with a finalizer becomes a candidate for
    finalizing, and stays alive with all that it reaches."""
    entry = kept = load(stack)
    while entry < load(stack + TOP):
        obj = load(entry)
        if not _is_dead(obj):
            store(kept, obj)
            kept += 4
        elif stack == FINALIZABLE:
            push(CANDIDATES, obj)
            _mark(obj)
            _finish_marking()
        entry += 4
    store(stack + TOP, kept)


@apart
def mark_and_sweep():
    """A major collection. Gives the number of bytes that are alive."""
    close_runs()
    store(MARK_TOP, load(NURSERY_START))
    store(FIRST_PENDING, -1)
    store(MARKS, MARKED)
    walk_stack(_visit)
    _visit_range(load(DYING), load(DYING + TOP))
    _visit_range(EXCEPTION, EXCEPTION + 4)
    entry = load(PREBUILT_ROOTS)
    while load(entry) != 0:
        _trace(load(entry))
        entry += 4
    _finish_marking()
    _mark_jit_constants()

    # A weak reference does not see an object that lives on only for its finalizer.
    entry = load(WEAK_REFERENCES)
    while entry < load(WEAK_REFERENCES + TOP):
        slot = weak_slot(load(entry))
        if _is_dead(load(slot)):
            store(slot, 0)
        entry += 4
    store(MARKS, MARKED | DOOMED)
    _drop_dead(FINALIZABLE)
    queue_owners(CANDIDATES)
    _drop_dead(WEAK_REFERENCES)
    store(SETTLED_WEAK, load(WEAK_REFERENCES + TOP) - load(WEAK_REFERENCES))
    # These stacks are empty now, and their memory would keep the free spans around them from
    # merging.
    discard(REMEMBERED)
    discard(RANGES)
    add(MAJOR_COLLECTIONS, 1)
    return sweep()
