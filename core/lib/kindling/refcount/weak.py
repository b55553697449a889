"""The weak references to an object form a list, which starts at the link of its block.

Each has two more words after its target: the next one, and the address of the word that leads to
it, or 0 if it is in no list. So either side can die first, in constant time for each reference.
"""
from _abi import OUTLINED
from kindling.collector.memory import apart, load, store, weak_slot
from kindling.intrinsics import inline
from kindling.refcount.blocks import LINK

_raw_ = True

NEXT, BACK = 8, 12


def link(reference, block):
    first = load(block + LINK)
    if first & OUTLINED:
        first = 0
    store(reference + NEXT, first)
    store(reference + BACK, block + LINK)
    store(block + LINK, reference)
    if first != 0:
        store(first + BACK, reference + NEXT)


@apart
def unlink(reference):
    back = load(reference + BACK)
    if back != 0:
        following = load(reference + NEXT)
        store(back, following)
        if following != 0:
            store(following + BACK, back)


@inline
def clear_all(block):
    reference = load(block + LINK)
    while reference != 0:
        store(weak_slot(reference), 0)
        store(reference + BACK, 0)
        reference = load(reference + NEXT)
