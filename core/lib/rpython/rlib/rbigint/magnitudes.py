"""Products, quotients and bitwise operations, as lists of digits that may have leading zeros."""
from kindling.intrinsics import copy_items, prim, we_are_translated
from rpython.rlib.rbigint import loops
from rpython.rlib.rbigint.loops import MASK, SHIFT, get_digit, put_digit

KARATSUBA_CUTOFF = 24
KARATSUBA_SQUARE_CUTOFF = 48
LEAST_SQUARE = 16
# Up to this length, a loop is quicker than the engine's block copy.
_SHORT = 8


def copied(a, n, length):
    z = [0] * length
    if we_are_translated() and n > _SHORT:
        copy_items(a, z, 0, 0, n)
    else:
        loops.propagate(z, 0, a, 0, n, 0)
    return z


def multiply(a, ai, an, b, bi, bn):
    z = [0] * (an + bn)
    multiply_into(z, 0, a, ai, an, b, bi, bn)
    return z


def multiply_into(z, zi, a, ai, an, b, bi, bn):
    """`z = a * b`, where `z` starts as zeros."""
    if an < bn:
        a, ai, an, b, bi, bn = b, bi, bn, a, ai, an
    is_square = a is b and ai == bi and an == bn
    if is_square and LEAST_SQUARE <= an < KARATSUBA_SQUARE_CUTOFF:
        _square_into(z, zi, a, ai, an)
    elif bn < KARATSUBA_CUTOFF:
        loops.long_product(z, zi, a, ai, an, b, bi, bn)
    elif bn <= (an + 1) >> 1:
        multiply_into(z, zi, a, ai, bn, b, bi, bn)
        for start in range(bn, an, bn):
            part = multiply(a, ai + start, min(bn, an - start), b, bi, bn)
            loops.add(z, zi + start, part, 0, len(part), z, zi + start, bn)
    else:
        _karatsuba(z, zi, a, ai, an, b, bi, bn, is_square)


def _square_into(z, zi, a, ai, n):
    """Takes each product of two different digits once, and doubles their sum."""
    squares = [0] * (2 * n)
    for i in range(n):
        digit = a[ai + i]
        squares[2 * i + 1] = loops.scale(squares, 2 * i, a, ai + i, 1, digit, 0)
        z[zi + n + i] = loops.add_multiple(z, zi + 2 * i + 1, a, ai + i + 1, n - i - 1, digit)
    loops.shift_left(z, zi, z, zi, 2 * n, 1)
    loops.add(z, zi, z, zi, 2 * n, squares, 0, 2 * n)


def _sum_of_halves(a, ai, n, half):
    z = [0] * (half + 1)
    z[half] = loops.add(z, 0, a, ai, half, a, ai + half, n - half)
    return z


def _karatsuba(z, zi, a, ai, an, b, bi, bn, is_square):
    half, total = (an + 1) >> 1, an + bn
    multiply_into(z, zi, a, ai, half, b, bi, half)
    multiply_into(z, zi + 2 * half, a, ai + half, an - half, b, bi + half, bn - half)
    a_sum = _sum_of_halves(a, ai, an, half)
    b_sum = a_sum if is_square else _sum_of_halves(b, bi, bn, half)
    middle = multiply(a_sum, 0, half + a_sum[half], b_sum, 0, half + b_sum[half])
    n = len(middle)
    loops.subtract(middle, 0, middle, 0, n, z, zi, 2 * half)
    loops.subtract(middle, 0, middle, 0, n, z, zi + 2 * half, total - 2 * half)
    loops.add(z, zi + half, z, zi + half, total - half, middle, 0, loops.significant(middle, n))


def _shifted_digit(a, index, bits):
    below = a[index - 1] >> SHIFT - bits if index > 0 else 0
    return (a[index] << bits | below) & MASK
_shifted_digit._always_inline_ = True


def divide(a, an, b, bn):
    """Knuth's long division, for `an >= bn`: the quotient and the remainder.

    Only the digits that go into a guess are normalized, which saves three passes over the rest."""
    quotient = [0] * (an - bn + 1)
    if bn == 1:
        return quotient, [int(loops.divide_by_digit(quotient, a, an, b[0]))]
    rest = copied(a, an, an + 1)
    bits = prim('int_clz', b[bn - 1]) - (64 - SHIFT)
    first, second = _shifted_digit(b, bn - 1, bits), _shifted_digit(b, bn - 2, bits)
    reciprocal = loops.reciprocal_of(first)
    for at in range(an - bn, -1, -1):
        top = at + bn
        high, low = _shifted_digit(rest, top, bits), _shifted_digit(rest, top - 1, bits)
        guess = loops.guess_digit(high, low, first, second, reciprocal)
        if guess != 0:
            above = rest[top] - loops.subtract_multiple(rest, at, b, bn, guess)
            while above < 0:
                guess -= 1
                above += loops.add(rest, at, rest, at, bn, b, 0, bn)
            rest[top] = 0
            quotient[at] = int(guess)
    return quotient, rest


def bitwise_of_magnitudes(a, op, b):
    """The digits, for two numbers that are not negative."""
    if a.size < b.size:
        a, b = b, a
    z = [0] * (b.size if op == '&' else a.size)
    for i in range(b.size):
        x, y = get_digit(a._digits, i), get_digit(b._digits, i)
        put_digit(z, i, x & y if op == '&' else x | y if op == '|' else x ^ y)
    if op != '&':
        loops.propagate(z, b.size, a._digits, b.size, a.size - b.size, 0)
    return z
bitwise_of_magnitudes._annspecialcase_ = 'specialize:arg(1)'


def bitwise(a, op, b):
    """The digits and the sign. A negative number goes to two's complement as `~x + 1`."""
    n = max(a.size, b.size) + 1
    if op == '&':
        n = min(a.size if a.sign >= 0 else n, b.size if b.sign >= 0 else n)
    a_flip, b_flip = MASK if a.sign < 0 else 0, MASK if b.sign < 0 else 0
    z_flip = a_flip & b_flip if op == '&' else a_flip | b_flip if op == '|' else a_flip ^ b_flip
    x, y, carry = a_flip & 1, b_flip & 1, z_flip & 1
    z = [0] * n
    for i in range(n):
        x += (a._digits[i] if i < a.size else 0) ^ a_flip
        y += (b._digits[i] if i < b.size else 0) ^ b_flip
        carry += (x & y if op == '&' else x | y if op == '|' else x ^ y) & MASK ^ z_flip
        z[i] = carry & MASK
        x, y, carry = x >> SHIFT, y >> SHIFT, carry >> SHIFT
    return z, -1 if z_flip else 1
bitwise._annspecialcase_ = 'specialize:arg(1)'
