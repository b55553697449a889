"""Fails late in the innermost of four loops, each of which is a call of one portal."""
from rpython.rlib import jit

driver = jit.JitDriver(greens=['depth'], reds=['turn', 'left'])


def descend(depth, left):
    turn = 0
    while turn < 10:
        driver.jit_merge_point(depth=depth, turn=turn, left=left)
        turn += 1
        if depth > 0:
            descend(depth - 1, left)
        else:
            left[0] -= 1
            left[1] = 100 // left[0]


def main(argv):
    descend(3, [6000, 0])
    return 0
