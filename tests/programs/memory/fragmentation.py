# Each phase makes argv[1] KB of objects of one size, and keeps one in 100. Then comes one allocation
# of argv[2] KB. What is kept has ids, hashes, weak references and finalizers, which must all hold.
import weakref
from rpython.rlib import jit
from rpython.rlib.objectmodel import compute_unique_id

driver = jit.JitDriver(greens=['box'], reds=['i', 'total'])


class Box(object):
    def __init__(self, size):
        self.text = chr(size & 127) * size
        self.itself = self


class Guard(object):
    def __init__(self, box):
        self.box = box

    def __del__(self):
        print 'a live object was finalized'


class Kept(object):
    def __init__(self, box, size, has_id):
        self.guard, self.size, self.weak = Guard(box), size, weakref.ref(box)
        self.id = compute_unique_id(box) if has_id else 0


class State(object):
    def __init__(self):
        self.kept, self.places = [], {}
state = State()


def in_a_trace(box):
    i = total = 0
    while i < 3000:
        driver.jit_merge_point(box=box, i=i, total=total)
        total += len(box.text)
        i += 1
    return total


def phase(size, kb):
    batch = [Box(size) for _ in range((kb << 10) // (size + 32))]
    for k in range(0, len(batch), 100):
        state.places[batch[k]] = len(state.kept)
        state.kept.append(Kept(batch[k], size, k % 200 == 0))


def count_damaged():
    damaged, ids = 0, {}
    for place, kept in enumerate(state.kept):
        box = kept.guard.box
        ids[compute_unique_id(box)] = None
        if (box.text != chr(kept.size & 127) * kept.size or box.itself is not box
                or kept.weak() is not box or state.places.get(box, -1) != place
                or kept.id not in (0, compute_unique_id(box))):
            damaged += 1
    return damaged + len(state.kept) - len(ids)


def main(argv):
    constant = Box(5)
    before = in_a_trace(constant)
    for size in range(16, 500, 24):
        phase(size, int(argv[1]))
    print len('x' * (int(argv[2]) << 10)) >> 10, 'KB'
    print count_damaged(), 'damaged,', in_a_trace(constant) - before
    return 0
