"""`math`: the functions on floats. `integers` and `sums` have the rest."""
import math

from kindling import libm
from kindling.intrinsics import prim
from kindling.python3 import py
from kindling.python3.numbers.floats import INFINITY, NAN, Float, is_finite, truncated
from kindling.python3.numbers.integers import Int, Integer, Long

MODULE = py.builtin_module('math')
MODULE.constant('pi', lambda: Float(math.pi))
MODULE.constant('e', lambda: Float(math.e))
MODULE.constant('tau', lambda: Float(2.0 * math.pi))
MODULE.constant('inf', lambda: Float(INFINITY))
MODULE.constant('nan', lambda: Float(NAN))
MODULE.methods_in('kindling.python3.modules.math.integers', 'gcd lcm isqrt factorial comb perm')
MODULE.methods_in('kindling.python3.modules.math.sums', 'fsum prod hypot dist')

_LOG, _NEXTAFTER = map(libm.FUNCTIONS.index, ['log', 'nextafter'])
# No float that is not zero stays finite and not zero when scaled by a larger power of two.
_LARGEST_SCALE = 2200


def _domain_error():
    return py.error('ValueError', "math domain error")


def _checked(result, x, y, is_pole):
    """An infinity from finite arguments is an overflow or a pole, and a new NaN is an error."""
    if is_finite(result) or x != x or y != y:
        return result
    if result == result and not (is_finite(x) and is_finite(y)):
        return result
    if result == result and not is_pole:
        raise py.error('OverflowError', "math range error")
    raise _domain_error()


def _define_unary(name, is_pole=lambda x: False, c_name=None):
    index = libm.FUNCTIONS.index(c_name or name)

    @MODULE.function(name=name)
    def function(x):
        value = py.to_float(x)
        return Float(_checked(libm.apply(index, value, 0.0), value, 0.0, is_pole(value)))


def _define_binary(name, is_pole=lambda x: False):
    index = libm.FUNCTIONS.index(name)

    @MODULE.function(name=name)
    def function(x, y):
        left, right = py.to_float(x), py.to_float(y)
        return Float(_checked(libm.apply(index, left, right), left, right, is_pole(left)))


def _is_gamma_pole(x):
    return x <= 0.0 and x == math.floor(x)


map(_define_unary, '''sin cos tan asin acos atan sinh cosh tanh asinh acosh exp exp2 expm1 cbrt erf
    erfc'''.split())
_define_unary('atanh', lambda x: True)
_define_unary('log1p', lambda x: True)
_define_unary('gamma', _is_gamma_pole, 'tgamma')
_define_unary('lgamma', _is_gamma_pole)
map(_define_binary, ['fmod', 'atan2'])
_define_binary('pow', lambda x: x == 0.0)

MODULE.function(name='fabs')(lambda x: Float(abs(py.to_float(x))))
MODULE.function(name='degrees')(lambda x: Float(math.degrees(py.to_float(x))))
MODULE.function(name='radians')(lambda x: Float(math.radians(py.to_float(x))))
MODULE.function(name='copysign')(lambda x, y: Float(math.copysign(py.to_float(x), py.to_float(y))))
MODULE.function(name='isfinite')(lambda x: py.new_bool(is_finite(py.to_float(x))))
MODULE.function(name='isinf')(lambda x: py.new_bool(math.isinf(py.to_float(x))))
MODULE.function(name='isnan')(lambda x: py.new_bool(math.isnan(py.to_float(x))))


@MODULE.function
def sqrt(x):
    value = py.to_float(x)
    if value < 0.0:
        raise _domain_error()
    return Float(prim('float_sqrt', value))


def _logarithm(index, x):
    # An integer that is too large for a float is scaled down.
    if isinstance(x, Long) and x.sign() > 0 and x.value.bit_length() >= 1024:
        scale = x.value.bit_length()
        fraction = x.value.truediv(Int(1).bigint().lshift(scale))
        return libm.apply(index, fraction, 0.0) + libm.apply(index, 2.0, 0.0) * scale
    value = 0.0 if isinstance(x, Integer) and x.sign() < 0 else py.to_float(x)
    if value <= 0.0:
        raise _domain_error()
    return libm.apply(index, value, 0.0)
_logarithm._annspecialcase_ = 'specialize:arg(0)'


def _define_logarithm(name):
    index = libm.FUNCTIONS.index(name)
    MODULE.function(name=name)(lambda x: Float(_logarithm(index, x)))


map(_define_logarithm, ['log2', 'log10'])


@MODULE.function
def log(x, base=None):
    natural = Float(_logarithm(_LOG, x))
    return natural if base is None else natural.truediv(Float(_logarithm(_LOG, base)))


def _define_rounding(name, rounded):
    special_name = u'__%s__' % name

    @MODULE.function(name=name)
    def function(x):
        if isinstance(x, Integer) and not x.is_customizable:
            return x.pos()
        if type(x) is not Float:
            method = py.find_special(x, special_name)
            if method is not None:
                return py.call(method)
            if name == 'trunc':
                raise py.error('TypeError', "type %T doesn't define __trunc__ method", x)
        return truncated(rounded(py.to_float(x)))


_define_rounding('floor', math.floor)
_define_rounding('ceil', math.ceil)
_define_rounding('trunc', lambda value: value)


@MODULE.function
def modf(x):
    fraction, whole = math.modf(py.to_float(x))
    return py.Tuple([Float(fraction), Float(whole)])


@MODULE.function
def frexp(x):
    fraction, exponent = math.frexp(py.to_float(x))
    return py.Tuple([Float(fraction), Int(exponent)])


@MODULE.function
def ldexp(x, i):
    value = py.to_float(x)
    if not isinstance(i, Integer):
        raise py.error('TypeError', "Expected an int as second argument to ldexp.")
    scale = float(max(min(py.to_clamped_index(i), _LARGEST_SCALE), -_LARGEST_SCALE))
    return Float(_checked(libm.apply(libm.LDEXP, value, scale), value, scale, False))


@MODULE.function
def nextafter(x, y):
    return Float(libm.apply(_NEXTAFTER, py.to_float(x), py.to_float(y)))


@MODULE.function
def ulp(x):
    value = abs(py.to_float(x))
    if not is_finite(value):
        return Float(value)
    above = libm.apply(_NEXTAFTER, value, INFINITY)
    return Float(above - value if is_finite(above) else value - libm.apply(_NEXTAFTER, value, 0.0))


@MODULE.function
def remainder(x, y):
    value, divisor = py.to_float(x), abs(py.to_float(y))
    below = _checked(libm.apply(libm.FMOD, abs(value), divisor), value, divisor, False)
    above = divisor - below
    # A tie goes to the even multiple, and the one below is odd if twice the divisor leaves more.
    is_tie_upward = below == above and libm.apply(libm.FMOD, abs(value), 2.0 * divisor) > below
    return Float(math.copysign(1.0, value) * (-above if below > above or is_tie_upward else below))


@MODULE.function('a, b, *, rel_tol=, abs_tol=')
def isclose(a, b, rel_tol, abs_tol):
    x, y = py.to_float(a), py.to_float(b)
    relative = 1e-09 if rel_tol is None else py.to_float(rel_tol)
    absolute = 0.0 if abs_tol is None else py.to_float(abs_tol)
    if relative < 0.0 or absolute < 0.0:
        raise py.error('ValueError', "tolerances must be non-negative")
    if x == y or not is_finite(x) or not is_finite(y):
        return py.new_bool(x == y)
    gap = abs(x - y)
    return py.new_bool(gap <= relative * max(abs(x), abs(y)) or gap <= absolute)
