"""Division by halves, which costs a few multiplications where long division is quadratic."""
from rpython.rlib.rbigint import ONERBIGINT, _divrem, magnitudes, normalized
from rpython.rlib.rbigint.loops import SHIFT


def divide(a, b):
    """The quotient and the remainder of two positive numbers."""
    length = a.size - b.size
    if b.size > length + 2:
        # The divisor's leading digits give the quotient, or one more.
        dropped = (b.size - length - 2) * SHIFT
        quotient = _divrem(a.rshift(dropped), b.rshift(dropped))[0]
        rest = a.sub(quotient.mul(b))
        if rest.sign < 0:
            return quotient.sub(ONERBIGINT), rest.add(b)
        return quotient, rest
    half = length >> 1
    lower_digits = normalized(magnitudes.copied(a._digits, half, half), 1)
    high, rest = _divrem(a.rshift(half * SHIFT), b)
    low, rest = _divrem(rest.lshift(half * SHIFT).add(lower_digits), b)
    return high.lshift(half * SHIFT).add(low), rest
