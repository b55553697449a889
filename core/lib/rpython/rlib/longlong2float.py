"""The bits of a float."""
from kindling.intrinsics import inline, intmask, prim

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


# An int32 can be kept in the low half of a NaN that has this high half.
nan_high_word_int32 = -2
nan_encoded_zero = nan_high_word_int32 << 32
CAN_ALWAYS_ENCODE_INT32 = False


@inline
def encode_int32_into_longlong_nan(value):
    return nan_encoded_zero | intmask(value) & 0xffffffff


def decode_int32_from_longlong_nan(value):
    return intmask(value << 32) >> 32


def is_int32_from_longlong_nan(value):
    return value >> 32 == nan_high_word_int32


def can_encode_int32(value):
    return decode_int32_from_longlong_nan(value) == value


def can_encode_float(value):
    return not is_int32_from_longlong_nan(float2longlong(value))


def maybe_decode_longlong_as_float(value):
    if is_int32_from_longlong_nan(value):
        return float(decode_int32_from_longlong_nan(value))
    return longlong2float(value)
