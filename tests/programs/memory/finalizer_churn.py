# Short-lived objects with a finalizer, of the kind argv[1], argv[2] times. Nothing is kept.
import weakref
from rpython.rlib import jit, rgc

driver = jit.JitDriver(greens=[], reds=['i', 'count'])


class State(object):
    made = finalized = 0
state = State()


class Handle(object):
    def __init__(self):
        state.made += 1

    def __del__(self):
        state.finalized += 1


class Owner(Handle):
    def __init__(self, inner, text):
        Handle.__init__(self)
        self.inner, self.text = inner, text


class Breeder(Handle):
    def __del__(self):
        state.finalized += 1
        Owner(None, str(state.finalized) * 10)


class Resource(object):
    def __init__(self):
        state.made += 1
        queue.register_finalizer(self)


class Queue(rgc.FinalizerQueue):
    Class = Resource

    def finalizer_trigger(self):
        while self.next_dead() is not None:
            state.finalized += 1
queue = Queue()


def in_a_trace(count):
    i = 0
    while i < count:
        driver.jit_merge_point(i=i, count=count)
        Handle()
        i += 1


def make(kind):
    if kind == 'plain':
        Handle()
    elif kind == 'weak':
        handle = Handle()
        assert weakref.ref(handle)() is handle
    elif kind == 'queue':
        Resource()
    elif kind == 'breeding':
        Breeder()
    elif kind == 'nested':
        Owner(Owner(Owner(Handle(), ''), ''), '')
    elif kind == 'heavy':
        Owner(None, 'x' * 5000)
    else:
        assert kind == 'huge'
        Owner(None, 'x' * (1 << 20))


def main(argv):
    if argv[1] == 'traced':
        in_a_trace(int(argv[2]))
    else:
        for _ in xrange(int(argv[2])):
            make(argv[1])
    for _ in range(5):
        rgc.collect()
    print state.made - state.finalized, 'of', state.made, 'are left'
    return 0
