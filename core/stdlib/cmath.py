"""Functions of complex numbers, by Kahan's formulas. Extremes of size are not supported."""

from __future__ import annotations

import math

from _model import unsupported

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

pi = math.pi
e = math.e
tau = math.tau
inf = math.inf
nan = math.nan
infj = complex(0, math.inf)
nanj = complex(0, math.nan)


def _complex(z: Any) -> complex:
    if not any([hasattr(type(z), it) for it in ("__complex__", "__float__", "__index__")]):
        if not isinstance(z, (int, float, complex)):
            raise TypeError(f"must be real number, not {type(z).__name__}")
    return complex(z)


def _parts(z: Any) -> tuple[float, float]:
    z = _complex(z)
    for part in (z.real, z.imag):
        if part != 0 and not 1e-150 < abs(part) < 1e150:
            unsupported(f"a function of `cmath` at {z!r}")
    return z.real, z.imag


def isfinite(z: Any, /) -> bool:
    z = _complex(z)
    return math.isfinite(z.real) and math.isfinite(z.imag)


def isinf(z: Any, /) -> bool:
    z = _complex(z)
    return math.isinf(z.real) or math.isinf(z.imag)


def isnan(z: Any, /) -> bool:
    z = _complex(z)
    return math.isnan(z.real) or math.isnan(z.imag)


def isclose(a: Any, b: Any, *, rel_tol: float = 1e-09, abs_tol: float = 0.0) -> bool:
    a, b = _complex(a), _complex(b)
    if rel_tol < 0 or abs_tol < 0:
        raise ValueError("tolerances must be non-negative")
    if a == b or isinf(a) or isinf(b):
        return a == b
    return abs(a - b) <= max(rel_tol * abs(a), rel_tol * abs(b), abs_tol)


def phase(z: Any, /) -> float:
    z = _complex(z)
    return math.atan2(z.imag, z.real)


def polar(z: Any, /) -> tuple[float, float]:
    return abs(_complex(z)), phase(z)


def rect(r: float, phi: float, /) -> complex:
    if not (math.isfinite(r) and math.isfinite(phi)):
        unsupported("`cmath.rect` of what is not finite")
    return complex(r * math.cos(phi), r * math.sin(phi))


def sqrt(z: Any, /) -> complex:
    x, y = _parts(z)
    if x == 0 and y == 0:
        return complex(0, y)
    larger = 2 * math.sqrt(abs(x) / 8 + abs(complex(x / 8, y / 8)))
    smaller = abs(y) / (2 * larger)
    real, imag = (larger, smaller) if x >= 0 else (smaller, larger)
    return complex(real, math.copysign(imag, y))


def _exponent_parts(z: Any) -> tuple[float, float]:
    x, y = _parts(z)
    if 708 < abs(x) < 750:
        unsupported(f"a function of `cmath` at {z!r}, where it nearly overflows")
    return x, y


def exp(z: Any, /) -> complex:
    x, y = _exponent_parts(z)
    return rect(math.exp(x), y)


def _logarithm(z: Any) -> complex:
    x, y = _parts(z)
    size = abs(complex(x, y))
    if 0.71 <= size <= 1.73:
        larger, smaller = max(abs(x), abs(y)), min(abs(x), abs(y))
        real = math.log1p((larger - 1) * (larger + 1) + smaller * smaller) / 2
    else:
        real = math.log(size)
    return complex(real, math.atan2(y, x))


def log(z: Any, base: Any = None, /) -> complex:
    if base is None:
        return _logarithm(z)
    if _complex(z) == 0 or _complex(base) in (0, 1):
        unsupported("`cmath.log` of zero with a base, or to a base of zero or one")
    return _logarithm(z) / _logarithm(base)


def log10(z: Any, /) -> complex:
    natural = _logarithm(z)
    return complex(natural.real / math.log(10), natural.imag / math.log(10))


def cosh(z: Any, /) -> complex:
    x, y = _exponent_parts(z)
    return complex(math.cos(y) * math.cosh(x), math.sin(y) * math.sinh(x))


def sinh(z: Any, /) -> complex:
    x, y = _exponent_parts(z)
    return complex(math.cos(y) * math.sinh(x), math.sin(y) * math.cosh(x))


def tanh(z: Any, /) -> complex:
    x, y = _parts(z)
    if abs(x) > 708:
        unsupported(f"a tangent of `cmath` this far out: {z!r}")
    across, up, secant = math.tanh(x), math.tan(y), 1 / math.cosh(x)
    scale = 1 + (across * up) * (across * up)
    return complex(across * (1 + up * up) / scale, up / scale * secant * secant)


def asinh(z: Any, /) -> complex:
    x, y = _parts(z)
    a, b = sqrt(complex(1 + y, -x)), sqrt(complex(1 - y, x))
    real = math.asinh(a.real * b.imag - b.real * a.imag)
    return complex(real, math.atan2(y, a.real * b.real - a.imag * b.imag))


def acosh(z: Any, /) -> complex:
    x, y = _parts(z)
    a, b = sqrt(complex(x - 1, y)), sqrt(complex(x + 1, y))
    return complex(math.asinh(a.real * b.real + a.imag * b.imag), 2 * math.atan2(a.imag, b.real))


def acos(z: Any, /) -> complex:
    x, y = _parts(z)
    a, b = sqrt(complex(1 - x, -y)), sqrt(complex(1 + x, y))
    return complex(2 * math.atan2(a.real, b.real), math.asinh(b.real * a.imag - b.imag * a.real))


def atanh(z: Any, /) -> complex:
    x, y = _parts(z)
    if x < 0:
        return -atanh(complex(-x, -y))
    if x == 1 and y == 0:
        raise ValueError("math domain error")
    real = math.log1p(4 * x / ((1 - x) * (1 - x) + y * y)) / 4
    return complex(real, -math.atan2(-2 * y, (1 - x) * (1 + x) - y * y) / 2)


def _times_i(z: Any) -> complex:
    z = _complex(z)
    return complex(-z.imag, z.real)


def _over_i(z: complex) -> complex:
    return complex(z.imag, -z.real)


def cos(z: Any, /) -> complex:
    return cosh(_times_i(z))


def sin(z: Any, /) -> complex:
    return _over_i(sinh(_times_i(z)))


def tan(z: Any, /) -> complex:
    return _over_i(tanh(_times_i(z)))


def asin(z: Any, /) -> complex:
    return _over_i(asinh(_times_i(z)))


def atan(z: Any, /) -> complex:
    return _over_i(atanh(_times_i(z)))
