"""Integers of a fixed size, and arithmetic that wraps or reports overflow."""
from kindling.intrinsics import (
    check, generic, inline, intmask, is_a, ovfcheck, prim, we_are_translated)

LONG_BIT = LONGLONG_BIT = 64
LONG_BIT_SHIFT = 6
LONG_MASK = LONGLONG_MASK = (1 << 64) - 1
LONG_TEST = LONGLONG_TEST = 1 << 63
maxint = 0x7fffffffffffffff
long_typecode = 'l'
INT_MAX, INT_MIN, UINT_MAX = 2147483647, -2147483648, 4294967295
SHRT_MAX, SHRT_MIN, USHRT_MAX = 32767, -32768, 65535

longlongmask = intmask
longlongmax = maxint
is_emulated_long = False


class base_int(long):
    """What a sized integer is at import time: a long that wraps after every operation."""

    def __new__(cls, value=0):
        value = long(value) & cls.MASK
        if cls.SIGNED and value >> cls.BITS - 1:
            value -= 1 << cls.BITS
        return long.__new__(cls, value)

    def __neg__(self):
        return type(self)(-long(self))

    def __pos__(self):
        return self

    def __abs__(self):
        return type(self)(abs(long(self)))

    def __invert__(self):
        return type(self)(~long(self))

    def __lshift__(self, count):
        return type(self)(long(self) << long(count))

    def __rshift__(self, count):
        return type(self)(long(self) >> long(count))

    def __pow__(self, exponent, modulus=None):
        return type(self)(pow(long(self), long(exponent), modulus or 1 << self.BITS))


def _common_type(a, b):
    """The wider type, or at equal width the unsigned one. A plain integer takes the other's."""
    if not isinstance(b, base_int) or (a.BITS, b.SIGNED) >= (b.BITS, a.SIGNED):
        return type(a)
    return type(b)


def _define_operator(name, operation):
    def apply(self, other, is_reflected=False):
        if not isinstance(other, (int, long)):
            return NotImplemented
        cls = _common_type(self, other)
        a, b = long(cls(self)), long(cls(other))
        return cls(operation(b, a) if is_reflected else operation(a, b))
    setattr(base_int, '__%s__' % name, apply)
    setattr(base_int, '__r%s__' % name, lambda self, other: apply(self, other, True))


