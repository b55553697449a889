"""What the coach must leave alone: a map's transitions, a version tag, and loops that the guest sizes."""
from rpython.rlib import jit
from rpython.rlib.rstring import StringBuilder

driver = jit.JitDriver(greens=['table'], reds=['i', 'total', 'lists'])


class Version(object):
    pass


class Shape(object):
    def __init__(self):
        self.transitions = {}

    @jit.elidable
    def extended(self, name):
        if name not in self.transitions:
            self.transitions[name] = Shape()
        return self.transitions[name]


class Table(object):
    _immutable_fields_ = ['shape', 'version?']

    def __init__(self):
        self.shape, self.version, self.values, self.pending = Shape(), Version(), {}, []

    def put(self, name, value):
        self.values[name] = value
        self.version = Version()

    @jit.elidable
    def get(self, name, version):
        return self.values[name]

    def pending_sum(self):
        total = 0
        for item in self.pending:
            total += item
        return total

    def weigh(self, items):
        total = 0
        for item in items:
            total += item
        return total


def main(argv):
    table, lists = Table(), [range(length) for length in range(8)]
    table.put('x', len(argv))
    table.pending.append(1)
    i = total = 0
    while i < 5000:
        driver.jit_merge_point(table=table, i=i, total=total, lists=lists)
        total += table.get('x', table.version) + (table.shape.extended('x') is None)
        total += table.weigh(lists[i & 7]) + table.pending_sum()
        builder = StringBuilder()
        builder.append(str(i))
        total += len(builder.build())
        i += 1
    print total
    return 0
