"""Big integers to and from text, bytes and floats."""
import math

from rpython.rlib.rbigint import (
    InvalidEndiannessError, InvalidSignednessError, _divrem, loops, magnitudes,
    normalized, rbigint)
from rpython.rlib.rbigint.loops import MASK, SHIFT

# Up to this many digits, a number is written by dividing off one digit's worth at a time.
_SPLIT_CUTOFF = 12
# Up to this many digits' worth, a text is read by multiplying in one digit's worth at a time.
_JOIN_CUTOFF = 128


def _chunk(base):
    """The largest power of the base that fits a digit, and its exponent."""
    power, width, limit = base, 1, MASK // base
    while power <= limit:
        power *= base
        width += 1
    return power, width


def _exact_log2(base):
    bits = 1
    while 1 << bits < base:
        bits += 1
    return bits if 1 << bits == base else 0


def to_text(x, alphabet):
    """The digits of a magnitude that is not zero."""
    bits = _exact_log2(len(alphabet))
    if bits:
        starts = range((x.bit_length() - 1) // bits * bits, -1, -bits)
        return ''.join([alphabet[x._bits_from(start) & len(alphabet) - 1] for start in starts])
    power, width = _chunk(len(alphabet))
    powers = [rbigint.fromint(power)]
    while x.size > _SPLIT_CUTOFF and 2 * powers[-1].size <= x.size:
        powers.append(powers[-1].mul(powers[-1]))
    # A chunk holds more than half of a digit.
    text = [alphabet[0]] * (2 * x.size * width)
    start = _write(text, len(text), x, alphabet, powers, len(powers) - 1, width)
    return ''.join(text[start:])


def _write(text, end, x, alphabet, powers, level, width):
    """Puts the characters before `end`, and tells where they start."""
    if x.size > _SPLIT_CUTOFF:
        while powers[level].size >= x.size:
            level -= 1
        high, low = _divrem(x, powers[level])
        _write(text, end, low, alphabet, powers, level, width)
        return _write(text, end - (width << level), high, alphabet, powers, level, width)
    rest, n, start, base = magnitudes.copied(x._digits, x.size, x.size), x.size, end, len(alphabet)
    while rest[n - 1] != 0:
        chunk = loops.divide_by_digit(rest, rest, n, powers[0]._digits[0])
        n = loops.significant(rest, n)
        start = end
        end -= width
        while chunk > 0:
            start -= 1
            # Dividing by a constant is a multiplication.
            above = chunk // 10 if base == 10 else chunk // base
            text[start] = alphabet[chunk - above * base]
            chunk = above
    return start


def from_parser(parser):
    values = []
    value = parser.next_digit()
    while value >= 0:
        values.append(value)
        value = parser.next_digit()
    return from_values(values, parser.base, parser.sign)


def from_values(values, base, sign):
    """A magnitude from digits in any small base, the most significant first."""
    bits = _exact_log2(base)
    if bits:
        values.reverse()
        return from_fields(values, bits, sign)
    width = _chunk(base)[1]
    if len(values) <= _JOIN_CUTOFF * width:
        return _read(values, 0, len(values), base, width, sign)
    # Pieces are read from the right, and neighbours joined until one is left.
    step = _JOIN_CUTOFF * width
    weight = _read([1] + [0] * step, 0, step + 1, base, width, 1)
    pieces = [_read(values, max(stop - step, 0), stop, base, width, sign)
              for stop in range(len(values), 0, -step)]
    while True:
        pieces = [pieces[i].add(pieces[i + 1].mul(weight)) if i + 1 < len(pieces) else pieces[i]
                  for i in range(0, len(pieces), 2)]
        if len(pieces) == 1:
            return pieces[0]
        weight = weight.mul(weight)


def _read(values, first, stop, base, width, sign):
    digits, n = [0] * ((stop - first) // width + 2), 1
    for start in range(first, stop, width):
        chunk, power = 0, 1
        for i in range(start, min(start + width, stop)):
            chunk = chunk * base + values[i]
            power *= base
        digits[n] = int(loops.scale(digits, 0, digits, 0, n, power, chunk))
        n += digits[n] != 0
    return normalized(digits, sign)


def from_fields(fields, bits, sign):
    """A magnitude from fields of at most 63 bits, the least significant first."""
    digits = [0] * (len(fields) * bits // SHIFT + 2)
    index = offset = 0
    for field in fields:
        digits[index] |= int(field << offset & MASK)
        digits[index + 1] = field >> SHIFT - offset
        offset += bits
        while offset >= SHIFT:
            index += 1
            offset -= SHIFT
    return normalized(digits, sign)


def _is_big_endian(byteorder):
    if byteorder != 'big' and byteorder != 'little':
        raise InvalidEndiannessError()
    return byteorder == 'big'


def from_bytes(text, byteorder, signed):
    fields = [ord(byte) for byte in text]
    if _is_big_endian(byteorder):
        fields.reverse()
    if signed and fields and fields[-1] >= 0x80:
        return from_fields([field ^ 0xff for field in fields], 8, 1).invert()
    return from_fields(fields, 8, 1)


def to_bytes(x, count, byteorder, signed):
    is_big_endian, flip = _is_big_endian(byteorder), 0
    if x.sign < 0:
        if not signed:
            raise InvalidSignednessError()
        x, flip = x.invert(), 0xff
    if x.sign != 0 and x.bit_length() + int(signed) > 8 * count:
        raise OverflowError()
    result = [chr(x._bits_from(8 * i) & 0xff ^ flip) for i in range(count)]
    if is_big_endian:
        result.reverse()
    return ''.join(result)


def from_float(value):
    if math.isinf(value):
        raise OverflowError("cannot convert float infinity to integer")
    if math.isnan(value):
        raise ValueError("cannot convert float NaN to integer")
    fraction, exponent = math.frexp(value)
    if exponent <= SHIFT:
        return rbigint.fromint(int(value))
    return rbigint.fromint(int(fraction * float(1 << SHIFT))).lshift(exponent - SHIFT)


def to_float(x):
    dropped = max(x.bit_length() - SHIFT, 0)
    # The lowest bit stands for all that were dropped, so that rounding sees them.
    top = float(x._bits_from(dropped) | x._has_bits_below(dropped))
    if dropped + SHIFT + (top == float(1 << SHIFT)) > 1024:
        raise OverflowError("integer too large to convert to float")
    return math.ldexp(top, dropped) * x.sign


def true_divide(a, b):
    """The float nearest to the exact quotient."""
    if b.sign == 0:
        raise ZeroDivisionError("long division or modulo by zero")
    sign = -1.0 if (a.sign < 0) != (b.sign < 0) else 1.0
    if a.sign == 0:
        return 0.0 * sign
    # The scaled quotient has 55 or 56 bits, or fewer where the float is subnormal.
    exponent = max(a.bit_length() - b.bit_length(), -1021) - 55
    quotient, rest = _divrem(a.lshift(max(-exponent, 0)), b.lshift(max(exponent, 0)))
    unit = 1 << max(quotient.bit_length() - 53, 2)
    bits = quotient._digits[0] | (rest.sign != 0)
    bits = bits + (unit >> 1) - (bits & unit == 0) & -unit
    try:
        return math.ldexp(float(bits), exponent) * sign
    except OverflowError:
        raise OverflowError("integer division result too large for a float")


def logarithm(x, function):
    if x.sign <= 0:
        raise ValueError
    # Scaled by whole words of 63 bits, so that the last place rounds as it does in RPython.
    scale = max((x.bit_length() - 1) // 63 - 1, 0) * 63
    return function(to_float(x.rshift(scale))) + scale * function(2.0)
logarithm._annspecialcase_ = 'specialize:arg(1)'
