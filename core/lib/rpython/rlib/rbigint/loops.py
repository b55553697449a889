"""The inner loops. Each goes over runs of digits, given as a list and a start, and checks nothing.

WebAssembly has no 128-bit product, so one is put together from halves of digits. With 62 bits the
partial sums need no carries of their own: that measured faster than 63 bits, and than 32.

A call costs as much as several digits, so the loops that short numbers need are inlined. The passes
don't know what raw code writes, so only a function that also stores digits itself may call it.
"""
from kindling.intrinsics import (
    address_of, get_item, inline, prim, raw_load, raw_store, set_item, we_are_translated)
from rpython.rlib.unroll import unrolling_iterable

SHIFT = 62
MASK = (1 << SHIFT) - 1
_HALF = SHIFT // 2
_HALF_MASK = (1 << _HALF) - 1
# Up to this many digits a reciprocal does not pay: for a divisor of half a digit, and of a whole one.
_FEW_BY_HALF, _FEW = 8, 3
_FOUR_DIGITS = unrolling_iterable([0, 8, 16, 24])


@inline
def get_digit(digits, index):
    return get_item(digits, index) if we_are_translated() else digits[index]


@inline
def put_digit(digits, index, value):
    """Stores the low bits of the value as a digit."""
    if we_are_translated():
        set_item(digits, index, value & MASK)
    else:
        digits[index] = int(value & MASK)


@inline
def _address(digits, index):
    from _abi import ITEMS_OFFSET
    return address_of(digits) + ITEMS_OFFSET + 8 * index


def _sum_by_fours(z, a, b, n, sign):
    """Adds or subtracts four digits in an iteration, over raw addresses: the loop's overhead and
    indexing would each cost as much as a digit."""
    carry, stop = 0, a + 8 * n
    while a < stop:
        for offset in _FOUR_DIGITS:
            carry += raw_load('i64', a + offset) + sign * raw_load('i64', b + offset)
            raw_store('i64', z + offset, carry & MASK)
            carry >>= SHIFT
        z, a, b = z + 32, a + 32, b + 32
    return carry
_sum_by_fours._annspecialcase_ = 'specialize:arg(4)'
_sum_by_fours._raw_ = True


@inline
def short_sum(z, zi, a, ai, an, b, bi, bn, sign, carry):
    """`z = a + sign * b + carry`, where `an >= bn`. Gives the carry."""
    i = 0
    while i < bn:
        carry += get_digit(a, ai + i) + sign * get_digit(b, bi + i)
        put_digit(z, zi + i, carry)
        carry >>= SHIFT
        i += 1
    return propagate(z, zi + bn, a, ai + bn, an - bn, carry)


def _sum(z, zi, a, ai, an, b, bi, bn, sign):
    carry = i = 0
    if we_are_translated():
        i = bn & -4
        carry = _sum_by_fours(_address(z, zi), _address(a, ai), _address(b, bi), i, sign)
    return short_sum(z, zi + i, a, ai + i, an - i, b, bi + i, bn - i, sign, carry)
_sum._annspecialcase_ = 'specialize:arg(8)'
_sum._always_inline_ = True


def add(z, zi, a, ai, an, b, bi, bn):
    """`z = a + b`, where `an >= bn`. Gives the carry."""
    return _sum(z, zi, a, ai, an, b, bi, bn, 1)


def subtract(z, zi, a, ai, an, b, bi, bn):
    """`z = a - b`, where `an >= bn`. Gives 0, or -1 for a borrow."""
    return _sum(z, zi, a, ai, an, b, bi, bn, -1)


@inline
def propagate(z, zi, a, ai, n, carry):
    i = 0
    while i < n:
        carry += get_digit(a, ai + i)
        put_digit(z, zi + i, carry)
        carry >>= SHIFT
        i += 1
    return carry


@inline
def _cross(a, b):
    return (a & _HALF_MASK) * (b >> _HALF) + (a >> _HALF) * (b & _HALF_MASK)


@inline
def _low(a, b, cross, addend):
    """An unsigned word with the low digit of `a * b + addend`. That may be a sum of two digits."""
    return (a & _HALF_MASK) * (b & _HALF_MASK) + ((cross & _HALF_MASK) << _HALF) + addend


