"""The operators on numbers that are more than one instruction."""
from kindling import libm
from kindling.intrinsics import elidable, generic, host, inline, is_a, prim


@inline
def power(base, exponent):
    if is_a(base, 'float') or is_a(exponent, 'float'):
        return _float_power(float(base), float(exponent))
    return _int_power(base + 0, exponent)


def _float_power(base, exponent):
    import math
    return math.pow(base, exponent)


@elidable
@generic
def _int_power(base, exponent):
    if exponent < 0:
        raise ValueError("an integer to a negative power is no integer")
    result = base - base + 1
    while exponent:
        if exponent & 1:
            result *= base
        base *= base
        exponent >>= 1
    return result


@elidable
def float_mod(a, b):
    rest = libm.apply(libm.FMOD, a, b)
    if rest == 0.0:
        return prim('float_copysign', 0.0, b)
    if (rest < 0.0) != (b < 0.0):
        return rest + b
    return rest


@elidable
def float_floordiv(a, b):
    if b == 0.0:
        return a / b
    rest = libm.apply(libm.FMOD, a, b)
    quotient = (a - rest) / b - float(rest != 0.0 and (rest < 0.0) != (b < 0.0))
    if quotient == 0.0:
        return prim('float_copysign', 0.0, a / b)
    # The division is exact but for rounding, so the nearest whole number is the answer.
    whole = prim('float_floor', quotient)
    return whole + 1.0 if quotient - whole > 0.5 else whole


@inline
def round_float(number, places=0, half_even=False):
    return _round(float(number), places, half_even)


@elidable
def _round(value, places, half_even):
    return prim('bits_to_float', host('round_float', value, places, half_even))
