"""Integers of any size: a sign and a list of digits, the least significant first.

An `rbigint` never changes. Whatever loops is elidable; the conversions from and to `int` have no
loop, so a trace goes through them and a small value can stay virtual.
"""
from kindling.intrinsics import elidable, generic, intmask, prim
from rpython.rlib.rarithmetic import r_uint
from rpython.rlib.rbigint import loops, magnitudes
from rpython.rlib.rbigint.loops import MASK, SHIFT, get_digit, put_digit

BASE8, BASE10, BASE16 = '01234567', '0123456789', '0123456789abcdef'
NULLDIGIT, ONEDIGIT = 0, 1
# Long division is quicker unless both the divisor and the quotient have more digits than this.
DIVISION_CUTOFF = 256
# Up to this many digits in the shorter number, a sum is not worth the call of an unrolled loop.
_SHORT_SUM = 8


class InvalidEndiannessError(Exception):
    pass


class InvalidSignednessError(Exception):
    pass


class MaxIntError(Exception):
    """The text would have more digits than `max_str_digits`."""


def _number_theory():
    from rpython.rlib.rbigint import number_theory
    return number_theory
_number_theory._annspecialcase_ = 'specialize:memo'


def _division():
    from rpython.rlib.rbigint import division
    return division
_division._annspecialcase_ = 'specialize:memo'


def _conversions():
    from rpython.rlib.rbigint import conversions
    return conversions
_conversions._annspecialcase_ = 'specialize:memo'


