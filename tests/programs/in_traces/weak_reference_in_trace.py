# A weak reference has its target from the start, also when that was virtual until then.
import weakref
from rpython.rlib import jit

driver = jit.JitDriver(greens=[], reds=['i', 'found', 'last', 'reference'])


class Node(object):
    def __init__(self, value):
        self.value = value


def main():
    jit.set_user_param(None, 'threshold=3,trace_eagerness=2,background=0')
    i = found = 0
    last = Node(-1)
    reference = weakref.ref(last)
    while i < 200:
        driver.jit_merge_point(i=i, found=found, last=last, reference=reference)
        if reference() is last:
            found += last.value
        if weakref.ref(last)() is last:
            found += 1
        last = Node(i)
        reference = weakref.ref(last)
        i += 1
    print found
    return 0
