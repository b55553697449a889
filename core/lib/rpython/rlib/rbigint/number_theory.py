"""Greatest common divisors and square roots."""
from rpython.rlib.rbigint import ONERBIGINT, gcd_binary, rbigint
from rpython.rlib.rbigint.loops import SHIFT


def gcd_lehmer(a, b):
    """The greatest common divisor of two numbers that are not negative. Euclid's steps are taken on
    the leading bits for as long as those decide them, and then applied to the whole numbers at
    once."""
    if a.lt(b):
        a, b = b, a
    while b.size > 1:
        start = a.bit_length() - SHIFT
        p, q, r, s = _leading_steps(a._bits_from(start), b._bits_from(start))
        if q == 0:
            a, b = b, a.mod(b)
        else:
            a, b = a.int_mul(p).add(b.int_mul(q)), a.int_mul(r).add(b.int_mul(s))
    if b.sign == 0:
        return a
    return rbigint.fromint(gcd_binary(b.toint(), a.mod(b).toint()))


def _leading_steps(x, y):
    """The matrix, by rows, of the steps that hold whatever bits follow `x` and `y`."""
    p, q, r, s = 1, 0, 0, 1
    while y + r != 0 and y + s != 0:
        quotient = (x + p) // (y + r)
        if quotient != (x + q) // (y + s):
            break
        p, q, r, s = r, s, p - quotient * r, q - quotient * s
        x, y = y, x - quotient * y
    return p, q, r, s


def isqrt(n):
    """Newton's method from above, starting at the root of the upper half."""
    if n.sign < 0:
        raise ValueError("isqrt() argument must be nonnegative")
    if n.int_lt(4):
        return rbigint.fromint(n.sign)
    dropped = max(n.bit_length() // 4, 1)
    root = isqrt(n.rshift(2 * dropped)).add(ONERBIGINT).lshift(dropped)
    while True:
        lower = root.add(n.floordiv(root)).rshift(1)
        if lower.ge(root):
            return root
        root = lower