class rbigint(object):
    _immutable_ = True
    _immutable_fields_ = ['_digits[*]']

    def __init__(self, digits=[0], sign=0, size=0):
        """`size` counts the digits without leading zeros. Zero has one."""
        self._digits = digits
        self.sign = sign
        self.size = size or len(digits)

    # Making one

    @staticmethod
    def fromint(intval):
        return _from_word(intmask(-intval) if intval < 0 else intval, cmp(intval, 0))

    @staticmethod
    def frombool(b):
        return ONERBIGINT if b else NULLRBIGINT

    @staticmethod
    @generic
    def fromrarith_int(i):
        return rbigint.fromint(intmask(i)) if i <= 0 else _from_word(intmask(i), 1)

    @staticmethod
    def fromlong(l):
        "NOT_RPYTHON"
        magnitude = abs(long(l))
        starts = range(0, magnitude.bit_length() or 1, SHIFT)
        return rbigint([int(magnitude >> start & MASK) for start in starts], cmp(l, 0))

    @staticmethod
    @elidable
    def fromfloat(dval):
        return _conversions().from_float(dval)

    @staticmethod
    @elidable
    def fromdecimalstr(s):
        """The text is taken to be digits after an optional sign."""
        start = 1 if s.startswith('-') or s.startswith('+') else 0
        values = [ord(s[i]) - ord('0') & 0xff for i in range(start, len(s))]
        return _conversions().from_values(values, 10, -1 if s.startswith('-') else 1)

    @staticmethod
    @elidable
    def fromstr(s, base=0, allow_underscores=False):
        from rpython.rlib.rstring import NumberStringParser
        text = literal = s.strip()
        if base < 22 and (text.endswith('l') or text.endswith('L')):
            text = text[:-1]
        parser = NumberStringParser(text, literal, base, 'long', allow_underscores)
        return _conversions().from_parser(parser)

    @staticmethod
    def _from_numberstring_parser(parser):
        return _conversions().from_parser(parser)

    @staticmethod
    @elidable
    def frombytes(s, byteorder, signed):
        return _conversions().from_bytes(s, byteorder, signed)

    @staticmethod
    def from_list_n_bits(list, nbits):
        return _conversions().from_fields(list, nbits, 1)

    # Looking at one

    def numdigits(self):
        return self.size

    def digit(self, x):
        return self._digits[x]

    def get_sign(self):
        return self.sign

    @property
    def _size(self):
        """The number of digits, with the sign. Programs read it, as they read `sign` in older releases."""
        return self.size * self.sign

    def _set_sign(self, sign):
        """Changes the sign in place, which only a newly made number allows."""
        self.sign = sign

    def tobool(self):
        return self.sign != 0

    def bit_length(self):
        return (self.size - 1) * SHIFT + 64 - prim('int_clz', self._digits[self.size - 1])

    @elidable
    def bit_count(self):
        """The number of one bits in the magnitude."""
        count = 0
        for i in range(self.size):
            digit = self._digits[i]
            while digit:
                count, digit = count + 1, digit & digit - 1
        return count

    def abs_rshift_and_mask(self, bigshiftcount, mask):
        if bigshiftcount >= r_uint(self.size * SHIFT):
            return 0
        start = intmask(bigshiftcount)
        return intmask(self._bits_from(start) | self._bits_from(start + SHIFT) << SHIFT) & mask

    def _bits_from(self, start):
        """One digit's worth of the magnitude's bits, from bit `start`."""
        index, offset = start // SHIFT, start % SHIFT
        low = self._digits[index] >> offset if index < self.size else 0
        high = self._digits[index + 1] << SHIFT - offset if index + 1 < self.size else 0
        return int((low | high) & MASK)

    def _has_bits_below(self, end):
        for i in range(min(end // SHIFT, self.size)):
            if self._digits[i] != 0:
                return True
        return self._bits_from(end - end % SHIFT) & (1 << end % SHIFT) - 1 != 0

    def _low_word(self):
        """The lowest 64 bits, in two's complement."""
        high = self._digits[1] << SHIFT if self.size > 1 else 0
        return intmask((high | self._digits[0]) * self.sign)

    def fits_int(self):
        if self.size == 1:
            return True
        return self.size == 2 and self._digits[1] < 4 and (self._low_word() < 0) == (self.sign < 0)

    def toint(self):
        if not self.fits_int():
            raise OverflowError
        return self._low_word()

    def touint(self):
        if self.sign < 0:
            raise ValueError("cannot convert negative integer to unsigned int")
        if self.bit_length() > 64:
            raise OverflowError("long int too large to convert to unsigned int")
        return self.uintmask()

    def uintmask(self):
        return r_uint(self._low_word())

    tolonglong, toulonglong, ulonglongmask = toint, touint, uintmask

    def tolong(self):
        "NOT_RPYTHON"
        return self.sign * sum([long(self._digits[i]) << i * SHIFT for i in range(self.size)])

    @elidable
    def tofloat(self):
        return _conversions().to_float(self)

    @elidable
    def tobytes(self, nbytes, byteorder, signed):
        return _conversions().to_bytes(self, nbytes, byteorder, signed)

    @elidable
    def format(self, digits, prefix='', suffix='', max_str_digits=0):
        text = _conversions().to_text(self, digits) if self.sign != 0 else '0'
        if 0 < max_str_digits < len(text) and len(digits) & len(digits) - 1:
            raise MaxIntError
        return ('-' if self.sign < 0 else '') + prefix + text + suffix

    @elidable
    def str(self, max_str_digits=0):
        if self.fits_int():
            return '%d' % self._low_word()
        return self.format(BASE10, '', '', max_str_digits)

    def repr(self):
        return self.str() + 'L'

    def hex(self):
        return self.format(BASE16, '0x', 'L')

    def oct(self):
        return self.format(BASE8, '0' if self.sign != 0 else '', 'L')

    @elidable
    def hash(self):
        """The magnitude modulo `2 ** 64 - 1`, with the sign: for an `int`, itself."""
        total = r_uint(0)
        for i in range(self.size - 1, -1, -1):
            digit = r_uint(self._digits[i])
            total = (total << SHIFT | total >> 64 - SHIFT) + digit
            total += total < digit
        return intmask(intmask(total) * self.sign)

    @elidable
    def log(self, base):
        """The natural logarithm if the base is 0."""
        import math
        from rpython.rlib.rfloat import log2
        if base == 10.0:
            return _conversions().logarithm(self, math.log10)
        if base == 2.0:
            return _conversions().logarithm(self, log2)
        return _conversions().logarithm(self, math.log) / (math.log(base) if base != 0.0 else 1.0)

    def __eq__(self, other):
        "NOT_RPYTHON"
        return isinstance(other, rbigint) and self.eq(other)

    def __ne__(self, other):
        "NOT_RPYTHON"
        return not self == other

    def __repr__(self):
        return '<rbigint %s>' % self.str()

    # Comparisons: `eq`, `int_eq` and the rest are made from these

    @elidable
    def _compare(self, other):
        if self.sign != other.sign:
            return self.sign - other.sign
        return loops.compare(self._digits, self.size, other._digits, other.size) * self.sign

    def _int_compare(self, other):
        return cmp(self._low_word(), other) if self.fits_int() else self.sign

    # Arithmetic: the other methods that take an `int` are made from these

    def neg(self):
        return rbigint(self._digits, -self.sign, self.size)

    def abs(self):
        return rbigint(self._digits, abs(self.sign), self.size)

    @elidable
    def invert(self):
        return _sum(ONERBIGINT, -1, self, -self.sign)

    @elidable
    def add(self, other):
        return _sum(self, self.sign, other, other.sign)

    @elidable
    def sub(self, other):
        return _sum(self, self.sign, other, -other.sign)

    @elidable
    def int_add(self, other):
        if -MASK <= other <= MASK:
            return _plus_digit(self, other)
        return self.add(rbigint.fromint(other))

    @elidable
    def int_sub(self, other):
        if -MASK <= other <= MASK:
            return _plus_digit(self, -other)
        return self.sub(rbigint.fromint(other))

    @elidable
    def mul(self, other):
        a, b = (self, other) if self.size >= other.size else (other, self)
        if b.size == 1:
            return _scaled(a, b._digits[0], a.sign * b.sign)
        z = [0] * (a.size + b.size)
        if b.size < magnitudes.LEAST_SQUARE:
            loops.long_product(z, 0, a._digits, 0, a.size, b._digits, 0, b.size)
        else:
            magnitudes.multiply_into(z, 0, a._digits, 0, a.size, b._digits, 0, b.size)
        return _trimmed(z, a.sign * b.sign)

    @elidable
    def int_mul(self, other):
        if -MASK <= other <= MASK:
            return _scaled(self, abs(other), -self.sign if other < 0 else self.sign)
        return self.mul(rbigint.fromint(other))

    @elidable
    def divmod(self, other):
        quotient, rest = _divrem(self, other)
        if rest.sign * other.sign < 0:
            return quotient.sub(ONERBIGINT), rest.add(other)
        return quotient, rest

    @elidable
    def floordiv(self, other):
        if other.size == 1 and self.sign * other.sign > 0:
            z = [0] * self.size
            loops.divide_by_digit(z, self._digits, self.size, other._digits[0])
            return normalized(z, 1)
        quotient, rest = _divrem(self, other)
        return quotient.sub(ONERBIGINT) if rest.sign * other.sign < 0 else quotient

    div = floordiv

    @elidable
    def mod(self, other):
        if other.size == 1 and other.sign > 0:
            return _modulo_digit(self, other._digits[0])
        rest = _divrem(self, other)[1]
        return rest.add(other) if rest.sign * other.sign < 0 else rest

    @elidable
    def int_mod(self, other):
        if 0 < other <= MASK:
            return _modulo_digit(self, other)
        return self.mod(rbigint.fromint(other))

    @elidable
    def truediv(self, other):
        return _conversions().true_divide(self, other)

    @elidable
    def pow(self, b, c=None):
        if b.sign < 0:
            if c is None:
                raise ValueError("bigint pow() too negative")
            raise TypeError("pow() 2nd argument cannot be negative when 3rd argument specified")
        if c is not None and c.sign == 0:
            raise ValueError("pow() 3rd argument cannot be 0")
        return _power(_reduced(self, c), b, c)

    def int_pow(self, b, c=None):
        return self.pow(rbigint.fromint(b), c)

    def int_mod_int_result(self, iother):
        return self.int_mod(iother).toint()

    @elidable
    def gcd(self, other):
        return _number_theory().gcd_lehmer(self.abs(), other.abs())

    @elidable
    def isqrt(self):
        return _number_theory().isqrt(self)

    @elidable
    def lshift(self, int_other):
        if int_other < 0:
            raise ValueError("negative shift count")
        if self.sign == 0 or int_other == 0:
            return self
        whole, n = int_other // SHIFT, self.size
        z = [0] * (whole + n + 1)
        z[whole + n] = loops.shift_left(z, whole, self._digits, 0, n, int_other % SHIFT)
        return _trimmed(z, self.sign)

    lqshift = lshift

    @elidable
    def rshift(self, int_other, dont_invert=False):
        """Rounds down, or with `dont_invert` toward zero."""
        if int_other < 0:
            raise ValueError("negative shift count")
        whole = min(int_other // SHIFT, self.size)
        n = self.size - whole
        z = [0] * (n + 1)
        loops.shift_right(z, self._digits, whole, n, int_other % SHIFT)
        if self.sign < 0 and not dont_invert and self._has_bits_below(int_other):
            loops.propagate(z, 0, z, 0, n + 1, 1)
        return normalized(z, self.sign)

    def rqshift(self, int_other):
        return self.rshift(int_other, True)

    @elidable
    def and_(self, other):
        return _bitwise(self, '&', other)

    @elidable
    def or_(self, other):
        return _bitwise(self, '|', other)

    @elidable
    def xor(self, other):
        return _bitwise(self, '^', other)


def _define_comparison(name, holds):
    holds._always_inline_ = True
    setattr(rbigint, name, lambda self, other: holds(self._compare(other)))
    setattr(rbigint, 'int_' + name, lambda self, other: holds(self._int_compare(other)))


def _define_with_int(name):
    def method(self, other):
        return getattr(self, name)(rbigint.fromint(other))
    method.__name__ = 'int_' + name
    setattr(rbigint, method.__name__, elidable(method))


def _define_on_ints(name, method):
    def operation(iself, iother):
        return getattr(rbigint.fromint(iself), method)(iother)
    setattr(rbigint, name + '_int_int_bigint_result', staticmethod(operation))


map(_define_on_ints, ['add', 'sub', 'mul', 'lshift'], ['int_add', 'int_sub', 'int_mul', 'lshift'])
_define_comparison('eq', lambda order: order == 0)
_define_comparison('ne', lambda order: order != 0)
_define_comparison('lt', lambda order: order < 0)
_define_comparison('le', lambda order: order <= 0)
_define_comparison('gt', lambda order: order > 0)
_define_comparison('ge', lambda order: order >= 0)
map(_define_with_int, 'div floordiv divmod and_ or_ xor'.split())

NULLRBIGINT, ONERBIGINT, ONENEGATIVERBIGINT = rbigint(), rbigint([1], 1), rbigint([1], -1)


def gcd_binary(a, b):
    if a < 0 or b < 0:
        raise ValueError
    while b:
        a, b = b, a % b
    return a


def gcd_lehmer(a, b):
    return a.gcd(b)


def bit_length_int(val):
    return 64 - prim('int_clz', intmask(abs(val)))


def frombytes_int(s, byteorder, signed):
    return rbigint.frombytes(s, byteorder, signed).toint()


def tobytes_int(intval, nbytes, byteorder, signed):
    return rbigint.fromint(intval).tobytes(nbytes, byteorder, signed)


def _from_word(magnitude, sign):
    high = magnitude >> SHIFT & 3
    return rbigint([magnitude & MASK, high], sign, 2) if high else rbigint([magnitude], sign, 1)


def normalized(digits, sign):
    size = loops.significant(digits, len(digits))
    if len(digits) > 2 * size + 4:
        digits = magnitudes.copied(digits, size, size)
    return rbigint(digits, sign if get_digit(digits, size - 1) != 0 else 0, size)


def _trimmed(digits, sign):
    """Like `normalized`, where only the top digit can be a leading zero and the sign is right."""
    return rbigint(digits, sign, len(digits) - (get_digit(digits, len(digits) - 1) == 0))
_trimmed._always_inline_ = True


def _sum(a, a_sign, b, b_sign):
    if a.size == 1 and b.size == 1:
        return rbigint.fromint(a._digits[0] * a_sign + b._digits[0] * b_sign)
    if a.size < b.size or (
            a_sign != b_sign and loops.compare(a._digits, a.size, b._digits, b.size) < 0):
        a, a_sign, b, b_sign = b, b_sign, a, a_sign
    z, x, y = [0] * (a.size + 1), a._digits, b._digits
    if b.size <= _SHORT_SUM:
        carry = loops.short_sum(z, 0, x, 0, a.size, y, 0, b.size, a_sign * b_sign, 0)
    elif a_sign == b_sign:
        carry = loops.add(z, 0, x, 0, a.size, y, 0, b.size)
    else:
        carry = loops.subtract(z, 0, x, 0, a.size, y, 0, b.size)
    put_digit(z, a.size, carry)
    return _trimmed(z, a_sign) if get_digit(z, a.size - 1) != 0 else normalized(z, a_sign)


def _plus_digit(a, digit):
    """The digit has a sign."""
    if a.size == 1:
        return rbigint.fromint(a._digits[0] * a.sign + digit)
    z = [0] * (a.size + 1)
    put_digit(z, a.size, loops.propagate(z, 0, a._digits, 0, a.size, digit * a.sign))
    return normalized(z, a.sign)


def _scaled(a, digit, sign):
    z = [0] * (a.size + 1)
    put_digit(z, a.size, loops.scale(z, 0, a._digits, 0, a.size, digit, 0))
    return _trimmed(z, sign) if digit != 0 else normalized(z, 0)


def _modulo_digit(a, digit):
    rest = int(loops.divide_by_digit([0] * a.size, a._digits, a.size, digit))
    return rbigint([digit - rest if rest and a.sign < 0 else rest], int(rest != 0), 1)


def _bitwise(a, op, b):
    if a.sign >= 0 and b.sign >= 0:
        return normalized(magnitudes.bitwise_of_magnitudes(a, op, b), 1)
    return normalized(*magnitudes.bitwise(a, op, b))
_bitwise._annspecialcase_ = 'specialize:arg(1)'


@elidable
def _divrem(a, b):
    """The quotient rounded toward zero, and the remainder that goes with it."""
    if b.sign == 0:
        raise ZeroDivisionError("long division or modulo by zero")
    if a.size < b.size:
        return NULLRBIGINT, a
    if min(b.size, a.size - b.size) > DIVISION_CUTOFF:
        whole, left = _division().divide(a.abs(), b.abs())
        return whole if a.sign == b.sign else whole.neg(), left if a.sign > 0 else left.neg()
    quotient, rest = magnitudes.divide(a._digits, a.size, b._digits, b.size)
    return normalized(quotient, a.sign * b.sign), normalized(rest, a.sign)


def _reduced(x, modulus):
    return x if modulus is None else x.mod(modulus)


def _power(base, exponent, modulus):
    """A long exponent is taken four bits at a time."""
    length = exponent.bit_length()
    step = 4 if length > 128 else 1
    powers = [_reduced(ONERBIGINT, modulus), base]
    while len(powers) < 1 << step:
        powers.append(_reduced(powers[-1].mul(base), modulus))
    result = powers[0]
    for start in range((length - 1) // step * step, -1, -step):
        for _ in range(step):
            result = _reduced(result.mul(result), modulus)
        bits = exponent._bits_from(start) & len(powers) - 1
        if bits:
            result = _reduced(result.mul(powers[bits]), modulus)
    return result