_define_operator('add', lambda a, b: a + b)
_define_operator('sub', lambda a, b: a - b)
_define_operator('mul', lambda a, b: a * b)
_define_operator('div', lambda a, b: a // b)
_define_operator('floordiv', lambda a, b: a // b)
_define_operator('mod', lambda a, b: a % b)
_define_operator('and', lambda a, b: a & b)
_define_operator('or', lambda a, b: a | b)
_define_operator('xor', lambda a, b: a ^ b)

_types = {}


def build_int(name, sign, bits, force_creation=False):
    if bits == 128:
        return r_longlonglong if sign else r_ulonglonglong
    if bits not in (8, 16, 32, 64):
        raise NotImplementedError("Kindling has no integers of %d bits" % bits)
    key = (bits, bool(sign))
    if key not in _types:
        _types[key] = type(name, (base_int,), {
            '_integer_': key, 'BITS': bits, 'SIGNED': bool(sign), 'MASK': (1 << bits) - 1})
    return _types[key]


r_int = r_longlong = build_int('r_int', True, 64)
r_int64 = int
r_uint = r_ulonglong = r_uint64 = build_int('r_uint', False, 64)
r_int32 = build_int('r_int32', True, 32)
r_uint32 = build_int('r_uint32', False, 32)


def _wide_integer(name):
    """Stands for a class of `kindling.wide_integers`, which few programs need to load."""
    def make(value=0):
        from kindling import wide_integers
        return getattr(wide_integers, name).of(value)
    return inline(make)


r_longlonglong, r_ulonglonglong = _wide_integer('Signed128'), _wide_integer('Unsigned128')
LONGLONGLONG_BIT = 128


@inline
def longlonglongmask(n):
    return r_longlonglong(n)


class _StoredFloat(object):
    """`float()` and `==` are all that can be done with one."""

    _is_value_ = True
    _immutable_fields_ = ['_value']

    def __float__(self):
        return self._value

    def _equals_(self, other):
        return self._value == other._value

    def __eq__(self, other):
        return type(self) is type(other) and self._equals_(other)

    def __ne__(self, other):
        return not self == other

    def __hash__(self):
        return hash(self._value)


class r_singlefloat(_StoredFloat):
    """A float rounded to single precision."""

    def __init__(self, floatval):
        self._value = prim('float_single', float(floatval))


class r_longfloat(_StoredFloat):
    """C's `long double`, which has no more precision than a float here."""

    def __init__(self, floatval):
        self._value = float(floatval)


@inline
def widen(n):
    """An `int` for every narrower type."""
    if we_are_translated():
        if is_a(n, 'float') or isinstance(n, r_uint):
            return n
        return intmask(n)
    return n if isinstance(n, (float, r_uint)) else intmask(n)


@inline
def is_valid_int(r):
    if we_are_translated():
        return is_a(r, 'int', 'bool')
    return isinstance(r, (int, long)) and -maxint - 1 <= r <= maxint


def ovfcheck_float_to_int(x):
    if not -9223372036854775808.0 <= x < 9223372036854775808.0:
        raise OverflowError
    return int(x)


ovfcheck_float_to_longlong = ovfcheck_float_to_int


def _checked_int32(operation):
    def compute(x, y):
        result = operation(intmask(x), intmask(y))
        if not INT_MIN <= result <= INT_MAX:
            raise OverflowError
        return result
    return generic(compute)


ovfcheck_int32_add = _checked_int32(lambda x, y: x + y)
ovfcheck_int32_sub = _checked_int32(lambda x, y: x - y)
ovfcheck_int32_mul = _checked_int32(lambda x, y: x * y)


def int_between(n, m, p):
    """`n <= m < p`, given that `n <= p`."""
    return prim('uint_lt', intmask(m - n), intmask(p - n))


def int_force_ge_zero(n):
    return max(n, 0)


def int_c_div(x, y):
    """Rounds toward zero, as C does."""
    check('zero', y != 0)
    return prim('int_div', x, y)


def int_c_mod(x, y):
    check('zero', y != 0)
    return prim('int_rem', x, y)


@generic
def highest_bit(n):
    """The exponent of a power of two."""
    assert n and not n & n - 1
    return prim('int_ctz', intmask(n))


@generic
def byteswap(n):
    if isinstance(n, float):
        return prim('bits_to_float', _swap_integer(prim('float_to_bits', n)))
    if isinstance(n, r_singlefloat):
        from rpython.rlib.longlong2float import singlefloat2uint, uint2singlefloat
        return uint2singlefloat(_swap_integer(singlefloat2uint(n)))
    return _swap_integer(n)


@generic
def _swap_integer(n):
    value = r_uint(n)
    swapped = r_uint(0)
    for _ in range(_class_of(n).BITS // 8):
        swapped = swapped << 8 | value & 0xff
        value >>= 8
    return _class_of(n)(swapped)
_swap_integer._jit_unroll_safe_ = True


def uint_mul_high(a, b):
    """The upper half of the 128-bit product."""
    a_low, a_high, b_low, b_high = a & 0xffffffff, a >> 32, b & 0xffffffff, b >> 32
    first = a_high * b_low + (a_low * b_low >> 32)
    second = a_low * b_high + (first & 0xffffffff)
    return a_high * b_high + (first >> 32) + (second >> 32)


def mulmod(a, b, c):
    """`a * b % c` with no overflow, for a positive `c`."""
    assert c > 0
    return intmask(r_longlonglong(a) * b % c)


def check_support_int128():
    return True


def string_to_int(s, base=10, allow_underscores=False, no_implicit_octal=False, max_str_digits=0,
                  disallow_whitespace_after_sign=False):
    """Reads an integer as Python does. Raises ParseStringError or ParseStringOverflowError."""
    from rpython.rlib.rstring import NumberStringParser, ParseStringOverflowError
    parser = NumberStringParser(s, s, base, 'int', allow_underscores, no_implicit_octal, 0, -1,
                                max_str_digits, disallow_whitespace_after_sign)
    value = 0
    digit = parser.next_digit()
    while digit >= 0:
        try:
            value = ovfcheck(value * parser.base)
            value = ovfcheck(value + parser.sign * digit)
        except OverflowError:
            raise ParseStringOverflowError(parser)
        digit = parser.next_digit()
    return value


def _integer_class(tp):
    """The class of integers that a class or a low-level type stands for."""
    return r_int if tp is int else getattr(tp, '_type', tp)
_integer_class._annspecialcase_ = 'specialize:memo'


def is_signed_integer_type(tp):
    return getattr(_integer_class(tp), 'SIGNED', False)
is_signed_integer_type._annspecialcase_ = 'specialize:memo'


def signedtype(t):
    return t in (bool, long) or is_signed_integer_type(t)
signedtype._annspecialcase_ = 'specialize:memo'


def most_pos_value_of(tp):
    cls = _integer_class(tp)
    return cls(cls.MASK >> cls.SIGNED)
most_pos_value_of._annspecialcase_ = 'specialize:memo'


def most_neg_value_of(tp):
    return ~most_pos_value_of(tp)
most_neg_value_of._annspecialcase_ = 'specialize:memo'


@inline
def _class_of(n):
    return _integer_class(type(n))


@inline
def most_pos_value_of_same_type(x):
    return most_pos_value_of(type(x))


@inline
def most_neg_value_of_same_type(x):
    return most_neg_value_of(type(x))
