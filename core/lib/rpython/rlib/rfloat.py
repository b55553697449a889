"""Floats: their limits, their text and their rounding."""
from math import (
    acosh, asinh, atanh, copysign, erf, erfc, expm1, gamma, isinf, isnan, lgamma, log1p)

from kindling import libm
from kindling.floats import (
    ADD_DOT_0 as DTSF_ADD_DOT_0, ALTERNATE as DTSF_ALT, CUT_EXPONENT_ZERO as DTSF_CUT_EXP_0,
    SIGN as DTSF_SIGN, format_float)
from kindling.intrinsics import inline

INFINITY = float('inf')
NAN = float('nan')

DBL_MAX = 1.7976931348623157e308
DBL_MIN = 2.2250738585072014e-308
DBL_EPSILON = 2.220446049250313e-16
DBL_DIG, DBL_MANT_DIG, FLT_RADIX = 15, 53, 2
DBL_MAX_EXP, DBL_MIN_EXP = 1024, -1021
DBL_MAX_10_EXP, DBL_MIN_10_EXP = 308, -307

DTSF_STR_PRECISION = 12
DIST_FINITE, DIST_NAN, DIST_INFINITY = 1, 2, 3

_LOG2, _EXP2, _CBRT, _NEXTAFTER = map(libm.FUNCTIONS.index, ['log2', 'exp2', 'cbrt', 'nextafter'])


def isfinite(x):
    return abs(x) < INFINITY


@inline
def formatd(x, code, precision, flags=0):
    """`code` is one of 'efgEFG', or 'r' for the shortest text that reads back as `x`."""
    return format_float(x, code[0], precision, flags & ~DTSF_SIGN if x != x else flags)


def double_to_string(value, tp, precision, flags):
    kind = DIST_FINITE if isfinite(value) else DIST_NAN if isnan(value) else DIST_INFINITY
    return formatd(value, tp, precision, flags), kind


def rstring_to_float(s):
    return float(s)


def string_to_float(s):
    from rpython.rlib.rstring import ParseStringError
    try:
        return float(s)
    except ValueError:
        raise ParseStringError("invalid literal for float()")


def round_double(value, ndigits, half_even=False):
    from kindling.arithmetic import round_float
    result = round_float(value, ndigits, half_even)
    if isinf(result) and not isinf(value):
        raise OverflowError
    return result


def round_away(x):
    return round_double(x, 0)


def round_half_even(x):
    return round_double(x, 0, True)


def log2(x):
    if x <= 0.0:
        raise ValueError("math domain error")
    return libm.apply(_LOG2, x, 0.0)


def exp2(x):
    result = libm.apply(_EXP2, float(x), 0.0)
    if isinf(result) and not isinf(x):
        raise OverflowError("math range error")
    return result


def cbrt(x):
    return libm.apply(_CBRT, float(x), 0.0)


def nextafter(x, y):
    return libm.apply(_NEXTAFTER, float(x), float(y))


def float_as_rbigint_ratio(value):
    from math import frexp, ldexp
    from rpython.rlib.rbigint import rbigint
    if not isfinite(value):
        raise ValueError() if isnan(value) else OverflowError()
    mantissa, exponent = frexp(value)
    numerator, exponent = int(ldexp(mantissa, DBL_MANT_DIG)), exponent - DBL_MANT_DIG
    while exponent < 0 and numerator & 1 == 0:
        numerator, exponent = numerator >> 1, exponent + 1
    return (rbigint.fromint(numerator).lshift(max(exponent, 0)),
            rbigint.fromint(1).lshift(max(-exponent, 0)))
