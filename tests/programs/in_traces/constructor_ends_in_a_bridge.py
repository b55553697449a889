# An object escapes before its immutable fields are set, and a call in a bridge sets them.
from rpython.rlib import jit

driver = jit.JitDriver(greens=[], reds=['i', 'total'])


class Item(object):
    _immutable_fields_ = ['size']

    def __init__(self, i):
        if i % 3 == 0:
            registry.newest = self
            measure_newest(i)
            return
        register(self)
        if i % 3 == 1:
            self.size = 1
        else:
            self.measure(i)

    @jit.dont_look_inside
    def measure(self, i):
        self.size = i


class Registry(object):
    newest = None
registry = Registry()


@jit.dont_look_inside
def register(item):
    registry.newest = item


@jit.dont_look_inside
def measure_newest(i):
    registry.newest.measure(-i)


def main():
    jit.set_user_param(None, 'threshold=4,trace_eagerness=2,background=0')
    i = total = 0
    while i < 200:
        driver.jit_merge_point(i=i, total=total)
        total = total * 3 % 1000003 + Item(i).size
        i += 1
    print total
    return 0
