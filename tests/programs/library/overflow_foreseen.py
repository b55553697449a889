"""`stack_almost_full` says so before the stack overflows."""
from rpython.rlib import rstack


def descend():
    return 0 if rstack.stack_almost_full() else descend() + 1


def entry_point(argv):
    print int(descend() > 100)
    return 0


def target(*args):
    return entry_point, None
