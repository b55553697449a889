"""Arithmetic on *triples*: whether a number is negative, its digits as an int, and its exponent.

The exponent is `INFINITE` or `NOT_A_NUMBER` for those, and no operand here is a NaN.
"""

from __future__ import annotations

from math import isqrt

from _model import unsupported

from ._contexts import (
    ROUND_FLOOR,
    ROUND_HALF_EVEN,
    DivisionByZero,
    DivisionImpossible,
    DivisionUndefined,
    InvalidOperation,
    Overflow,
    _drop_digits,
    _signal,
    getcontext,
    localcontext,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

INFINITE = "F"
NOT_A_NUMBER = "n"
_LARGEST_EXPONENT = 999999


def length(digits: int) -> int:
    """The number of digits. `str` would refuse a long int."""
    count = max(digits.bit_length() * 30102 // 100000, 1)
    while digits >= 10**count:
        count += 1
    return count


def rescaled(number: Any, wanted: int, rounding: str) -> Any:
    sign, digits, exponent = number
    if exponent >= wanted:
        return sign, digits * 10 ** (exponent - wanted), wanted
    count = min(wanted - exponent, length(digits) + 1)
    return sign, _drop_digits(sign, digits, count, rounding), wanted


def shortened(number: Any, precision: int) -> Any:
    # The second pass drops the zero that a carry leaves over.
    while length(number[1]) > precision:
        wanted = number[2] + length(number[1]) - precision
        number = rescaled(number, wanted, getcontext().rounding)
    return number


def fitted(number: Any) -> Any:
    if isinstance(number[2], str):
        return number
    number = shortened(number, getcontext().prec)
    magnitude = number[2] + length(number[1]) - 1
    if magnitude > _LARGEST_EXPONENT and number[1]:
        raise _signal(Overflow)
    if abs(magnitude) > _LARGEST_EXPONENT:
        unsupported("a Decimal this near the limits of its exponent")
    return number


def trimmed(number: Any, ideal: int) -> Any:
    """Drops final zeros until the exponent is `ideal`."""
    sign, digits, exponent = number
    while exponent < ideal and digits % 10 == 0:
        digits, exponent = digits // 10, exponent + 1
    return sign, digits, exponent


def aligned(a: Any, b: Any) -> tuple[int, int, int]:
    exponent = min(a[2], b[2])
    return a[1] * 10 ** (a[2] - exponent), b[1] * 10 ** (b[2] - exponent), exponent


def add(a: Any, b: Any) -> Any:
    if INFINITE in (a[2], b[2]):
        if a[2] == b[2] and a[0] != b[0]:
            raise _signal(InvalidOperation)
        return a if a[2] == INFINITE else b
    left, right, exponent = aligned(a, b)
    total = (-left if a[0] else left) + (-right if b[0] else right)
    zero_sign = a[0] if a[0] == b[0] else getcontext().rounding == ROUND_FLOOR
    return total < 0 if total else zero_sign, abs(total), exponent


def subtract(a: Any, b: Any) -> Any:
    return add(a, (not b[0], b[1], b[2]))


def _is_zero(number: Any) -> bool:
    return number[1] == 0 and number[2] != INFINITE


def multiply(a: Any, b: Any) -> Any:
    if INFINITE not in (a[2], b[2]):
        return a[0] != b[0], a[1] * b[1], a[2] + b[2]
    if _is_zero(a) or _is_zero(b):
        raise _signal(InvalidOperation)
    return a[0] != b[0], 0, INFINITE


def _check_division(a: Any, b: Any) -> None:
    if a[2] == b[2] == INFINITE:
        raise _signal(InvalidOperation)
    if _is_zero(b) and a[2] != INFINITE:
        raise _signal(DivisionByZero if a[1] else DivisionUndefined)


def _with_sticky_digit(sign: bool, digits: int, exponent: int, is_exact: bool, ideal: int) -> Any:
    """A truncated result. A last digit of 1 stands for what was cut, so that it rounds rightly."""
    return (
        trimmed((sign, digits, exponent), ideal)
        if is_exact
        else (sign, digits * 10 + 1, exponent - 1)
    )


def divide(a: Any, b: Any) -> Any:
    _check_division(a, b)
    sign = a[0] != b[0]
    if a[2] == INFINITE:
        return sign, 0, INFINITE
    if b[2] == INFINITE:
        unsupported("dividing a Decimal by infinity")
    shift = getcontext().prec + length(b[1]) + 1
    digits, rest = divmod(a[1] * 10**shift, b[1])
    return _with_sticky_digit(sign, digits, a[2] - b[2] - shift, not rest, a[2] - b[2])


def _whole_division(a: Any, b: Any) -> tuple[Any, Any]:
    if b[2] == INFINITE:
        return (a[0] != b[0], 0, 0), a
    left, right, exponent = aligned(a, b)
    if length(left // right) > getcontext().prec:
        raise _signal(DivisionImpossible)
    return (a[0] != b[0], left // right, 0), (a[0], left % right, exponent)


def quotient(a: Any, b: Any) -> Any:
    _check_division(a, b)
    return (a[0] != b[0], 0, INFINITE) if a[2] == INFINITE else _whole_division(a, b)[0]


def remainder(a: Any, b: Any) -> Any:
    if a[2] == INFINITE or _is_zero(b):
        raise _signal(DivisionUndefined if _is_zero(a) else InvalidOperation)
    return _whole_division(a, b)[1]


def power(a: Any, b: Any) -> Any:
    if INFINITE in (a[2], b[2]) or trimmed(b, 0)[2] < 0:
        unsupported("a Decimal power that is not whole and finite")
    times = rescaled(b, 0, ROUND_FLOOR)[1]
    sign = a[0] and times % 2 == 1
    if not a[1]:
        if not times:
            raise _signal(InvalidOperation)
        return sign, 0, INFINITE if b[0] else 0
    # CPython rounds each product with so many guard digits, which can show in the last one kept.
    precision = getcontext().prec + length(times) + 2 + b[0]
    with localcontext(prec=precision, rounding=ROUND_HALF_EVEN):
        base = fitted(divide((False, 1, 0), a)) if b[0] else a
        result = base if times else (False, 1, 0)
        for bit in bin(times)[3:]:
            result = fitted(multiply(result, result))
            result = fitted(multiply(result, base)) if bit == "1" else result
    return result


def square_root(a: Any) -> Any:
    if a[0] and not _is_zero(a):
        raise _signal(InvalidOperation)
    if a[2] == INFINITE:
        return a
    precision = getcontext().prec
    exponent = a[2] // 2 - precision - 1
    scaled = a[1] * 10 ** (a[2] - 2 * exponent)
    root = isqrt(scaled)
    number = _with_sticky_digit(a[0], root, exponent, root * root == scaled, a[2] // 2)
    # A root is rounded to even, whatever the context says.
    return rescaled(number, number[2] + max(length(number[1]) - precision, 0), ROUND_HALF_EVEN)
