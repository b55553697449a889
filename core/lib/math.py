"""Python's `math`, at import time and at run time."""
import _host
from kindling import libm as _libm
from kindling.intrinsics import elidable as _elidable, prim as _prim

pi = 3.141592653589793
e = 2.718281828459045

_INFINITY = float('inf')


def isnan(x):
    return x != x


def isinf(x):
    return abs(float(x)) == _INFINITY


def _is_finite(x):
    return abs(x) < _INFINITY


def fabs(x):
    return abs(float(x))


def floor(x):
    return _prim('float_floor', float(x))


def ceil(x):
    return _prim('float_ceil', float(x))


def trunc(x):
    return int(x)


def copysign(x, y):
    return _prim('float_copysign', float(x), float(y))


def sqrt(x):
    if x < 0.0:
        raise ValueError("math domain error")
    return _prim('float_sqrt', float(x))


def degrees(x):
    return x * (180.0 / pi)


def radians(x):
    return x * (pi / 180.0)


@_elidable
def _checked(function, x, y, can_overflow):
    """An infinity from finite arguments is an overflow or a pole, and a new NaN is an error."""
    result = _libm.apply(function, x, y)
    if _is_finite(result) or x != x or y != y:
        return result
    if result == result:
        if not (_is_finite(x) and _is_finite(y)):
            return result
        if can_overflow:
            raise OverflowError("math range error")
    raise ValueError("math domain error")
_checked._annspecialcase_ = 'specialize:arg(0)'


def _unary(name, can_overflow=False):
    function = _libm.FUNCTIONS.index(name)

    def compute(x):
        return _checked(function, float(x), 0.0, can_overflow)
    compute.__name__ = name
    return compute


def _binary(name):
    function = _libm.FUNCTIONS.index(name)

    def compute(x, y):
        return _checked(function, float(x), float(y), True)
    compute.__name__ = name
    return compute


sin, cos, tan, asin, acos, atan = map(_unary, 'sin cos tan asin acos atan'.split())
tanh, asinh, acosh, atanh, erf, erfc = map(_unary, 'tanh asinh acosh atanh erf erfc'.split())
_log, log10 = map(_unary, ['log', 'log10'])
sinh, cosh, exp, expm1, log1p = [
    _unary(_name, True) for _name in 'sinh cosh exp expm1 log1p'.split()]
fmod, atan2, hypot = map(_binary, 'fmod atan2 hypot'.split())
_GAMMA, _LGAMMA = map(_libm.FUNCTIONS.index, ['tgamma', 'lgamma'])


def log(x, base=None):
    if base is None:
        return _log(x)
    return _log(x) / _log(base)
log._annspecialcase_ = 'specialize:argtype(1)'


def pow(x, y):
    return _checked(_libm.POW, float(x), float(y), x != 0.0)


def ldexp(x, exponent):
    return _checked(_libm.LDEXP, float(x), float(exponent), True)


def gamma(x):
    return _checked(_GAMMA, float(x), 0.0, x != 0.0)


def lgamma(x):
    return _checked(_LGAMMA, float(x), 0.0, x > 0.0)


def modf(x):
    whole = _prim('float_trunc', float(x))
    return copysign(0.0 if isinf(x) else x - whole, x), whole


def frexp(x):
    value = float(x)
    if value == 0.0 or not _is_finite(value):
        return value, 0
    scale = 0
    if abs(value) < 2.2250738585072014e-308:
        scale = 64
        value *= 18446744073709551616.0
    bits = _prim('float_to_bits', value)
    mantissa = _prim('bits_to_float', bits & ~(0x7ff << 52) | 1022 << 52)
    return mantissa, (bits >> 52 & 0x7ff) - 1022 - scale


def factorial(n):
    if n < 0:
        raise ValueError("factorial() not defined for negative values")
    result = 1
    for factor in range(2, n + 1):
        result *= factor
    return result


# At import time, the functions above are left with errors and with results that are not finite.
for _name in '''fabs floor ceil copysign sqrt sin cos tan asin acos atan sinh cosh tanh asinh acosh
        atanh exp expm1 log log10 log1p erf erfc lgamma pow fmod atan2 hypot'''.split():
    _host.shortcut(globals()[_name], getattr(_host, _name))
