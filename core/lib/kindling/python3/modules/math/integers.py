"""The functions of `math` on integers."""
from kindling.intrinsics import prim
from kindling.python3 import py
from kindling.python3.modules.math import MODULE
from kindling.python3.numbers.integers import EXACT_IN_FLOAT, Int, new_long, order
from kindling.python3.text.sequences import LARGEST, is_given
from rpython.rlib.rbigint import gcd_binary


def _magnitude(number):
    return py.index(py.index(number).abs())


def _gcd(a, b):
    if isinstance(a, Int) and isinstance(b, Int):
        return Int(gcd_binary(a.value, b.value))
    return new_long(a.bigint().gcd(b.bigint()))


@MODULE.function('*integers')
def gcd(integers):
    result = Int(0)
    for number in integers.items:
        result = _gcd(result, _magnitude(number))
    return result


@MODULE.function('*integers')
def lcm(integers):
    result = Int(1)
    for number in integers.items:
        factor = _magnitude(number)
        if result.truth():
            result = py.index(result.floordiv(_gcd(result, factor)).mul(factor))
    return result


@MODULE.function
def isqrt(n):
    number = py.index(n)
    if number.sign() < 0:
        raise py.error('ValueError', "isqrt() argument must be nonnegative")
    if isinstance(number, Int) and number.value < EXACT_IN_FLOAT >> 1:
        return Int(int(prim('float_sqrt', float(number.value))))
    return new_long(number.bigint().isqrt())


def _falling_product(top, count):
    """`top * (top - 1) * ...`, with so many factors. Halves keep the products balanced."""
    if count <= 1:
        return top.pos() if count else Int(1)
    half = count >> 1
    return _falling_product(top, half).mul(_falling_product(top.sub(Int(half)), count - half))


def _count(number, what):
    if not isinstance(number, Int):
        raise py.error('OverflowError', "%s exceed %d", what, LARGEST)
    return number.value


@MODULE.function
def factorial(n):
    number = py.index(n)
    if number.sign() < 0:
        raise py.error('ValueError', "factorial() not defined for negative values")
    return _falling_product(number, _count(number, "factorial() argument should not"))


def _choice(n, k):
    total, chosen = py.index(n), py.index(k)
    if total.sign() < 0 or chosen.sign() < 0:
        raise py.error('ValueError', "%s must be a non-negative integer",
                       "n" if total.sign() < 0 else "k")
    return total, chosen


@MODULE.function
def perm(n, k=None):
    if not is_given(k):
        return factorial(n)
    total, chosen = _choice(n, k)
    if order(chosen, total) > 0:
        return Int(0)
    return _falling_product(total, _count(chosen, "k must not"))


@MODULE.function
def comb(n, k):
    total, chosen = _choice(n, k)
    others = py.index(total.sub(chosen))
    if others.sign() < 0:
        return Int(0)
    count = _count(others if order(others, chosen) < 0 else chosen, "min(n - k, k) must not")
    return _falling_product(total, count).floordiv(_falling_product(Int(count), count))
