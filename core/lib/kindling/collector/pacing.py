"""When to collect, and how much at a time.

**A minor collection cannot fail.** The nursery is opened only as far as the old space could take all
that it holds, and `MemoryError` is raised while enough is left for the program to handle it. A trace
can't raise where it allocates, so it borrows from that, and leaves the raising to the interpreter.

During a major collection the nursery is opened in slices, and a step follows each of them.
"""
from _abi import (
    ALLOCATED_BYTES, GC_STRESS, IN_DEBT, MUST_ALLOCATE, NURSERY_END, NURSERY_SIZE, NURSERY_START,
    NURSERY_TOP, SHADOW_TOP, WATCH_COLLECTIONS)
from kindling.collector.chains import DYING, FINALIZABLE
from kindling.collector.compaction import compact
from kindling.collector.finalizers import summon
from kindling.collector.major import IS_DRAINED, advance, is_under_way, start_major
from kindling.collector.marking import ALL, SURVIVING
from kindling.collector.memory import add, apart, load, store, variable
from kindling.collector.minor import empty_nursery, is_hurried
from kindling.collector.old_space import (
    CAPACITY, HEAP_END, LARGEST_YOUNG, USED, close_run, cover, find, free_bytes, room, take)
from kindling.collector.roots import STACK_BASE
from kindling.intrinsics import host, memory_size, prim, raw_fill, raw_load, raw_store

_raw_ = True

# The nursery starts small enough for the cache, and grows while much of it survives. If nearly all
# of it does, a large one would only make the pauses long.
SMALL_NURSERY = 1 << 20
BRIEF_NURSERY = 3 << 20
# A nursery that is too large for a brief pause is only for a small heap whose old objects die soon.
LARGE_NURSERY = 12 << 20
SMALL_HEAP = 32 << 20
LEAST_NURSERY = 256 << 10
# A survivor can take twice its size. Besides, a run may be left unused, and the stacks grow.
OVERHEAD = 512 << 10
MARGIN = OVERHEAD + 2 * LEAST_NURSERY
# The old space may double before a major collection, and grow by this much if memory is plenty.
LEAST_GROWTH = 16 << 20
# A major collection does a step of so much work each time the program has allocated a slice.
STEP = 16 << 10
SLICE = 32 << 10
STRESS_STEP = 200
# In place of the bytes that a whole major collection should make room for.
NOT_WHOLE = -1

NURSERY_LIMIT = variable()      # NURSERY_END, unless steps or stress keep that short
MOST_NURSERY = variable()
IS_CHURNING = variable()        # the last major collection found a small heap, much of it dead
USED_AT_START = variable()
GROWN = variable()              # the old space's growth since the last major collection began
THRESHOLD = variable()          # the growth at which the next one begins
STRESS_COUNT = variable()
PAUSED = variable()             # a major collection waits until memory is short
AWAITED = variable()            # an object with a finalizer is newer than the last major collection
REPORTER = variable()           # see `kindling.gc_hooks`
SECONDS = variable()            # spent in collections, if there is a reporter


@apart
def open_nursery():
    """Starts an empty nursery, as large as memory allows. Gives 0 if memory has run out."""
    size = load(NURSERY_SIZE)
    if not cover(min(load(HEAP_END) + 2 * size + OVERHEAD, load(CAPACITY))):
        # The host has less to give than it promised.
        store(CAPACITY, memory_size() << 16)
    start = load(NURSERY_START)
    store(NURSERY_TOP, start)
    store(NURSERY_LIMIT, start + (max(min(size, (room() - OVERHEAD) >> 1), 0) & -8))
    _open_slice(LARGEST_YOUNG)
    return 1 if room() >= MARGIN else 0


@apart
def _open_slice(size):
    end = load(NURSERY_LIMIT)
    if load(GC_STRESS):
        end = load(NURSERY_TOP)
    elif _is_stepping():
        end = min(end, load(NURSERY_TOP) + max(size, SLICE))
    store(NURSERY_END, end)


@apart
def _note_pause(has_ended):
    if load(WATCH_COLLECTIONS):
        host('collection', has_ended)
    if load(REPORTER):
        now = prim('bits_to_float', host('clock'))
        raw_store('f64', SECONDS, seconds_spent() + (now if has_ended else -now))


@apart
def collect_now(work, needed):
    """A minor collection. Then comes so much work of a major one, if one is due or under way, or a
    whole one that makes room for the needed bytes. Gives 0 if memory has run out."""
    _note_pause(0)
    _set_debt(0)
    _collect_nursery()
    if needed != NOT_WHOLE or room() < MARGIN:
        _collect_wholly(max(needed, 0))
    else:
        if _is_major_due():
            _start_major()
        if _is_stepping():
            _advance(work, True)
    has_room = open_nursery()
    _note_pause(1)
    if load(REPORTER):
        summon(load(REPORTER))
    return has_room
collect_now._collects_ = True


