"""The bits of a float."""
from kindling.intrinsics import intmask, prim

# The difference between the biases of the exponents of a double and a single.
_REBIAS = 1023 - 127
_LEAST_SINGLE = 2.0 ** -149


def float2longlong(floatval):
    return prim('float_to_bits', floatval)


def longlong2float(llval):
    return prim('bits_to_float', intmask(llval))
longlong2float._annspecialcase_ = 'specialize:argtypes'


def singlefloat2uint(singleval):
    from rpython.rlib.rarithmetic import r_uint32
    bits = float2longlong(float(singleval))
    exponent, fraction = bits >> 52 & 0x7ff, bits >> 29 & 0x7fffff
    if exponent == 0x7ff:
        magnitude = 0xff << 23 | fraction
    elif exponent > _REBIAS:
        magnitude = exponent - _REBIAS << 23 | fraction
    else:
        magnitude = int(abs(float(singleval)) / _LEAST_SINGLE)
    return r_uint32(bits >> 32 & 1 << 31 | magnitude)


def uint2singlefloat(uintval):
    from rpython.rlib.rarithmetic import r_singlefloat
    bits = intmask(uintval)
    exponent, fraction = bits >> 23 & 0xff, bits & 0x7fffff
    if exponent == 0:
        magnitude = float2longlong(fraction * _LEAST_SINGLE)
    else:
        magnitude = (0x7ff if exponent == 0xff else exponent + _REBIAS) << 52 | fraction << 29
    return r_singlefloat(longlong2float(bits >> 31 << 63 | magnitude))
