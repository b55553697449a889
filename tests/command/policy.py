"""A policy of its own, which keeps the JIT out of one function."""

from rpython.jit.codewriter.policy import JitPolicy
from rpython.rlib.jit import JitDriver

driver = JitDriver(greens=[], reds=["i", "total"])


def opaque(number):
    return number * 3


def clear(number):
    return number + 1


def main(argv):
    i = total = 0
    while i < 10000:
        driver.jit_merge_point(i=i, total=total)
        total += opaque(i)
        i = clear(i)
    print total
    return 0


class Policy(JitPolicy):
    def look_inside_function(self, function):
        return function is not opaque


def jitpolicy(translator):
    return Policy()
