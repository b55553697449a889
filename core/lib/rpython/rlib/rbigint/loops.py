"""The inner loops. Each goes over runs of digits, given as a list and a start, and checks nothing.

WebAssembly has no 128-bit product, so one is put together from halves of digits. With 62 bits the
partial sums need no carries of their own: that measured faster than 63 bits, and than 32.

Raw code may not allocate, so nothing here gives a tuple.
"""
from kindling.intrinsics import (
    address_of, get_item, inline, prim, raw_load, raw_store, set_item, we_are_translated)
from rpython.rlib.unroll import unrolling_iterable

_raw_ = True

SHIFT = 62
MASK = (1 << SHIFT) - 1
_HALF = SHIFT // 2
_HALF_MASK = (1 << _HALF) - 1
# Below this many digits, computing a reciprocal does not pay.
_FEW = 3
_FOUR_DIGITS = unrolling_iterable([0, 8, 16, 24])


@inline
def _get(digits, index):
    return get_item(digits, index) if we_are_translated() else digits[index]


@inline
def _put(digits, index, value):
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
_sum_by_fours._always_inline_ = True


def _sum(z, zi, a, ai, an, b, bi, bn, sign):
    carry = i = 0
    if we_are_translated() and bn >= 4:
        i = bn & -4
        carry = _sum_by_fours(_address(z, zi), _address(a, ai), _address(b, bi), i, sign)
    while i < bn:
        carry += _get(a, ai + i) + sign * _get(b, bi + i)
        _put(z, zi + i, carry)
        carry >>= SHIFT
        i += 1
    return propagate(z, zi + bn, a, ai + bn, an - bn, carry)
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
        carry += _get(a, ai + i)
        _put(z, zi + i, carry)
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
    _put(z, zi, low ^ flip)
    return _high(a, b, cross, low)


def high_product(a, b):
    cross = _cross(a, b)
    return _high(a, b, cross, _low(a, b, cross, 0))


def scale(z, zi, a, ai, n, factor, carry):
    """`z = a * factor + carry`. Gives the digit above."""
    i = 0
    if factor <= _HALF_MASK:
        while i < n:
            digit = _get(a, ai + i)
            high = (digit >> _HALF) * factor
            low = (digit & _HALF_MASK) * factor + ((high & _HALF_MASK) << _HALF) + carry
            _put(z, zi + i, low)
            carry = (high >> _HALF) + prim('uint_shr', low, SHIFT)
            i += 1
    while i < n:
        carry = _put_product(z, zi + i, _get(a, ai + i), factor, carry, 0)
        i += 1
    return carry


def add_multiple(z, zi, a, ai, n, factor):
    """`z += a * factor`. Gives the digit above."""
    carry, stop = 0, ai + n
    while ai < stop:
        carry = _put_product(z, zi, _get(a, ai), factor, _get(z, zi) + carry, 0)
        ai += 1
        zi += 1
    return carry


def add_two_multiples(z, zi, a, ai, n, first, second):
    """`z += a * (first + (second << SHIFT))`, and puts the two digits above. It reads and writes
    half as much as two calls of `add_multiple`."""
    next_up, carry, stop = 0, 0, ai + n
    while ai < stop:
        digit = _get(a, ai)
        high = _put_product(z, zi, digit, first, _get(z, zi) + next_up, 0)
        cross = _cross(digit, second)
        low = _low(digit, second, cross, high + carry)
        next_up, carry = low & MASK, _high(digit, second, cross, low)
        ai += 1
        zi += 1
    _put(z, zi, next_up)
    _put(z, zi + 1, carry)


def subtract_multiple(z, zi, a, n, factor):
    """`z -= a * factor`, as the complement of `~z + a * factor`. Gives what to take off above."""
    carry = i = 0
    while i < n:
        carry = _put_product(z, zi + i, _get(a, i), factor, (_get(z, zi + i) ^ MASK) + carry, -1)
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
    if n > _FEW:
        return _divide_by_reciprocal(z, a, n, divisor)
    rest = 0
    while n > 0:
        n -= 1
        digit = _get(a, n)
        quotient = divide_pair(rest, digit, divisor)
        rest = digit - quotient * divisor & MASK
        _put(z, n, quotient)
    return rest


def _divide_by_reciprocal(z, a, n, divisor):
    """Moeller and Granlund's method. The divisor and the remainder stay shifted to the top."""
    bits = prim('int_clz', divisor) - (64 - SHIFT)
    divisor <<= bits
    reciprocal, rest = divide_pair(MASK - divisor, MASK, divisor), 0
    while n > 0:
        n -= 1
        digit = _get(a, n)
        high, low = rest | digit >> SHIFT - bits, digit << bits & MASK
        cross = _cross(high, reciprocal)
        fraction = _low(high, reciprocal, cross, low)
        quotient = _high(high, reciprocal, cross, fraction) + high + 1
        rest = low - quotient * divisor & MASK
        too_much = (fraction & MASK) - rest >> 63
        quotient, rest = quotient + too_much, rest + (divisor & too_much) & MASK
        if rest >= divisor:
            quotient, rest = quotient + 1, rest - divisor
        _put(z, n, quotient)
    return rest >> bits


def shift_left(z, zi, a, ai, n, bits):
    """Shifts by less than a digit's bits. Gives the digit above."""
    carry = i = 0
    while i < n:
        digit = _get(a, ai + i)
        _put(z, zi + i, digit << bits | carry)
        carry = digit >> SHIFT - bits
        i += 1
    return carry


def shift_right(z, a, ai, n, bits):
    above = 0
    while n > 0:
        n -= 1
        digit = _get(a, ai + n)
        _put(z, n, digit >> bits | above << SHIFT - bits)
        above = digit


def compare(a, an, b, bn):
    """Negative, zero or positive. Neither has leading zeros."""
    if an != bn:
        return an - bn
    i = an - 1
    while i > 0 and _get(a, i) == _get(b, i):
        i -= 1
    return _get(a, i) - _get(b, i)


def significant(a, n):
    """How many digits are left without leading zeros: one at least."""
    while n > 1 and _get(a, n - 1) == 0:
        n -= 1
    return n
