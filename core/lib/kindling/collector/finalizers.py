"""Which of the dead objects with a finalizer are finalized after a major collection.

**An object is finalized before those that it refers to**, as in RPython. They wait for a later
collection, since its finalizer may use them or bring them back. Of a cycle, one goes at a time.
"""
from _abi import BASE_SIZE, FINALIZERS_DUE, FINALIZING, LENGTH_OFFSET, REF_ITEMS, REF_OFFSETS, TRAITS
from kindling.collector.memory import DOOMED, apart, load, store, type_of
from kindling.collector.stacks import DYING, FINALIZABLE, TO_VISIT, TOP, discard, pop, push

_raw_ = True


def queue_owners(candidates):
    """Queues the finalizers of the dead objects that no other dead finalizable object reaches.
    `candidates` is a stack of them, in which none is reached from one below it. All that they reach
    is flagged DOOMED, and queuing an object clears the flag on all that it reaches. So a candidate
    that is still DOOMED when it is popped has no owner."""
    while True:
        obj = pop(candidates)
        if obj == 0:
            break
        if load(obj) & DOOMED:
            queue(obj)
            _clear_doom(obj)
        else:
            push(FINALIZABLE, obj)
    discard(candidates)
    discard(TO_VISIT)


def queue(obj):
    push(DYING, obj)
    if load(FINALIZING) == 0:
        store(FINALIZERS_DUE, 1)


def next_to_finalize():
    store(FINALIZERS_DUE, 0)
    return pop(DYING)


@apart
def _visit(obj):
    if obj != 0 and load(obj) & DOOMED:
        store(obj, load(obj) - DOOMED)
        push(TO_VISIT, obj)


def _clear_doom(obj):
    _visit(obj)
    while load(TO_VISIT + TOP) != load(TO_VISIT):
        obj = pop(TO_VISIT)
        kind = type_of(load(obj))
        offsets = load(kind + REF_OFFSETS)
        while load(offsets) != 0:
            _visit(load(obj + load(offsets)))
            offsets += 4
        if load(kind + TRAITS) & REF_ITEMS:
            slot = obj + load(kind + BASE_SIZE)
            end = slot + 4 * load(obj + LENGTH_OFFSET)
            while slot < end:
                _visit(load(slot))
                slot += 4
