"""Corners of the library where a shortcut would give another answer than CPython's."""

import copy
import enum
import inspect
import numbers
import operator
import os
import random
import re
from collections import OrderedDict


def show(function, *arguments):
    try:
        print(repr(function(*arguments)))
    except (TypeError, ValueError, RuntimeError) as error:
        print(type(error).__name__, error)


for number in (1j, (-1) ** 0.5, 1.5, "1"):
    print([isinstance(number, it) for it in (numbers.Number, numbers.Complex, numbers.Real)])


class Steps(random.Random):
    last = 0.0

    def random(self):
        self.last = (self.last + 0.37) % 1
        return self.last


class Bits(Steps):
    def getrandbits(self, k):
        return 1


print(
    [Steps().randrange(n) for n in (7, 100, 12345)], Steps().choice("abcde"), Bits().randint(0, 9)
)


def few(a, *rest, key=1, **more):
    return lambda: (rest, more)


def many(a, b, c, d, e, *others: int, key=1, **options):
    return lambda: (a, others)


print(inspect.signature(few), inspect.signature(many), inspect.signature(lambda **k: 0))
print(inspect.getfullargspec(few)[:3])


class Text(str):
    pass


class Shown:
    def __str__(self):
        return Text("shown")


print(type(str(Shown())), type(str(Text("a"))), type(f"{Shown()}!"))
print(
    list(re.IGNORECASE | re.MULTILINE | re.ASCII),
    len(re.IGNORECASE | re.DOTALL),
    bool(re.NOFLAG),
    re.RegexFlag(1024).name,
)
print("a".__rmod__("<%s>"), "a".__rmod__(1), b"a".__rmod__(b"<%s>"), b"a".__rmod__("%s"))
print(operator.methodcaller("f", 1, a=2), operator.length_hint([1]), operator.call(abs, -1))
show(copy.copy, {}.keys())
show(copy.copy, (n for n in "a"))
print(type(copy.copy(object())))
show(os.environ.get, 1)
show(os.environ.update, {"A": 1})
show(os.environ.setdefault, "KINDLING_TEST_CORNER", "a")


def grow(table):
    for key in table:
        table[key * 2] = 0
    return table


show(grow, OrderedDict(a=1))
show(grow, OrderedDict(a=1, b=2))


class Color(enum.Enum):
    RED = 1

    def mix(self):
        pass


print(dir(Color), dir(Color.RED))


class Announced(type):
    def __init__(cls, name, bases, namespace):
        print("made", name)


print(list(map(type, [Announced("Known", (), {})()])))
