"""The functions of `math` on many numbers."""
import math

from kindling import libm
from kindling.python3 import py
from kindling.python3.modules.math import MODULE
from kindling.python3.numbers.floats import INFINITY, NAN, Float, is_finite

# Multiplying by this splits a float into two halves whose products are exact.
_SPLITTER = 134217729.0
_HYPOT = libm.FUNCTIONS.index('hypot')


class _ExactSum(object):
    """Shewchuk's expansion: floats whose bits don't overlap, from the smallest to the largest."""

    def __init__(self):
        self.parts = []

    def add(self, value):
        kept = 0
        for i in range(len(self.parts)):
            part = self.parts[i]
            large, small = (value, part) if abs(value) >= abs(part) else (part, value)
            value = large + small
            lost = small - (value - large)
            if lost != 0.0:
                self.parts[kept] = lost
                kept += 1
        if not is_finite(value):
            raise py.error('OverflowError', "intermediate overflow in fsum")
        del self.parts[kept:]
        if value != 0.0:
            self.parts.append(value)

    def add_square(self, value, sign):
        spread = value * _SPLITTER
        high = spread - (spread - value)
        low = value - high
        for term in [high * high, 2.0 * high * low, low * low]:
            self.add(sign * term)

    def rounded(self):
        total = 0.0
        for i in range(len(self.parts) - 1, -1, -1):
            before, total = total, total + self.parts[i]
            lost = self.parts[i] - (total - before)
            if lost != 0.0:
                # What looked like a tie is none if the smaller parts lean the same way.
                other = total + 2.0 * lost
                leans = i > 0 and (lost < 0.0) == (self.parts[i - 1] < 0.0)
                return other if leans and other - total == 2.0 * lost else total
        return total


@MODULE.function
def fsum(seq):
    iterator, exact, infinities, nans = py.iterate(seq), _ExactSum(), 0.0, 0.0
    while True:
        item = py.next_item(iterator)
        if item is None:
            break
        value = py.to_float(item)
        if is_finite(value):
            exact.add(value)
        elif value == value:
            infinities += value
        else:
            nans = value
    if infinities != infinities:
        raise py.error('ValueError', "-inf + inf in fsum")
    return Float(exact.rounded() if infinities + nans == 0.0 else infinities + nans)


@MODULE.function('iterable, /, *, start=')
def prod(iterable, start):
    iterator, result = py.iterate(iterable), start or py.Int(1)
    while True:
        item = py.next_item(iterator)
        if item is None:
            return result
        result = py.mul(result, item)


def _norm(values):
    """The root of the exact sum of squares, which one step of Newton's method corrects."""
    if len(values) == 2:
        return libm.apply(_HYPOT, values[0], values[1])
    largest, has_nan = 0.0, False
    for value in values:
        largest = abs(value) if abs(value) > largest else largest
        has_nan = has_nan or value != value
    if largest == INFINITY or has_nan or largest == 0.0:
        return NAN if has_nan and largest != INFINITY else largest
    scale, squares = float(math.frexp(largest)[1]), _ExactSum()
    for value in values:
        squares.add_square(libm.apply(libm.LDEXP, value, -scale), 1.0)
    root = math.sqrt(squares.rounded())
    squares.add_square(root, -1.0)
    return libm.apply(libm.LDEXP, root + squares.rounded() / (2.0 * root), scale)


@MODULE.function('*coordinates')
def hypot(coordinates):
    return Float(_norm([py.to_float(item) for item in coordinates.items]))


@MODULE.function
def dist(p, q):
    first, second = py.to_list(p), py.to_list(q)
    if len(first) != len(second):
        raise py.error('ValueError', "both points must have the same number of dimensions")
    return Float(_norm([py.to_float(first[i]) - py.to_float(second[i]) for i in range(len(first))]))
