"""Each class looks as if it wanted a hint that would change the output."""
from rpython.rlib.jit import JitDriver


class ReadEarly(object):
    def __init__(self):
        self.value = 1
        self.first = peek(self)
        self.value = self.first + 1


def peek(early):
    return early.value


class Aliased(object):
    def __init__(self, items):
        self.items = items


class Table(object):
    def __init__(self, entries):
        self.entries = entries

    def find(self, key):
        return self.entries.get(key, 0)


class Frame(object):
    def __init__(self, slots):
        self.slots = slots


class World(object):
    def __init__(self):
        items, entries = [0] * 2, {}
        self.early = ReadEarly()
        self.aliased = Aliased(items)
        self.table = Table(entries)
        self.items, self.entries = items, entries


driver = JitDriver(greens=['world'], reds=['i', 'total', 'frame', 'slots'])


def main(argv):
    world, slots = World(), [None] * 2
    frame = Frame(slots)
    i = total = 0
    while i < 20000:
        driver.jit_merge_point(world=world, i=i, total=total, frame=frame, slots=slots)
        frame.slots[0] = str(i & 15)
        world.items[1] = i
        world.entries['key'] = i & 3
        total += world.early.value + world.aliased.items[1] + world.table.find('key') + len(slots[0])
        i += 1
    print total
    return 0
