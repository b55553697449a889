"""Numbers as the bits of a machine word, for `struct` and `array`."""
from kindling.intrinsics import intmask
from kindling.python3.numbers.integers import Int, Long
from rpython.rlib.rarithmetic import r_uint
from rpython.rlib.rbigint import rbigint
from rpython.rlib.rstruct.ieee import float_pack

# From here on, the nearest float of four bytes is an infinity.
_SINGLE_OVERFLOW = 3.4028235677973366e38


def is_unsigned_word(integer):
    return integer.sign() >= 0 and (isinstance(integer, Int) or integer.bigint().bit_length() <= 64)


def low_word(integer):
    return integer.value if isinstance(integer, Int) else intmask(integer.bigint().uintmask())


def bounds(size, is_signed):
    """The least and the greatest integer of fewer than eight bytes."""
    span = 1 << 8 * size
    return (-span >> 1, (span >> 1) - 1) if is_signed else (0, span - 1)


def from_word(bits, size, is_signed):
    """The integer in a word's low bytes. Those above them are zero."""
    if is_signed:
        return Int(bits << 64 - 8 * size >> 64 - 8 * size)
    return Int(bits) if bits >= 0 else Long(rbigint.fromrarith_int(r_uint(bits)))


def cast_to_single(value):
    """The bits of C's `(float) value`, which does not mind an overflow."""
    return intmask(float_pack(value * 1e300 if abs(value) >= _SINGLE_OVERFLOW else value, 4))
