"""Signed integers of any size, used for factorials, Fibonacci numbers and digits of pi."""

import sys

from rpython.rlib.objectmodel import newlist_hint, specialize

WIDTH = 9
BASE = 10 ** WIDTH


def trimmed(digits):
    while digits and digits[-1] == 0:
        digits.pop()
    return digits


def compare(a, b):
    if len(a) != len(b):
        return len(a) - len(b)
    for i in xrange(len(a) - 1, -1, -1):
        if a[i] != b[i]:
            return a[i] - b[i]
    return 0


@specialize.arg(2)
def combine(a, b, sign):
    result, carry = newlist_hint(len(a) + 1), 0
    b = b + [0] * (len(a) + 1 - len(b))
    for i, x in enumerate(a + [0]):
        total = x + sign * b[i] + carry
        carry = total // BASE
        result.append(total % BASE)
    return trimmed(result)


class Big(object):
    def __init__(self, digits, negative=False):
        self.digits = digits
        self.negative = negative and bool(digits)

    @staticmethod
    def of(n):
        digits, negative = [], n < 0
        while n:
            rest = -(n % -BASE) if negative else n % BASE
            digits.append(rest)
            n = (n + rest) / BASE if negative else n / BASE
        return Big(digits, negative)

    def neg(self):
        return Big(self.digits, not self.negative)

    def add(self, other):
        if compare(self.digits, other.digits) < 0:
            self, other = other, self
        if self.negative is other.negative:
            return Big(combine(self.digits, other.digits, +1), self.negative)
        return Big(combine(self.digits, other.digits, -1), self.negative)

    def mul(self, other):
        result = [0] * (len(self.digits) + len(other.digits))
        for i, x in enumerate(self.digits):
            carry = 0
            for y in other.digits:
                carry += result[i] + x * y
                result[i] = carry % BASE
                carry /= BASE
                i += 1
            result[i] += carry
        return Big(trimmed(result), self.negative ^ other.negative)

    def divide(self, n):
        result, rest = list(self.digits), 0
        for i in range(1, len(result) + 1):
            rest = rest * BASE + result[-i]
            result[-i], rest = rest // n, rest % n
        return Big(trimmed(result), self.negative), rest

    def power(self, n):
        if n == 0:
            return ONE
        half = self.power(n >> 1)
        return half.mul(half).mul(self if n & 1 else ONE)

    def str(self):
        parts = []
        for digit in reversed(self.digits):
            text = str(digit)
            parts.append("0" * (WIDTH - len(text)) + text)
        return "-" * self.negative + ("".join(parts).lstrip("0") or "0")


ZERO, ONE = Big.of(0), Big.of(1)
FIBONACCI = {0: ZERO, 1: ONE}


def fibonacci(n):
    try:
        return FIBONACCI[n]
    except KeyError:
        FIBONACCI[n] = result = fibonacci(n - 1).add(fibonacci(n - 2))
        return result


def arctan_of_inverse(x, unit):
    total = term = unit.divide(x)[0]
    n = 1
    while term.digits:
        term, _ = term.neg().divide(x * x)
        n += 2
        total = total.add(term.divide(n)[0])
    return total


def entry_point(argv):
    factorial = ONE
    for n in range(2, 41):
        factorial = factorial.mul(Big.of(n))
    print "40! =", factorial.str()
    print "fib(150) =", fibonacci(150).str()
    print Big.of(-3).power(77).str(), Big.of(-sys.maxint - 1).add(ONE.neg()).str(), ONE.add(ONE.neg()).str()
    unit = Big.of(10).power(65)
    pi = arctan_of_inverse(5, unit).mul(Big.of(16)).add(arctan_of_inverse(239, unit).mul(Big.of(-4))).str()
    print "%s.%s" % (pi[0], pi[1:61])
    print factorial.divide(1000003)[1], factorial.digits
    return 0
