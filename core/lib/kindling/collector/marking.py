"""Marking, which can stop after any amount of work and go on later.

An object is *shaded* when it is flagged, and *scanned* once all that it points to is shaded. Those
in between are on a stack of fixed size, so marking needs no memory. What does not fit there is
flagged PENDING, and found again by a walk of the old space.
"""
from _abi import (
    BASE_SIZE, LENGTH_OFFSET, PREBUILT_ROOTS, REF_FIELDS, REF_ITEMS, REF_OFFSETS, TRAITS)
from kindling.collector.memory import (
    DOOMED, MARKED, NOWHERE, PENDING, add, apart, load, store, type_of, variable)
from kindling.collector.old_space import HEAP_START, chunk_size, close_run
from kindling.intrinsics import inline, raw_store

_raw_ = True

# Work is counted in slots. An array is scanned so many at a time, which also keeps the stack low.
PIECE = 256
ALL = 1 << 40

# An entry of the stack is an object, and how many of its items are scanned.
MARK_BASE = variable()
MARK_TOP = variable()
MARK_END = variable()
# The first and the last chunk that are left to the walk under way, and those of the next walk.
WALKED = variable()
LAST_WALKED = variable()
FIRST_PENDING = variable()
LAST_PENDING = variable()
NEXT_PREBUILT = variable()
SHADED_FROM = variable()    # HEAP_START while a major collection marks, or else NOWHERE
# The bytes that were in use when this collection began, less those that it has found dead.
SURVIVING = variable()

# An object is shaded if its TESTED flags equal WANTED, and shading inverts its FLIPPED flags.
TESTED = variable()
WANTED = variable()
FLIPPED = variable()


@inline
def shade_by(tested, wanted, flipped):
    store(TESTED, tested)
    store(WANTED, wanted)
    store(FLIPPED, flipped)


@inline
def is_marking():
    return load(SHADED_FROM) != NOWHERE


def start_marking():
    shade_by(MARKED, 0, MARKED)
    store(SHADED_FROM, load(HEAP_START))
    store(FIRST_PENDING, NOWHERE)
    store(NEXT_PREBUILT, load(PREBUILT_ROOTS))


@inline
def _visit(slot):
    """Null, the prebuilt objects and the nursery lie below the heap."""
    obj = load(slot)
    if obj >= load(HEAP_START):
        _shade(obj)


@inline
def _shade(obj):
    if load(obj) & load(TESTED) == load(WANTED):
        _flip(obj)


@apart
def shade(obj):
    _shade(obj)


@apart
def _flip(obj):
    header = load(obj) ^ load(FLIPPED)
    store(obj, header)
    if header & DOOMED:
        add(SURVIVING, -chunk_size(obj, header))
    if load(type_of(header) + TRAITS) & (REF_FIELDS | REF_ITEMS):
        _to_scan(obj)


@apart
def to_scan(obj):
    _to_scan(obj)


@inline
def _to_scan(obj):
    top = load(MARK_TOP)
    if top < load(MARK_END):
        raw_store('i64', top, obj)
        store(MARK_TOP, top + 8)
    else:
        _leave_pending(obj)


@apart
def _leave_pending(obj):
    """The newest entry makes way if it can, so that one walk finds all the branches of a long list."""
    entry = load(MARK_END) - 8
    if load(entry + 4) == 0:
        newest = load(entry)
        store(entry, obj)
        obj = newest
    store(obj, load(obj) | PENDING)
    store(FIRST_PENDING, min(load(FIRST_PENDING), obj))
    store(LAST_PENDING, max(load(LAST_PENDING), obj))


def _next_pending():
    """Passes a few chunks, and gives the last if it is to be scanned."""
    close_run()
    if load(WALKED) == 0:
        store(WALKED, load(FIRST_PENDING))
        store(LAST_WALKED, load(LAST_PENDING))
        store(FIRST_PENDING, NOWHERE)
        store(LAST_PENDING, 0)
    chunk = load(WALKED)
    end = min(chunk + 128, load(LAST_WALKED))
    while chunk < end and load(chunk) & PENDING == 0:
        chunk += chunk_size(chunk, load(chunk))
    header = load(chunk)
    store(WALKED, chunk + chunk_size(chunk, header) if chunk < load(LAST_WALKED) else 0)
    store(chunk, header & ~PENDING)
    return chunk if header & PENDING else 0


@apart
def mark(work):
    """Does about so much work. Says whether all that is shaded has been scanned."""
    while work > 0:
        work -= 1
        index = 0
        top = load(MARK_TOP)
        if top != load(MARK_BASE):
            top -= 8
            store(MARK_TOP, top)
            obj = load(top)
            index = load(top + 4)
        elif load(WALKED) | load(LAST_PENDING) != 0:
            obj = _next_pending()
            if obj == 0:
                work -= 4
                continue
        else:
            obj = load(load(NEXT_PREBUILT))
            if obj == 0:
                return True
            add(NEXT_PREBUILT, 4)

        kind = type_of(load(obj))
        if load(kind + TRAITS) & REF_ITEMS:
            stop = min(index + PIECE, load(obj + LENGTH_OFFSET))
            if stop < load(obj + LENGTH_OFFSET):
                raw_store('i64', top, obj + (stop << 32))
                store(MARK_TOP, top + 8)
            items = obj + load(kind + BASE_SIZE)
            work -= stop - index
            while index < stop:
                _visit(items + 4 * index)
                index += 1
        offsets = load(kind + REF_OFFSETS)
        while load(offsets) != 0:
            _visit(obj + load(offsets))
            offsets += 4
            work -= 1
    return False