def _collect_nursery():
    used = load(NURSERY_TOP) - load(NURSERY_START)
    add(ALLOCATED_BYTES, used)
    close_run()
    before = load(USED)
    empty_nursery()
    close_run()
    survived = load(USED) - before
    # Only a major collection finds an object with a finalizer dead, so a new one brings that nearer
    # even if the old space does not grow.
    add(GROWN, survived + (used >> 3 if load(AWAITED) else 0))
    if load(GC_STRESS):
        # Poison the nursery, so that a pointer which the collector missed fails at once.
        raw_fill(load(NURSERY_START), 0xdd, used)
    work = survived + load(SHADOW_TOP) - load(STACK_BASE)
    size = load(NURSERY_SIZE)
    if survived > size - (size >> 3) and (size > BRIEF_NURSERY or load(IS_CHURNING) == 0):
        store(IS_CHURNING, 0)
        size = 2 * SMALL_NURSERY
    elif work > size >> 4:
        size *= 2
    elif work < size >> 8:
        size = max(size >> 1, SMALL_NURSERY)
    most = LARGE_NURSERY if load(IS_CHURNING) else BRIEF_NURSERY
    store(NURSERY_SIZE, min(min(size, most), load(MOST_NURSERY)))


def _collect_wholly(needed):
    if is_under_way():
        # That collection keeps what has died since it began.
        _advance(ALL, True)
    _start_major()
    _advance(ALL, True)
    spare = free_bytes() - needed - MARGIN
    is_scattered = room() - needed - MARGIN < min(spare >> 1, LEAST_GROWTH) or find(needed + 8) == 0
    if spare >= 0 and is_scattered or load(GC_STRESS):
        compact()


@apart
def _start_major():
    store(AWAITED, 0)
    raw_store('i64', GROWN, 0)
    store(USED_AT_START, load(USED))
    start_major()


@apart
def _advance(work, is_nursery_empty):
    advance(work, is_nursery_empty)
    if not is_under_way():
        alive = load(SURVIVING)
        store(THRESHOLD, max(alive, LEAST_GROWTH))
        store(IS_CHURNING, 1 if alive < min(SMALL_HEAP, load(USED_AT_START) * 3 >> 2) else 0)


@apart
def _step(work):
    """A step that leaves the nursery alone, unless marking can't go on without emptying it."""
    if load(IS_DRAINED):
        return collect_now(work, NOT_WHOLE)
    _note_pause(0)
    _advance(work, False)
    _note_pause(1)
    return 1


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


@apart
def _is_stepping():
    return is_under_way() and load(PAUSED) == 0


@apart
def _is_major_due():
    """Near the limit of memory a collection begins early, so that it can end in steps. It begins
    earlier still for finalizers, since what they hold is freed only by the collection after it."""
    grown = raw_load('i64', GROWN)
    has_finalizers = load(FINALIZABLE) != 0 or load(DYING) != 0
    is_due = grown > load(THRESHOLD) or grown << (2 if has_finalizers else 0) > free_bytes()
    return is_due and not is_under_way() and load(PAUSED) == 0


def seconds_spent():
    return raw_load('f64', SECONDS)


@apart
def reserve(size):
    if load(IN_DEBT) and _lend(size):
        return 1
    return _make_room(size) or _lend(size)


def _make_room(size):
    is_full = load(NURSERY_TOP) + size > load(NURSERY_LIMIT) or load(IN_DEBT) != 0 or is_hurried()
    period = load(GC_STRESS)
    if period != 0:
        return _make_room_under_stress(size, period, is_full)
    if is_full or room() < MARGIN:
        return collect_now(STEP, NOT_WHOLE)
    if _is_stepping() and _step(STEP) == 0:
        return 0
    _open_slice(size)
    return 1


def _make_room_under_stress(size, period, is_full):
    """Every allocation comes here, since the nursery is opened for one at a time. Of 1,000 minor
    collections, one begins a major collection in small steps, and one makes a whole one."""
    add(STRESS_COUNT, 1)
    count = raw_load('i64', STRESS_COUNT)
    if prim('uint_rem', count, period) == 0 or is_full:
        count = prim('uint_rem', count, 1000 * period)
        if count == 100 * period:
            store(THRESHOLD, 0)
        if collect_now(STEP if is_full else STRESS_STEP, NOT_WHOLE if count != 0 else 0) == 0:
            return 0
    store(NURSERY_END, load(NURSERY_TOP) + size)
    return 1


def take_large(size, empties_nursery):
    """Room in the old space for an object that is too large for the nursery, or 0."""
    if size > load(CAPACITY) or (load(GC_STRESS) and reserve(0) == 0):
        return 0
    # A step in proportion to the size would be long, so it nears that only as the collection lags.
    lag = prim('uint_div', 2 * raw_load('i64', GROWN), load(THRESHOLD)) if is_under_way() else 0
    work = min(size * STEP // SLICE, 4 * STEP << min(lag, 16))
    if empties_nursery or _is_major_due():
        collect_now(work, NOT_WHOLE)
    elif _is_stepping():
        _step(work)

    young = load(NURSERY_LIMIT) - load(NURSERY_START)
    collects = room() - size < max(OVERHEAD + 2 * young, MARGIN) or find(size) == 0
    if collects:
        collect_now(ALL, size)
        if room() - size < (OVERHEAD if load(MUST_ALLOCATE) else MARGIN):
            return 0
    obj = take(size)
    if collects and not open_nursery():
        _lend(0)
    if obj != 0:
        add(ALLOCATED_BYTES, size)
        add(GROWN, size)
    return obj