@inline
def _high(a, b, cross, low):
    return (a >> _HALF) * (b >> _HALF) + (cross >> _HALF) + prim('uint_shr', low, SHIFT)


@inline
def _put_product(z, zi, a, b, addend, flip):
    """Stores the low digit of `a * b + addend`, and gives the high one."""
    cross = _cross(a, b)
    low = _low(a, b, cross, addend)
    put_digit(z, zi, low ^ flip)
    return _high(a, b, cross, low)


@inline
def high_product(a, b):
    cross = _cross(a, b)
    return _high(a, b, cross, _low(a, b, cross, 0))


@inline
def scale(z, zi, a, ai, n, factor, carry):
    """`z = a * factor + carry`. Gives the digit above."""
    i = 0
    if factor <= _HALF_MASK:
        while i < n:
            digit = get_digit(a, ai + i)
            high = (digit >> _HALF) * factor
            low = (digit & _HALF_MASK) * factor + ((high & _HALF_MASK) << _HALF) + carry
            put_digit(z, zi + i, low)
            carry = (high >> _HALF) + prim('uint_shr', low, SHIFT)
            i += 1
    while i < n:
        carry = _put_product(z, zi + i, get_digit(a, ai + i), factor, carry, 0)
        i += 1
    return carry


def add_multiple(z, zi, a, ai, n, factor):
    """`z += a * factor`. Gives the digit above."""
    carry, stop = 0, ai + n
    while ai < stop:
        carry = _put_product(z, zi, get_digit(a, ai), factor, get_digit(z, zi) + carry, 0)
        ai += 1
        zi += 1
    return carry


def long_product(z, zi, a, ai, an, b, bi, bn):
    """`z = a * b` by rows, where `z` starts as zeros."""
    i = 0
    if bn & 1:
        put_digit(z, zi + an, scale(z, zi, a, ai, an, get_digit(b, bi), 0))
        i = 1
    while i < bn:
        if we_are_translated():
            start, first, second = _address(a, ai), get_digit(b, bi + i), get_digit(b, bi + i + 1)
            _add_two_rows(_address(z, zi + i), start, start + 8 * an, first & _HALF_MASK,
                          first >> _HALF, second & _HALF_MASK, second >> _HALF)
            i += 2
        else:
            put_digit(z, zi + an + i, add_multiple(z, zi + i, a, ai, an, get_digit(b, bi + i)))
            i += 1


def _add_two_rows(z, a, stop, first_low, first_high, second_low, second_high):
    """Adds `a` times two digits to `z`, and puts the two digits above. The caller halves the
    factors, since Cranelift would move that work into the loop."""
    next_up = carry = 0
    while a < stop:
        digit = raw_load('i64', a)
        low, high = digit & _HALF_MASK, digit >> _HALF
        cross = low * first_high + high * first_low
        total = low * first_low + ((cross & _HALF_MASK) << _HALF) + raw_load('i64', z) + next_up
        raw_store('i64', z, total & MASK)
        carry += high * first_high + (cross >> _HALF) + prim('uint_shr', total, SHIFT)
        cross = low * second_high + high * second_low
        total = low * second_low + ((cross & _HALF_MASK) << _HALF) + carry
        next_up = total & MASK
        carry = high * second_high + (cross >> _HALF) + prim('uint_shr', total, SHIFT)
        z, a = z + 8, a + 8
    raw_store('i64', z, next_up)
    raw_store('i64', z + 8, carry)
_add_two_rows._raw_ = True


def subtract_multiple(z, zi, a, n, factor):
    """`z -= a * factor`, as the complement of `~z + a * factor`. Gives what to take off above."""
    carry = i = 0
    while i < n:
        addend = (get_digit(z, zi + i) ^ MASK) + carry
        carry = _put_product(z, zi + i, get_digit(a, i), factor, addend, -1)
        i += 1
    return carry


@inline
def _divide_half(rest, half, divisor, dropped):
    """Guesses from the divisor's top 32 bits, which gives the quotient or one more."""
    quotient = prim('uint_div', rest << _HALF - dropped | half >> dropped, divisor >> dropped)
    return quotient + ((rest << _HALF | half) - quotient * divisor >> 63)


