"""Integers of 128 bits: instances with two unsigned words, whose operators wrap.

Inference knows them by `_is_wide_integer_`, and calls `_equals_` for `==`, `__nonzero__` for a test
of truth, and `__int__` for `intmask` and the narrower types.
"""
from kindling.intrinsics import check, generic, inline, intmask, is_a, we_are_translated
from rpython.rlib.rarithmetic import r_uint, uint_mul_high

WORD = 2.0 ** 64


class Wide(object):
    _is_wide_integer_ = True
    _immutable_fields_ = ['high', 'low']

    def __init__(self, high, low):
        self.high, self.low = r_uint(high), r_uint(low)

    def __int__(self):
        return intmask(self.low)

    def __hash__(self):
        return hash(long(self))

    def __nonzero__(self):
        return self.high | self.low != 0


def _divide(a, b):
    """The quotient and the remainder of two unsigned numbers."""
    check('zero', b.high | b.low != 0)
    if a.high | b.high == 0:
        return Unsigned128(0, a.low // b.low), Unsigned128(0, a.low % b.low)
    quotient, shift = Unsigned128(0, 0), 0
    while shift < 127 and b <= a >> shift + 1:
        shift += 1
    while shift >= 0:
        quotient <<= 1
        if b <= a >> shift:
            a, quotient = a - (b << shift), quotient | 1
        shift -= 1
    return quotient, a


def _define(name, signed):
    @inline
    def of(value):
        if isinstance(value, Wide):
            return cls(value.high, value.low)
        if not we_are_translated():
            return cls(long(value) >> 64, long(value))
        if is_a(value, 'float'):
            high = r_uint(abs(value) / WORD)
            magnitude = cls(high, r_uint(abs(value) - float(high) * WORD))
            return -magnitude if value < 0.0 else magnitude
        return cls(-1 if is_a(value, 'int') and value < 0 else 0, value)

    def is_negative(a):
        return signed and intmask(a.high) < 0

    def add(a, b):
        low = a.low + b.low
        return cls(a.high + b.high + (low < a.low), low)

    def multiply(a, b):
        return cls(uint_mul_high(a.low, b.low) + a.high * b.low + a.low * b.high, a.low * b.low)

    def divide(a, b):
        """Rounds down."""
        quotient, rest = _divide(Unsigned128.of(abs(a)), Unsigned128.of(abs(b)))
        quotient, rest = of(quotient), -of(rest) if is_negative(a) else of(rest)
        if is_negative(a) == is_negative(b):
            return quotient, rest
        return (~quotient, rest + b) if rest else (-quotient, rest)

    def order(a, b):
        if is_negative(a) != is_negative(b):
            return -1 if is_negative(a) else 1
        return cmp(a.high, b.high) or cmp(a.low, b.low)

    class cls(Wide):
        def __neg__(a):
            return ~a + 1

        def __pos__(a):
            return a

        def __abs__(a):
            return -a if is_negative(a) else a

        def __invert__(a):
            return cls(~a.high, ~a.low)

        @generic
        def __lshift__(a, count):
            bits = intmask(count) & 63
            if intmask(count) & 64:
                return cls(a.low << bits, 0)
            return cls(a.high << bits | a.low >> 1 >> 63 - bits, a.low << bits)

        @generic
        def __rshift__(a, count):
            bits = intmask(count) & 63
            high = r_uint(intmask(a.high) >> bits) if signed else a.high >> bits
            if intmask(count) & 64:
                return cls(-1 if is_negative(a) else 0, high)
            return cls(high, a.low >> bits | a.high << 1 << 63 - bits)

        @generic
        def __cmp__(a, b):
            return order(a, of(b))

        @generic
        def _equals_(a, b):
            return order(a, of(b)) == 0

        def __float__(a):
            """The bits that are shifted out stick to the last one, so that rounding happens once."""
            rest, scale = Unsigned128.of(abs(a)), -1.0 if is_negative(a) else 1.0
            while rest.high:
                rest, scale = rest >> 1 | rest & 1, scale * 2.0
            return float(rest.low) * scale

        def __long__(a):
            return (long(intmask(a.high) if signed else a.high) << 64) + long(a.low)

        def decimal(a):
            rest, text = Unsigned128.of(abs(a)), ''
            while rest.high:
                rest, digit = _divide(rest, Unsigned128(0, 10))
                text = str(digit.low) + text
            return ('-' if is_negative(a) else '') + str(rest.low) + text

    def define_operator(name, operation):
        setattr(cls, '__%s__' % name, generic(lambda a, b: operation(a, of(b))))
        setattr(cls, '__r%s__' % name, generic(lambda a, b: operation(of(b), a)))

    define_operator('add', add)
    define_operator('sub', lambda a, b: add(a, -b))
    define_operator('mul', multiply)
    define_operator('div', lambda a, b: divide(a, b)[0])
    define_operator('floordiv', lambda a, b: divide(a, b)[0])
    define_operator('mod', lambda a, b: divide(a, b)[1])
    define_operator('and', lambda a, b: cls(a.high & b.high, a.low & b.low))
    define_operator('or', lambda a, b: cls(a.high | b.high, a.low | b.low))
    define_operator('xor', lambda a, b: cls(a.high ^ b.high, a.low ^ b.low))
    cls.__name__, cls.of = name, staticmethod(of)
    return cls


Signed128, Unsigned128 = _define('r_longlonglong', True), _define('r_ulonglonglong', False)
