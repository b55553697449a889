"""One of each finding that is no missing hint."""
from rpython.rlib.jit import JitDriver, elidable, promote, unroll_safe


class Link(object):
    def __init__(self, value):
        self.value = value


class State(object):
    scale = 1
    calls = 0
    last = None


state = State()


@elidable
def scaled(number):
    return number * state.scale


@elidable
def counted(number):
    state.calls += 1
    return number


@unroll_safe
def lengthy(number):
    for i in range(500):
        number = number * 3 + i & 0xffff
    return number


varying = JitDriver(greens=[], reds='auto')
escaping = JitDriver(greens=[], reds='auto')
aborting = JitDriver(greens=[], reds='auto')


def vary(i, total):
    while i < 3000:
        varying.jit_merge_point()
        total += promote(i % 50)
        i += 1
    return total


def escape(i):
    while i < 100000:
        escaping.jit_merge_point()
        state.last = Link(state.last.value + 1) if i & 63 else Link(i)
        print_rarely(i)
        i += 1
    return state.last.value


def print_rarely(i):
    while i < 0:
        print state.last.value
        i += 1


def abort(i, total):
    while i < 100:
        aborting.jit_merge_point()
        total = lengthy(total)
        i += 1
    return total


def unseen(count):
    total = 0
    for i in range(count):
        total = total * 5 + i & 0xffff
    return total


def main(argv):
    state.scale = len(argv)
    print scaled(2), counted(3), vary(0, 0), escape(0), abort(0, 0), unseen(200000)
    return 0
