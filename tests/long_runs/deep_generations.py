# Frames of old code stay on the stack while newer code comes and goes, the heap grows, and at last
# the program fails. argv: the depth, and the functions that each level defines.
from rpython.rlib import jit

driver = jit.JitDriver(greens=['code'], reds=['i', 'total', 'depth'])

class Code(object):
    _immutable_fields_ = ['step']
    def __init__(self, step):
        self.step = step

class State(object):
    functions = 0
    def __init__(self):
        self.kept = []
state = State()

def run(code, depth):
    i = total = 0
    while i < 40:
        driver.jit_merge_point(code=code, i=i, total=total, depth=depth)
        total += code.step + descend(depth, i)
        i += 1
    return total

@jit.dont_look_inside
def descend(depth, i):
    if depth < 0 or i != 30:
        return 0
    total = 0
    for step in range(state.functions):
        total += run(Code(step), -1)
    state.kept.append('x' * (4 << 20))
    print depth, total
    assert depth > 0, 'the bottom'
    return run(Code(depth), depth - 1)

def main(argv):
    state.functions = int(argv[2])
    return run(Code(1), int(argv[1]))
