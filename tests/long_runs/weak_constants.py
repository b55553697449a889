# A trace keeps no garbage alive: not its greens, nor what it has promoted or computed from those.
import weakref
from rpython.rlib import jit, rgc

driver = jit.JitDriver(greens=['code'], reds=['i', 'total', 'shape'])

class Code(object):
    _immutable_fields_ = ['step']
    def __init__(self, step):
        self.step = step

class Shape(object):
    def __del__(self):
        state.finalized += 1

class Derived(object):
    def __init__(self, code):
        self.code = code

class State(object):
    finalized = 0
    shape = None
state = State()

@jit.elidable
def derive(code):
    return Derived(code)

def run(code, shape):
    i = total = 0
    while i < 5000:
        driver.jit_merge_point(code=code, i=i, total=total, shape=shape)
        jit.promote(shape)
        total += derive(code).code.step
        i += 1
    return total

def run_and_drop(step):
    code = Code(step)
    print run(code, Shape()),
    return weakref.ref(code)

def main(argv):
    gone = [run_and_drop(step) for step in range(3)]
    kept, state.shape = Code(7), Shape()
    print run(kept, state.shape)
    rgc.collect()
    print [int(code() is None) for code in gone], state.finalized
    # Only its trace has the derived object now, whose memory these must not get.
    others = [Derived(Code(-1)) for _ in range(100000)]
    rgc.collect()
    print run(kept, state.shape), len(others), state.shape is None
    return 0
