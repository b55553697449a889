"""Walks the shadow stack."""
from _abi import SHADOW_TOP
from kindling.collector.memory import load, variable

_raw_ = True

STACK_BASE = variable()


def walk_stack(visit):
    """Calls `visit` with the address of each word that holds an object."""
    slot = load(SHADOW_TOP)
    base = load(STACK_BASE)
    hidden = 0
    while slot > base:
        slot -= 4
        word = load(slot)
        if hidden & 1:
            hidden >>= 1
        elif word & 3 == 3:
            hidden = word >> 2
        elif word & 1:
            slot -= word - 1
        else:
            hidden >>= 1
            if word != 0:
                visit(slot)
walk_stack._annspecialcase_ = 'specialize:arg(0)'
