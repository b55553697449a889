"""Growing stacks of words. A stack is a variable of three words: its start, its top and its end."""
from kindling.collector import spans
from kindling.collector.memory import apart, give_up, load, store, variable
from kindling.intrinsics import raw_copy, raw_store

_raw_ = True

TOP, END = 4, 8

REMEMBERED = variable(16)       # old objects that may point into the nursery
RANGES = variable(16)           # the same for parts of large arrays, as pairs of start and end
WEAK_REFERENCES = variable(16)
FINALIZABLE = variable(16)      # objects with a finalizer that were alive when last seen
DYING = variable(16)            # those whose finalizer is due
CANDIDATES = variable(16)       # those found dead in this collection
TO_VISIT = variable(16)         # the work of the search that orders them
HANDLES = variable(16)          # objects that the JIT has just retained


@apart
def push(stack, word):
    if load(stack + TOP) == load(stack + END):
        _grow(stack)
    top = load(stack + TOP)
    store(top, word)
    store(stack + TOP, top + 4)


@apart
def pop(stack):
    """The top of the stack, which is removed, or 0 if the stack is empty."""
    top = load(stack + TOP)
    if top == load(stack):
        return 0
    store(stack + TOP, top - 4)
    return load(top - 4)


@apart
def _grow(stack):
    old = load(stack)
    used = load(stack + TOP) - old
    size = used + (used >> 4 << 3) + 4096
    new = spans.take(size, spans.RAW)
    if new == 0:
        give_up()
    raw_copy(new, old, used)
    discard(stack)
    store(stack, new)
    store(stack + TOP, new + used)
    store(stack + END, new + size)


@apart
def discard(stack):
    """Leaves the stack's memory to the next sweep."""
    if load(stack) != 0:
        store(load(stack) - spans.HEADER + spans.CELL_SIZE, spans.FREE)
    raw_store('i64', stack, 0)
    store(stack + END, 0)
