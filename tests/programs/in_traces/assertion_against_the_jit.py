"""An assertion that a function is never recorded does not stop a run in which it is."""
from rpython.rlib import jit

driver = jit.JitDriver(greens=[], reds='auto')


def meant_to_be_rare(number):
    assert not jit.we_are_jitted()
    return number // 3


def main(argv):
    total = i = 0
    while i < 3000:
        driver.jit_merge_point()
        total += meant_to_be_rare(i)
        i += 1
    print total
    return 0