@inline
def divide_pair(high, low, divisor):
    """The quotient of two digits by one, where `high < divisor`."""
    dropped = max(32 - prim('int_clz', divisor), 0)
    upper = _divide_half(high, low >> _HALF, divisor, dropped)
    rest = (high << _HALF | low >> _HALF) - upper * divisor
    return upper << _HALF | _divide_half(rest, low & _HALF_MASK, divisor, dropped)


def divide_by_digit(z, a, n, divisor):
    """`z = a // divisor`. Gives the remainder."""
    if n > (_FEW_BY_HALF if divisor <= _HALF_MASK else _FEW):
        return _divide_by_reciprocal(z, a, n, divisor)
    n -= 1
    quotient = prim('uint_div', get_digit(a, n), divisor)
    rest = get_digit(a, n) - quotient * divisor
    put_digit(z, n, quotient)
    if divisor <= _HALF_MASK and n > 0:
        # A unit of the remainder is worth `whole` divisors and `part` in the next digit.
        whole = prim('uint_div', 1 << SHIFT, divisor)
        part = (1 << SHIFT) - whole * divisor
        while n > 0:
            n -= 1
            left = rest * part + get_digit(a, n)
            quotient = prim('uint_div', left, divisor)
            put_digit(z, n, rest * whole + quotient)
            rest = left - quotient * divisor
    while n > 0:
        n -= 1
        digit = get_digit(a, n)
        quotient = divide_pair(rest, digit, divisor)
        rest = digit - quotient * divisor & MASK
        put_digit(z, n, quotient)
    return rest


@inline
def reciprocal_of(divisor):
    """The divisor has its top bit set."""
    return divide_pair(MASK - divisor, MASK, divisor)


@inline
def guess_digit(high, low, first, second, reciprocal):
    """Guesses a digit of a quotient from each side's two leading digits. `reciprocal` is that of
    `first`. The guess is seldom too large, and never too small."""
    if high >= first:
        return MASK
    cross = _cross(high, reciprocal)
    fraction = _low(high, reciprocal, cross, low)
    guess = _high(high, reciprocal, cross, fraction) + high + 1
    rest = low - guess * first & MASK
    too_much = (fraction & MASK) - rest >> 63
    guess, rest = guess + too_much & MASK, rest + (first & too_much) & MASK
    if rest >= first:
        guess, rest = guess + 1, rest - first
    return guess - (high_product(guess, second) > rest)


def _divide_by_reciprocal(z, a, n, divisor):
    """Moeller and Granlund's method. The divisor and the remainder stay shifted to the top."""
    bits = prim('int_clz', divisor) - (64 - SHIFT)
    divisor <<= bits
    reciprocal, rest = reciprocal_of(divisor), 0
    while n > 0:
        n -= 1
        digit = get_digit(a, n)
        high, low = rest | digit >> SHIFT - bits, digit << bits & MASK
        cross = _cross(high, reciprocal)
        fraction = _low(high, reciprocal, cross, low)
        quotient = _high(high, reciprocal, cross, fraction) + high + 1
        rest = low - quotient * divisor & MASK
        too_much = (fraction & MASK) - rest >> 63
        quotient, rest = quotient + too_much, rest + (divisor & too_much) & MASK
        if rest >= divisor:
            quotient, rest = quotient + 1, rest - divisor
        put_digit(z, n, quotient)
    return rest >> bits


@inline
def shift_left(z, zi, a, ai, n, bits):
    """Shifts by less than a digit's bits. Gives the digit above."""
    carry = i = 0
    while i < n:
        digit = get_digit(a, ai + i)
        put_digit(z, zi + i, digit << bits | carry)
        carry = digit >> SHIFT - bits
        i += 1
    return carry


@inline
def shift_right(z, a, ai, n, bits):
    above = 0
    while n > 0:
        n -= 1
        digit = get_digit(a, ai + n)
        put_digit(z, n, digit >> bits | above << SHIFT - bits)
        above = digit


@inline
def compare(a, an, b, bn):
    """Negative, zero or positive. Neither has leading zeros."""
    if an != bn:
        return an - bn
    i = an - 1
    while i > 0 and get_digit(a, i) == get_digit(b, i):
        i -= 1
    return get_digit(a, i) - get_digit(b, i)


@inline
def significant(a, n):
    """How many digits are left without leading zeros: one at least."""
    while n > 1 and get_digit(a, n - 1) == 0:
        n -= 1
    return n
