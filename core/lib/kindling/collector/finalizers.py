"""Which of the dead objects with a finalizer are finalized after a major collection.

**An object is finalized before those that it refers to**, as in RPython. They wait for a later
collection, since its finalizer may use them or bring them back. Of a cycle, one goes at a time.
"""
from _abi import FINALIZERS_DUE, FINALIZING
from kindling.collector.chains import (
    CANDIDATES, DYING, FINALIZABLE, UNMARKED, prepend, take_first, take_unmarked)
from kindling.collector.marking import ALL, mark, shade, shade_by
from kindling.collector.memory import DOOMED, MARKED, apart, load, store, variable

_raw_ = True

# A prebuilt object whose finalizer is due, though it lives on: see `kindling.gc_hooks`.
SUMMONED = variable()


def queue_owners():
    """Marks the dead objects with a finalizer and all that they reach, and queues the finalizers
    of those that no other one reaches.

    The first pass flags all that it marks DOOMED, and no candidate is reached from an earlier one.
    The second goes backward, and clears the flag on all that a queued object reaches. So a
    candidate that is still DOOMED when its turn comes has no owner."""
    take_unmarked(FINALIZABLE)
    shade_by(MARKED, 0, MARKED | DOOMED)
    _sort(UNMARKED, MARKED, 0, CANDIDATES)
    shade_by(DOOMED, DOOMED, DOOMED)
    _sort(CANDIDATES, DOOMED, DOOMED, DYING)
    if load(DYING) != 0:
        _announce()


@apart
def _sort(chain, flag, wanted, chosen):
    """Empties a chain. Marks from the objects whose flag is as wanted, which go to `chosen`."""
    while load(chain) != 0:
        obj = take_first(chain)
        if load(obj) & flag == wanted:
            prepend(chosen, obj)
            shade(obj)
            mark(ALL)
        else:
            prepend(FINALIZABLE, obj)


def summon(obj):
    store(SUMMONED, obj)
    _announce()


def _announce():
    if load(FINALIZING) == 0:
        store(FINALIZERS_DUE, 1)


def next_to_finalize():
    store(FINALIZERS_DUE, 0)
    obj = load(SUMMONED)
    store(SUMMONED, 0)
    return obj or take_first(DYING)
