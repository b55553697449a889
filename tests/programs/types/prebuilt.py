"""Frozen objects, bound methods, weak references and odd containers from import time."""
import weakref

from rpython.rlib.objectmodel import r_dict, specialize
from rpython.rlib.rerased import new_erasing_pair


class Dialect(object):
    def __init__(self, name, width):
        self.name = name
        self.width = width

    def _freeze_(self):
        return True

    def pad(self, text):
        return self.name + "." * self.width + text


class Counter(object):
    start = 5

    def __init__(self):
        self.count = 0

    def bump(self, by):
        self.count += by
        return self.count + self.start


@specialize.memo()
def title(dialect, loud):
    return dialect.name.upper() if loud else dialect.name.title()


DIALECTS = [Dialect("north", 1), Dialect("south", 3)]
COUNTER = Counter()
ACTIONS = [COUNTER.bump, None]
REFERENCE = weakref.ref(COUNTER)
BY_DIGIT = r_dict(lambda a, b: a % 10 == b % 10, lambda a: a % 10)
BY_DIGIT[13] = "three"
NESTED = {"primes": [2, 3], "none": []}
SEEN = {"a": None}
erase, unerase = new_erasing_pair("numbers")
ERASED = [erase([1, 2])]

CHAIN = None
for _ in range(50000):
    _link = Counter()
    _link.rest = CHAIN
    CHAIN = _link


def entry_point(argv):
    one = len(argv)
    for dialect in DIALECTS:
        print dialect.pad("x"), dialect.width, title(dialect, one > 0), title(dialect, one < 0)
    ACTIONS.append(Counter().bump)
    print [action(one) for action in ACTIONS if action is not None], REFERENCE().count
    BY_DIGIT[24] = "four"
    print BY_DIGIT[3 * one], BY_DIGIT[4], len(BY_DIGIT)
    NESTED["none"].append(one)
    SEEN["bc"] = None
    print NESTED["primes"][1], NESTED["none"][0], " ".join(SEEN.keys())
    ERASED.append(erase([one]))
    unerase(ERASED[0]).append(7)
    print [len(unerase(item)) for item in ERASED]
    length, link = 0, CHAIN
    while link is not None:
        length, link = length + 1, link.rest
    print length
    return 0


def target(*args):
    return entry_point, None
