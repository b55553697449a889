"""The garbage collector: a nursery whose survivors move to an old space, where they stay.

This module has what generated code and the library call (see `ir::Routine`), and decides when to
collect. The whole package is raw: addresses are ints, and nothing in it is checked or collected.

**A minor collection cannot fail.** The nursery is opened only as far as the old space could take all
that it holds, and `MemoryError` is raised while enough is left for the program to handle it. A trace
can't raise where it allocates, so it borrows from that, and leaves the raising to the interpreter.
"""
from _abi import (
    ALLOCATED_BYTES, FINALIZED, GC_STRESS, IMAGE_END, IN_DEBT, LENGTH_OFFSET, MAX_PAGES, MUST_ALLOCATE,
    NURSERY_END, NURSERY_SIZE, NURSERY_START, NURSERY_TOP, SHADOW_LIMIT, SHADOW_TOP, SLACK,
    STACK_BUDGET, STACK_RATIO, TRAITS, WATCH_COLLECTIONS, WEAK)
from kindling.collector.finalizers import next_to_finalize, queue
from kindling.collector.major import mark_and_sweep
from kindling.collector.memory import HASHED, add, apart, load, size_of, store, type_of, variable
from kindling.collector.minor import empty_nursery, is_young, remember, remember_items, young_id
from kindling.collector.roots import STACK_BASE
from kindling.collector.spans import (
    CAPACITY, GROWN, HEAP_END, HEAP_START, LARGEST_YOUNG, RAW, ROOM, cover, take, take_slowly)
from kindling.collector.stacks import FINALIZABLE, HANDLES, REMEMBERED, WEAK_REFERENCES, push
from kindling.intrinsics import host, memory_size, prim, raw_fill, raw_load, raw_store

_raw_ = True

# The nursery starts small enough for the cache, and grows while much of it survives.
SMALL_NURSERY = 1 << 20
LARGE_NURSERY = 16 << 20
LEAST_NURSERY = 256 << 10
# A survivor can take twice its size, each size can start a span, and the stacks grow.
OVERHEAD = 640 << 10
MARGIN = OVERHEAD + 2 * LEAST_NURSERY
# The old space may double before a major collection, and always grow by this much.
LEAST_GROWTH = 16 << 20

NURSERY_LIMIT = variable()      # NURSERY_END, unless stress keeps that short
MOST_NURSERY = variable()
THRESHOLD = variable()
STRESS_COUNT = variable()
PAUSED = variable()             # a major collection waits until memory is short
AWAITED = variable()            # an object with a finalizer is newer than the last major collection
REPORTER = variable()           # see `kindling.gc_hooks`
SECONDS = variable()            # spent in collections, if there is a reporter


