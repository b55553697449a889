"""`**` on integers and floats."""
from kindling import libm
from kindling.intrinsics import elidable, ovfcheck, prim
from kindling.python3 import py
from kindling.python3.numbers.floats import Float, is_finite
from kindling.python3.numbers.integers import Int, new_long


def integer_power(base, exponent):
    if exponent.sign() < 0:
        return float_power(base.as_float(), exponent.as_float())
    if isinstance(base, Int) and isinstance(exponent, Int):
        try:
            return Int(_small_power(base.value, exponent.value))
        except OverflowError:
            pass
    return new_long(base.bigint().pow(exponent.bigint()))


@elidable
def _small_power(base, exponent):
    result = base if exponent & 1 else 1
    while exponent > 1:
        base, exponent = ovfcheck(base * base), exponent >> 1
        if exponent & 1:
            result = ovfcheck(result * base)
    return result


def float_power(base, exponent):
    if exponent == 0.5 and base > 0.0:
        return Float(prim('float_sqrt', base))
    result = base * base if exponent == 2.0 else libm.apply(libm.POW, base, exponent)
    if is_finite(result) or not is_finite(base) or not is_finite(exponent):
        return Float(result)
    if base == 0.0:
        raise py.error('ZeroDivisionError', "0.0 cannot be raised to a negative power")
    if base < 0.0 and exponent != prim('float_floor', exponent):
        from kindling.python3.numbers.complexes import complex_power
        return complex_power(base, exponent)
    raise out_of_range()


def out_of_range():
    """The error that CPython makes from C's ERANGE."""
    return py.error_with('OverflowError', Int(34), py.Str(u'Numerical result out of range'))
