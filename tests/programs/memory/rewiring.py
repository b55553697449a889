# Hides objects from a collector that marks in steps: argv[1] cells are kept, and argv[2] times an
# object moves to another cell, comes back from a weak reference, or is stored as a trace's constant.
import weakref
from rpython.rlib import jit

driver = jit.JitDriver(greens=['code'], reds=['i', 'cell'])


class Item(object):
    def __init__(self, number):
        self.number, self.name = number, str(number)


class Cell(object):
    def __init__(self, item):
        self.item = item


class Code(object):
    _immutable_fields_ = ['number']

    def __init__(self, number):
        self.number = number


@jit.elidable
def derive(code):
    return Item(code.number)


def store_constant(code, cell, i):
    while i > 0:
        driver.jit_merge_point(code=code, i=i, cell=cell)
        cell.item = derive(code)
        i -= 1


def traced_code(number):
    code = Code(number)
    store_constant(code, Cell(None), 1200)
    return code


class State(object):
    seed = 1

    def pick(self, count):
        self.seed = (self.seed * 1103515245 + 12345) & 0x7fffffff
        return (self.seed >> 4) % count
state = State()
early = [Cell(None) for _ in range(40)]


def main(argv):
    count, turns = int(argv[1]), int(argv[2])
    cells = [Cell(Item(k)) for k in range(count)]
    items = [Item(k) for k in range(count)]
    # The marker reaches the prebuilt cells early, and these late or never.
    codes = [weakref.ref(Code(0))] * len(early)
    weak = [weakref.ref(item) for item in items[:count // 8]]
    period = turns // len(early)
    for turn in xrange(turns):
        a, b, k = cells[state.pick(count)], cells[state.pick(count)], state.pick(count)
        a.item, b.item = b.item, a.item
        a.item, items[k] = items[k], a.item
        k = state.pick(len(weak))
        revived = weak[k]()
        weak[k] = weakref.ref(b.item)
        b.item = revived or Item(turn)
        if turn % 1000 == 0:
            items.insert(0, items.pop())
        if turn % period == 0 and turn // period < len(early):
            k = turn // period
            code = codes[k - 1]()
            if code is not None:
                store_constant(code, early[k], 5)
            codes[k] = weakref.ref(traced_code(k))
    items += [cell.item for cell in cells + early if cell.item is not None]
    print len([item for item in items if item.name != str(item.number)]), 'damaged'
    return 0
