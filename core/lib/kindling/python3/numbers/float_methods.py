"""The methods of `float`."""
from kindling.intrinsics import prim
from kindling.python3 import py
from kindling.python3.numbers.floats import FLOAT, Float, decomposed, is_finite, truncated
from kindling.python3.numbers.integers import Int
from kindling.python3.text.sequences import is_given

# Rounding to more places than these changes no float, and to fewer than their negative gives zero.
_MOST_PLACES = 400


@FLOAT.method
def __trunc__(self):
    return truncated(self.value)


@FLOAT.method
def __floor__(self):
    return truncated(prim('float_floor', self.value))


@FLOAT.method
def __ceil__(self):
    return truncated(prim('float_ceil', self.value))


def _nearest(value):
    """The nearest whole number. A tie goes to the even one."""
    below = prim('float_floor', value)
    excess = value - below
    is_odd = below != 2.0 * prim('float_floor', 0.5 * below)
    return below + 1.0 if excess > 0.5 or excess == 0.5 and is_odd else below


@FLOAT.method
def __round__(self, ndigits=None):
    from kindling.arithmetic import round_float
    if not is_given(ndigits):
        return truncated(_nearest(self.value))
    places = py.to_clamped_index(ndigits)
    if not is_finite(self.value):
        return Float(self.value)
    result = round_float(self.value, max(min(places, _MOST_PLACES), -_MOST_PLACES), True)
    if not is_finite(result):
        raise py.error('OverflowError', "rounded value too large to represent")
    return Float(result)


@FLOAT.method
def __getnewargs__(self):
    return py.Tuple([Float(self.value)])


@FLOAT.method
def conjugate(self):
    return Float(self.value)


@FLOAT.getter
def real(self):
    return Float(self.value)


@FLOAT.getter
def imag(self):
    return Float(0.0)


@FLOAT.method
def is_integer(self):
    return py.new_bool(is_finite(self.value) and self.value == prim('float_floor', self.value))


@FLOAT.method
def as_integer_ratio(self):
    if self.value != self.value:
        raise py.error('ValueError', "cannot convert NaN to integer ratio")
    if not is_finite(self.value):
        raise py.error('OverflowError', "cannot convert Infinity to integer ratio")
    if self.value == prim('float_floor', self.value):
        return py.Tuple([truncated(self.value), Int(1)])
    significand, exponent = decomposed(self.value)
    zeros = prim('int_ctz', significand)
    numerator = Int(-significand >> zeros if self.value < 0.0 else significand >> zeros)
    return py.Tuple([numerator, Int(1).lshift(Int(-exponent - zeros))])
