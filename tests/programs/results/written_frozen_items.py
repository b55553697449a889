"""A list that is declared `[*]`, and written through another name after a loop has folded it."""
from rpython.rlib import jit

driver = jit.JitDriver(greens=['table'], reds=['i', 'total'])


class Table(object):
    _immutable_fields_ = ['items[*]']

    def __init__(self, items):
        self.items = items


@jit.dont_look_inside
def change(items, value):
    items[1] = value


def run(table):
    i = total = 0
    while i < 30000:
        driver.jit_merge_point(table=table, i=i, total=total)
        total += table.items[1]
        i += 1
    return total


def main(argv):
    items = [len(argv)] * 3
    table = Table(items)
    for value in range(2, 5):
        print run(table)
        change(items, value)
    return 0
