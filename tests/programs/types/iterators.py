"""Iterators that are shared, stored and returned, and loops over every kind of iterable."""


class Deck(object):
    def __init__(self, cards):
        self.cards = cards

    def __iter__(self):
        return iter(self.cards)


class Cursor(object):
    def __init__(self, table):
        self.entries = table.iteritems()

    def take(self):
        for key, value in self.entries:
            return "%s=%d" % (key, value)
        return "end"


def numbered(words):
    for i, word in enumerate(words, 1):
        for j in range(i, 0, -1):
            yield "%s%d" % (word, j)


def guarded_sum(limit):
    total = 0
    try:
        for i in range(limit):
            for j, k in enumerate(reversed(range(i))):
                total += j * k
    except IndexError:
        return -1
    return total


def entry_point(argv):
    one = len(argv)
    print [card for card in Deck([one, 2, 3])], [i * card for i, card in enumerate(Deck([4, 5]))]
    table = {}
    table["a"] = one
    table["b"] = 2
    cursor = Cursor(table)
    print cursor.take(), cursor.take(), cursor.take()
    print " ".join([text for text in numbered(["x", "yy"])])
    print guarded_sum(6 * one)
    shared = iter("abcdef" * one)
    for first in shared:
        print first + next(shared),
    print next(shared, "done")
    print [i for i in reversed(range(one, 10, 4))], [c for c in (one, 5, 7)]
    for step in [3, -3]:
        print [i for i in xrange(0, 4 * step, step)]
    print list(numbered(["q"]))[0], " ".join(list(table)), len(list("ab" * one))
    print sum([one, 2]), max([one, 9, 3]), min([2.5, 0.5 * one]) * 4 == 2 and 1 or 0
    print ["%d%s" % pair for pair in zip([one, 2, 3], "ab")][1]
    shrinking = [one, 2, 3, 4]
    for item in reversed(shrinking):
        print item,
        del shrinking[one:]
    print
    return 0


def target(*args):
    return entry_point, None
