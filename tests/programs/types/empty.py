"""Containers that never get an item, and values that are only ever None."""


class Holder(object):
    def __init__(self):
        self.nothing = None
        self.items = []
        self.table = {}


def first(items):
    try:
        return items[0].name
    except IndexError:
        return "no item"


def lookup(table):
    try:
        return table["key"].name
    except KeyError:
        return "no key"


def forever(n):
    raise ValueError


def entry_point(argv):
    holder = Holder()
    print first(holder.items), lookup(holder.table), len(holder.items[:]), "".join([])
    for item in holder.items:
        item.explode()
    for key, value in holder.table.items():
        print key + value
    if holder.nothing is not None:
        holder.nothing.explode()
    blanks = [None] * len(argv)
    blanks.append(None)
    print len(blanks), int(blanks.pop() is None), int(None in blanks)
    loop = []
    loop.append(loop)
    print len(loop[0][0][0])
    try:
        print forever(len(argv)) + 1
    except ValueError:
        print "raised"
    return 0


def target(*args):
    return entry_point, None
