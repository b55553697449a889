"""The old space, where nothing moves.

It is a sequence of spans, each with a header of two words: its bytes, and the size of its cells.
Small objects share a span with others of their size, and a large one is its span's only cell. Free
cells form runs, which are used up by bumping a cursor. A run starts with its bytes in the upper half
of a word, so that its layout reads as 0, and then the next run of its size.
"""
from kindling.collector.memory import (
    MARKED, add, apart, give_up, load, store, variable)
from kindling.intrinsics import inline, memory_grow, memory_size, prim, raw_fill, raw_store

_raw_ = True

CELL_SIZE, HEADER = 4, 8
FREE, RAW = 0, 1        # in place of a cell size: unused, and never collected

LARGEST_CELL = 512
SPAN = 8 << 10
LARGEST_YOUNG = 64 << 10

HEAP_START = variable()
HEAP_END = variable()
CAPACITY = variable()   # what HEAP_END may grow to
ROOM = variable()       # at least this much is free, in pieces that hold any young object
GROWN = variable()      # the bytes taken since the last sweep

# For each power of two, a list of the free spans that are at least as large.
BINS = variable(4 * 32)
BINS_END = BINS + 4 * 32
# At twice each cell size: the cursor, the end of its run, and the other runs.
CLASSES_SIZE = 2 * LARGEST_CELL + 16
CLASSES = variable(CLASSES_SIZE)
RUN_END, RUNS = 4, 8


@apart
def cover(end):
    """Grows the memory up to an address, if it can."""
    pages = ((end + 0xffff) >> 16) - memory_size()
    return pages <= 0 or (end <= load(CAPACITY) and memory_grow(pages) >= 0)


@inline
def _bin(size):
    return BINS + 4 * (63 - prim('int_clz', size))


@apart
def release(span, size):
    store(span, size)
    store(span + CELL_SIZE, FREE)
    head = _bin(size)
    store(span + HEADER, load(head))
    store(head, span)


@apart
def take(size, cell_size):
    """The address of a new span of that many bytes, or 0."""
    size += HEADER
    head = _bin(size)
    while head < BINS_END and (load(head) == 0 or load(load(head)) < size):
        head += 4
    if head < BINS_END:
        span = load(head)
        store(head, load(span + HEADER))
        rest = load(span) - size
        if rest > HEADER:
            release(span + size, rest)
        else:
            size += rest
    else:
        span = load(HEAP_END)
        if not cover(span + size):
            return 0
        store(HEAP_END, span + size)
    store(span, size)
    store(span + CELL_SIZE, cell_size)
    add(ROOM, -size)
    return span + HEADER


@inline
def take_cell(size):
    """A cell for an object that survives the nursery. There is always room for one."""
    if size <= LARGEST_CELL:
        cursor = CLASSES + 2 * size
        cell = load(cursor)
        if cell != load(cursor + RUN_END):
            store(cursor, cell + size)
            return cell
    cell = take_slowly(size)
    if cell == 0:
        give_up()
    return cell


@apart
def take_slowly(size):
    """A cell of any size, or 0."""
    if size > LARGEST_CELL:
        add(GROWN, size)
        return take(size, size)
    cursor = CLASSES + 2 * size
    cell = load(cursor)
    if cell == load(cursor + RUN_END):
        cell = load(cursor + RUNS)
        if cell != 0:
            length = load(cell) >> 16
            store(cursor + RUNS, load(cell + 4))
        else:
            cell = take(SPAN, size)
            if cell == 0:
                return 0
            length = load(cell - HEADER) - HEADER
            length -= prim('uint_rem', length, size)
        store(cursor + RUN_END, cell + length)
        add(GROWN, length)
    store(cursor, cell + size)
    return cell


def close_runs():
    """Makes the spans fit to be walked. No cell may be taken before the next sweep."""
    cursor = CLASSES
    while cursor < CLASSES + CLASSES_SIZE:
        rest = load(cursor + RUN_END) - load(cursor)
        if rest != 0:
            store(load(cursor), rest << 16)
        cursor += 16
    raw_fill(CLASSES, 0, CLASSES_SIZE)


def sweep():
    """Frees what is not marked, unmarks the rest, and gives its bytes."""
    raw_fill(BINS, 0, BINS_END - BINS)
    span = free = load(HEAP_START)
    alive = room = 0
    while span < load(HEAP_END):
        end = span + load(span)
        size = load(span + CELL_SIZE)
        if size > RAW:
            size = _sweep_cells(span + HEADER, end - size, size)
        if size != 0:
            alive += size
            if free < span:
                release(free, span - free)
                room += max(span - free - LARGEST_YOUNG, 0)
            free = end
        span = end
    store(HEAP_END, free)
    raw_store('i64', ROOM, room + load(CAPACITY) - free)
    raw_store('i64', GROWN, 0)
    return alive


def _sweep_cells(cell, last, size):
    alive = 0
    free = cell
    while cell <= last:
        header = load(cell)
        if header & 0xffff == 0:
            cell += header >> 16
            continue
        if header & MARKED:
            store(cell, header - MARKED)
            alive += size
            if free < cell:
                _add_run(free, cell, size)
            free = cell + size
        cell += size
    if alive != 0 and free < cell:
        _add_run(free, cell, size)
    return alive


@inline
def _add_run(start, end, size):
    runs = CLASSES + 2 * size + RUNS
    store(start, (end - start) << 16)
    store(start + 4, load(runs))
    store(runs, start)
