"""Floats of 2, 4 and 8 bytes, as bits and as bytes."""
import math

from kindling.intrinsics import generic, intmask, prim
from rpython.rlib.jit import unroll_safe
from rpython.rlib.rarithmetic import r_ulonglong


def _format(size):
    """The bits of the fraction, and the largest exponent, which is twice the bias and one."""
    if size != 2 and size != 4:
        raise ValueError("invalid size value")
    return (10, 31) if size == 2 else (23, 255)


@generic
def float_unpack(Q, size):
    bits = intmask(Q)
    if size == 8:
        return prim('bits_to_float', bits)
    width, top = _format(size)
    exponent, fraction = bits >> width & top, bits & (1 << width) - 1
    if exponent == top:
        magnitude = prim('bits_to_float', 0x7ff << 52 | fraction << 52 - width)
    else:
        significand = fraction | 1 << width if exponent else fraction
        magnitude = math.ldexp(float(significand), max(exponent, 1) - (top >> 1) - width)
    return -magnitude if bits >> 8 * size - 1 & 1 else magnitude


def float_pack(x, size):
    bits = prim('float_to_bits', x)
    if size == 8:
        return r_ulonglong(bits)
    width, top = _format(size)
    exponent, fraction = bits >> 52 & 0x7ff, bits & (1 << 52) - 1
    if exponent == 0x7ff:
        magnitude = top << width | (fraction >> 52 - width or (fraction != 0) << width - 1)
    else:
        exponent += (top >> 1) - 1023
        dropped = min(52 - width + max(1 - exponent, 0), 60)
        # Ties go to even. The leading bit, and a carry from rounding, add to the exponent.
        fraction |= 1 << 52
        fraction += (1 << dropped - 1) - 1 + (fraction >> dropped & 1)
        magnitude = (max(exponent - 1, 0) << width) + (fraction >> dropped)
        if magnitude >> width >= top:
            raise OverflowError("float too large to pack in this format")
    return r_ulonglong((bits < 0) << 8 * size - 1 | magnitude)


@unroll_safe
def bits_at(s, start, size, be):
    bits = 0
    for i in range(size):
        bits = bits << 8 | ord(s[start + i if be else start + size - 1 - i])
    return intmask(bits)


def unpack_float(s, be):
    return float_unpack(bits_at(s, 0, len(s), be), len(s))


@unroll_safe
def pack_float(wbuf, pos, x, size, be):
    bits = intmask(float_pack(x, size))
    for i in range(size):
        wbuf.setitem(pos + size - 1 - i if be else pos + i, chr(bits >> 8 * i & 0xff))


# Any other name imports too, and is refused if the running program needs it.
_absent_ = True