def setup():
    capacity = min(load(MAX_PAGES), 0xfff0) << 16
    base = (load(IMAGE_END) + 63) & -64
    limit = base + (min(load(STACK_BUDGET) // STACK_RATIO, capacity >> 3) & -64)
    most = max(min(capacity >> 4, LARGE_NURSERY), LEAST_NURSERY)
    # Code that clears a new object may write a little past the nursery's end.
    heap = limit + SLACK + most + 64
    store(STACK_BASE, base)
    store(SHADOW_TOP, base)
    store(SHADOW_LIMIT, limit)
    store(NURSERY_START, limit + SLACK)
    store(NURSERY_SIZE, min(SMALL_NURSERY, most))
    store(MOST_NURSERY, most)
    store(HEAP_START, heap)
    store(HEAP_END, heap)
    store(CAPACITY, capacity)
    store(THRESHOLD, LEAST_GROWTH)
    raw_store('i64', ROOM, capacity - heap)
    return _open_nursery()


@apart
def _open_nursery():
    """Starts an empty nursery, as large as memory allows. Gives 0 if memory has run out."""
    size = load(NURSERY_SIZE)
    room = raw_load('i64', ROOM)
    if not cover(min(load(HEAP_END) + 2 * size + OVERHEAD, load(CAPACITY))):
        # The host has less to give than it promised.
        room -= load(CAPACITY) - (memory_size() << 16)
        raw_store('i64', ROOM, room)
        store(CAPACITY, memory_size() << 16)
    start = load(NURSERY_START)
    limit = start + (max(min(size, (room - OVERHEAD) >> 1), 0) & -8)
    store(NURSERY_TOP, start)
    store(NURSERY_LIMIT, limit)
    store(NURSERY_END, start if load(GC_STRESS) else limit)
    return 1 if room >= MARGIN else 0


@apart
def _collect(major):
    if load(WATCH_COLLECTIONS):
        host('collection', 0)
    if load(REPORTER):
        raw_store('f64', SECONDS, seconds_spent() - prim('bits_to_float', host('clock')))
    _set_debt(0)
    used = load(NURSERY_TOP) - load(NURSERY_START)
    add(ALLOCATED_BYTES, used)
    grown = raw_load('i64', GROWN)
    empty_nursery()
    if load(GC_STRESS):
        # Poison the nursery, so that a pointer which the collector missed fails at once.
        raw_fill(load(NURSERY_START), 0xdd, used)
    work = raw_load('i64', GROWN) - grown + load(SHADOW_TOP) - load(STACK_BASE)
    size = load(NURSERY_SIZE)
    if work > size >> 4:
        store(NURSERY_SIZE, min(2 * size, load(MOST_NURSERY)))
    elif work < size >> 8 and size >= 2 * SMALL_NURSERY:
        store(NURSERY_SIZE, size >> 1)
    if load(AWAITED):
        # An object with a finalizer has been made. Only a major collection finds it dead, so bring
        # that nearer even if the old space does not grow.
        add(GROWN, used >> 3)
    if major or _is_major_due() or raw_load('i64', ROOM) < MARGIN:
        store(AWAITED, 0)
        store(THRESHOLD, max(mark_and_sweep(), LEAST_GROWTH))
    if load(WATCH_COLLECTIONS):
        host('collection', 1)
    if load(REPORTER):
        raw_store('f64', SECONDS, seconds_spent() + prim('bits_to_float', host('clock')))
        queue(load(REPORTER))
    return _open_nursery()
_collect._collects_ = True


@apart
def _set_debt(state):
    if load(IN_DEBT) != state:
        store(IN_DEBT, state)
        host('jit_debt')


def _lend(size):
    """Opens the nursery for one allocation, so that the program's next one collects."""
    if not load(MUST_ALLOCATE) or load(NURSERY_TOP) + size > load(NURSERY_LIMIT):
        return 0
    store(NURSERY_END, load(NURSERY_TOP) + size)
    _set_debt(1)
    return 1


def _is_major_due():
    return raw_load('i64', GROWN) > load(THRESHOLD) and load(PAUSED) == 0


def pause(paused):
    store(PAUSED, paused)


def is_paused():
    return load(PAUSED) != 0


def report_to(reporter):
    store(REPORTER, reporter)


def seconds_spent():
    return raw_load('f64', SECONDS)


def bytes_in_use():
    return load(CAPACITY) - load(HEAP_START) - raw_load('i64', ROOM)


def collect_minor():
    return _collect(False)


@apart
def collect():
    """A full collection. A pass follows each call with the finalizers that are due."""
    _collect(True)
collect._collects_ = True


@apart
def reserve(size):
    if load(IN_DEBT) and _lend(size):
        return 1
    return _make_room(size) or _lend(size)


def _make_room(size):
    period = load(GC_STRESS)
    if period == 0:
        return _collect(False)
    # Under stress every allocation comes here, since the nursery is opened for one at a time.
    add(STRESS_COUNT, 1)
    count = raw_load('i64', STRESS_COUNT)
    if prim('uint_rem', count, period) == 0 or load(NURSERY_TOP) + size > load(NURSERY_LIMIT):
        if _collect(prim('uint_rem', count, 1000 * period) == 0) == 0:
            return 0
    store(NURSERY_END, load(NURSERY_TOP) + size)
    return 1


@apart
def allocate(layout, length):
    if length >> 32 != 0:
        return 0
    kind = type_of(layout)
    size = size_of(kind, length)
    traits = load(kind + TRAITS)
    if size <= LARGEST_YOUNG and traits & (WEAK | FINALIZED) == 0:
        if load(NURSERY_TOP) + size > load(NURSERY_END) and reserve(size) == 0:
            return 0
        obj = load(NURSERY_TOP)
        store(NURSERY_TOP, obj + size)
    else:
        obj = _allocate_old(size)
        if obj == 0:
            return 0
        push(REMEMBERED, obj)
        if traits & (WEAK | FINALIZED):
            push(WEAK_REFERENCES if traits & WEAK else FINALIZABLE, obj)
        if traits & FINALIZED:
            store(AWAITED, 1)
    raw_fill(obj, 0, size)
    raw_store('i64', obj, layout + (length << 32))
    return obj


def _allocate_old(size):
    if size > load(CAPACITY) or (load(GC_STRESS) and reserve(0) == 0):
        return 0
    young = load(NURSERY_LIMIT) - load(NURSERY_START)
    collects = _is_major_due() or raw_load('i64', ROOM) - size < OVERHEAD + 2 * young
    if collects:
        _collect(True)
        if raw_load('i64', ROOM) - size < (OVERHEAD if load(MUST_ALLOCATE) else MARGIN):
            return 0
    obj = take_slowly(size)
    if collects and not _open_nursery():
        _lend(0)
    if obj != 0:
        add(ALLOCATED_BYTES, size)
    return obj


def allocate_raw(size):
    address = take((size + 15) & -8, RAW)
    if address != 0:
        raw_fill(address, 0, size)
    return address


def retain(obj):
    push(HANDLES, obj)
    return 0


@apart
def unique_id(obj):
    header = load(obj)
    if is_young(obj):
        store(obj, header | HASHED)
        return young_id(obj)
    if header & HASHED:
        return raw_load('i64', obj + size_of(type_of(header), load(obj + LENGTH_OFFSET)))
    return obj


def identity_hash(obj):
    return prim('uint_shr', unique_id(obj) * -0x61c8864680b583eb, 33)
