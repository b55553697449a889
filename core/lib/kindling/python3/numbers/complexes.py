"""`complex`: its class and its operators."""
import math

from kindling import libm
from kindling.floats import SIGN, format_float
from kindling.intrinsics import prim
from kindling.python3 import py
from kindling.python3.model.objects import EQ, NE, Object
from kindling.python3.numbers.floats import (
    INFINITY, NAN, Float, hash_float, is_finite, is_real, real_value)

_SIN, _COS, _EXP, _LOG, _ATAN2, _HYPOT = map(libm.FUNCTIONS.index,
                                             'sin cos exp log atan2 hypot'.split())
_IMAGINARY_HASH = 1000003
# A whole exponent up to this is taken by multiplying, which is more exact.
_SMALL_EXPONENT = 100.0


class Complex(Object):
    _immutable_fields_ = ['real', 'imag']

    def __init__(self, real, imag):
        self.real = real
        self.imag = imag

    def is_imaginary(self):
        """Whether the real part is a positive zero, which is not written."""
        return prim('float_to_bits', self.real) == 0

    def repr(self):
        if self.is_imaginary():
            return py.widened(format_float(self.imag, 'r', 0) + 'j')
        return py.widened('(' + format_float(self.real, 'r', 0)
                          + format_float(self.imag, 'r', 0, SIGN) + 'j)')

    def format(self, spec):
        if not spec:
            return py.str(self)
        from kindling.python3.numbers.complex_formats import format_complex
        return format_complex(self, spec)

    def hash(self):
        if self.real != self.real or self.imag != self.imag:
            return Object.hash(self)
        total = hash_float(self.real) + _IMAGINARY_HASH * hash_float(self.imag)
        return -2 if total == -1 else total

    def truth(self):
        return self.real != 0.0 or self.imag != 0.0

    def compare(self, operator, other):
        if operator != EQ and operator != NE:
            return None
        if isinstance(other, Complex):
            is_equal = self.real == other.real and self.imag == other.imag
        elif is_real(other):
            is_equal = self.imag == 0.0 and Float(self.real).compare(EQ, other) is py.TRUE
        else:
            return None
        return py.new_bool(is_equal == (operator == EQ))

    def neg(self):
        return Complex(-self.real, -self.imag)

    def pos(self):
        return Complex(self.real, self.imag)

    def abs(self):
        length = libm.apply(_HYPOT, self.real, self.imag)
        if length == INFINITY and is_finite(self.real) and is_finite(self.imag):
            raise py.error('OverflowError', "absolute value too large")
        return Float(length)


def _add(a, b):
    return Complex(a.real + b.real, a.imag + b.imag)


def _sub(a, b):
    return Complex(a.real - b.real, a.imag - b.imag)


def _mul(a, b):
    return Complex(a.real * b.real - a.imag * b.imag, a.real * b.imag + a.imag * b.real)


def _truediv(a, b):
    """Smith's method, which divides by the divisor's larger part first so nothing overflows."""
    if not b.truth():
        raise py.error('ZeroDivisionError', "complex division by zero")
    if abs(b.real) >= abs(b.imag):
        ratio = b.imag / b.real
        scale = b.real + b.imag * ratio
        return Complex((a.real + a.imag * ratio) / scale, (a.imag - a.real * ratio) / scale)
    if b.real != b.real or b.imag != b.imag:
        return Complex(NAN, NAN)
    ratio = b.real / b.imag
    scale = b.real * ratio + b.imag
    return Complex((a.real * ratio + a.imag) / scale, (a.imag * ratio - a.real) / scale)


def _pow(base, exponent):
    count = exponent.real
    if exponent.imag == 0.0 and abs(count) <= _SMALL_EXPONENT and count == math.floor(count):
        result = _whole_power(base, int(abs(count)))
        if count < 0.0:
            if not result.truth():
                raise _zero_power()
            result = _truediv(Complex(1.0, 0.0), result)
    else:
        result = _polar_power(base, exponent)
    if abs(result.real) == INFINITY or abs(result.imag) == INFINITY:
        raise py.error('OverflowError', "complex exponentiation")
    return result


def _zero_power():
    return py.error('ZeroDivisionError', "0.0 to a negative or complex power")


def _whole_power(base, count):
    result = Complex(1.0, 0.0)
    while count:
        if count & 1:
            result = _mul(result, base)
        base, count = _mul(base, base), count >> 1
    return result


def _polar_power(base, exponent):
    if not base.truth():
        if exponent.imag != 0.0 or exponent.real < 0.0:
            raise _zero_power()
        return Complex(0.0, 0.0)
    radius = libm.apply(_HYPOT, base.real, base.imag)
    angle = libm.apply(_ATAN2, base.imag, base.real)
    length, phase = libm.apply(libm.POW, radius, exponent.real), angle * exponent.real
    if exponent.imag != 0.0:
        length /= libm.apply(_EXP, angle * exponent.imag, 0.0)
        phase += exponent.imag * libm.apply(_LOG, radius, 0.0)
    if abs(phase) == INFINITY:
        # CPython takes any domain error for this one.
        raise _zero_power()
    return Complex(length * libm.apply(_COS, phase, 0.0), length * libm.apply(_SIN, phase, 0.0))


def complex_power(base, exponent):
    """`**` on two floats whose power is not real."""
    return _pow(Complex(base, 0.0), Complex(exponent, 0.0))


def _operand(number):
    if isinstance(number, Complex):
        return number
    return Complex(real_value(number), 0.0) if is_real(number) else None


def _define_operator(compute):
    def direct(self, other):
        right = _operand(other)
        return None if right is None else compute(self, right)

    def reflected(self, other):
        left = _operand(other)
        return None if left is None else compute(left, self)
    direct.__name__, reflected.__name__ = compute.__name__[1:], 'r' + compute.__name__[1:]
    setattr(Complex, direct.__name__, direct)
    setattr(Complex, reflected.__name__, reflected)


map(_define_operator, [_add, _sub, _mul, _truediv, _pow])

COMPLEX = py.builtin_type('complex', Complex, is_base=True)


@COMPLEX.constructor('cls, /, real=, imag=')
def new_complex(cls, real, imag):
    from kindling.python3.numbers.complex_conversions import to_complex
    number = to_complex(real, imag)
    if cls is COMPLEX and type(number) is Complex:
        return number
    return py.make(Complex, cls, number.real, number.imag)


@COMPLEX.getter
def real(self):
    return Float(self.real)


@COMPLEX.getter
def imag(self):
    return Float(self.imag)


@COMPLEX.method
def conjugate(self):
    return Complex(self.real, -self.imag)


@COMPLEX.method
def __complex__(self):
    return self if type(self) is Complex else self.pos()


@COMPLEX.method
def __getnewargs__(self):
    return py.Tuple([Float(self.real), Float(self.imag)])
