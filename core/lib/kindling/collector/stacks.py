"""The write barrier's growing stacks. Each is a variable of three words: its start, top and end."""
from kindling.collector.memory import apart, give_up, load, store, variable
from kindling.collector.old_space import release, take_raw
from kindling.intrinsics import raw_copy, raw_store

_raw_ = True

TOP, END = 4, 8

REMEMBERED = variable(16)       # old objects that may point into the nursery
RANGES = variable(16)           # the same for parts of large arrays, as pairs of start and end


@apart
def push(stack, word):
    if load(stack + TOP) == load(stack + END):
        _grow(stack)
    top = load(stack + TOP)
    store(top, word)
    store(stack + TOP, top + 4)


@apart
def _grow(stack):
    old = load(stack)
    used = load(stack + TOP) - old
    size = used + (used >> 4 << 3) + 4096
    new = take_raw(size)
    if new == 0:
        give_up()
    raw_copy(new, old, used)
    discard(stack)
    store(stack, new)
    store(stack + TOP, new + used)
    store(stack + END, new + size)


@apart
def discard(stack):
    start = load(stack)
    if start != 0:
        release(start - 8, load(start - 4))
    raw_store('i64', stack, 0)
    store(stack + END, 0)
