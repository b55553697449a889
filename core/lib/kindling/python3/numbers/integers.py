"""`int` and `bool`: their classes and their operators."""
from kindling.intrinsics import intmask, ovfcheck, prim
from kindling.python3 import py
from kindling.python3.model.objects import Object
from rpython.rlib.rbigint import rbigint

# The hash of a number is its value modulo this prime, so that equal numbers have equal hashes.
HASH_BITS = 61
HASH_MODULUS = (1 << HASH_BITS) - 1
# An integer of at most this magnitude is exact as a float.
EXACT_IN_FLOAT = 1 << 53
SMALLEST = -1 << 63
# No memory holds an integer with this many bits.
_TOO_MANY_BITS = 1 << 34


class Integer(Object):
    """The operators here take integers of any size. `Int` has the short ways."""
    _attrs_ = ()

    def bigint(self):
        raise AssertionError

    def sign(self):
        raise AssertionError

    def as_float(self):
        raise AssertionError

    def format(self, spec):
        if not spec:
            return py.str(self)
        from kindling.python3.numbers.formats import format_integer
        return format_integer(self, spec)

    def truth(self):
        return self.sign() != 0

    def compare(self, operator, other):
        if isinstance(other, Integer):
            return py.order_result(operator, order(self, other))
        return None

    def add(self, other):
        if isinstance(other, Int):
            try:
                if isinstance(self, Int):
                    return Int(ovfcheck(self.value + other.value))
            except OverflowError:
                pass
            return new_long(self.bigint().int_add(other.value))
        return new_long(self.bigint().add(other.bigint())) if isinstance(other, Integer) else None

    def sub(self, other):
        if isinstance(self, Int) and isinstance(other, Int):
            try:
                return Int(ovfcheck(self.value - other.value))
            except OverflowError:
                pass
        return new_long(self.bigint().sub(other.bigint())) if isinstance(other, Integer) else None

    def mul(self, other):
        if isinstance(other, Int):
            try:
                if isinstance(self, Int):
                    return Int(ovfcheck(self.value * other.value))
            except OverflowError:
                pass
            return new_long(self.bigint().int_mul(other.value))
        return new_long(self.bigint().mul(other.bigint())) if isinstance(other, Integer) else None

    def truediv(self, other):
        if not isinstance(other, Integer):
            return None
        if other.sign() == 0:
            raise py.error('ZeroDivisionError', "division by zero")
        if is_exact_in_float(self) and is_exact_in_float(other):
            return py.Float(self.as_float() / other.as_float())
        try:
            return py.Float(self.bigint().truediv(other.bigint()))
        except OverflowError:
            raise py.error('OverflowError', "integer division result too large for a float")

    def floordiv(self, other):
        if not isinstance(other, Integer):
            return None
        if other.sign() == 0:
            raise py.error('ZeroDivisionError', "integer division or modulo by zero")
        if isinstance(self, Int) and isinstance(other, Int) and self.value != SMALLEST:
            return Int(self.value // other.value)
        return new_long(self.bigint().floordiv(other.bigint()))

    def mod(self, other):
        if not isinstance(other, Integer):
            return None
        if other.sign() == 0:
            raise py.error('ZeroDivisionError', "integer modulo by zero")
        if isinstance(self, Int) and isinstance(other, Int) and self.value != SMALLEST:
            return Int(self.value % other.value)
        return new_long(self.bigint().mod(other.bigint()))

    def divmod(self, other):
        if not isinstance(other, Integer):
            return None
        if isinstance(self, Int) or other.sign() == 0:
            return py.Tuple([self.floordiv(other), self.mod(other)])
        quotient, rest = self.bigint().divmod(other.bigint())
        return py.Tuple([new_long(quotient), new_long(rest)])

    def pow(self, other):
        if not isinstance(other, Integer):
            return None
        from kindling.python3.numbers.powers import integer_power
        return integer_power(self, other)

    def lshift(self, other):
        if not isinstance(other, Integer):
            return None
        count = _shift_count(other)
        if isinstance(self, Int):
            if count < 64 and self.value << count >> count == self.value:
                return Int(self.value << count)
            if self.value == 0:
                return Int(0)
        if count == _TOO_MANY_BITS:
            if other.bigint().bit_length() > 66:
                raise py.error('OverflowError', "too many digits in integer")
            raise MemoryError
        return new_long(self.bigint().lshift(count))

    def rshift(self, other):
        if not isinstance(other, Integer):
            return None
        if isinstance(self, Int):
            return Int(self.value >> min(_shift_count(other), 63))
        return new_long(self.bigint().rshift(_shift_count(other)))

    def and_(self, other):
        if isinstance(self, Int) and isinstance(other, Int):
            return other.bitwise_result(self, self.value & other.value)
        if isinstance(other, Int) and other.value >= 0:
            return Int(intmask(self.bigint().uintmask()) & other.value)
        return new_long(self.bigint().and_(other.bigint())) if isinstance(other, Integer) else None

    def or_(self, other):
        if isinstance(self, Int) and isinstance(other, Int):
            return other.bitwise_result(self, self.value | other.value)
        return new_long(self.bigint().or_(other.bigint())) if isinstance(other, Integer) else None

    def xor(self, other):
        if isinstance(self, Int) and isinstance(other, Int):
            return other.bitwise_result(self, self.value ^ other.value)
        return new_long(self.bigint().xor(other.bigint())) if isinstance(other, Integer) else None

    def neg(self):
        if isinstance(self, Int) and self.value != SMALLEST:
            return Int(-self.value)
        return new_long(self.bigint().neg())

    def pos(self):
        return plain(self)

    def abs(self):
        return self.neg() if self.sign() < 0 else plain(self)

    def invert(self):
        return Int(~self.value) if isinstance(self, Int) else new_long(self.bigint().invert())


def _reflect(name, method):
    def reflected(self, other):
        return getattr(other, method)(self) if isinstance(other, Integer) else None
    reflected.__name__ = 'r' + name
    setattr(Integer, reflected.__name__, reflected)


for _method in 'add sub mul truediv floordiv mod divmod pow lshift rshift and_ or_ xor'.split():
    _reflect(_method.rstrip('_'), _method)


class Int(Integer):
    _immutable_fields_ = ['value']

    def __init__(self, value):
        self.value = value

    def bigint(self):
        return rbigint.fromint(self.value)

    def sign(self):
        return cmp(self.value, 0)

    def as_float(self):
        return float(self.value)

    def bitwise_result(self, left, value):
        """The result of `&`, `|` or `^`, whose type this right operand may decide."""
        return Int(value)

    def repr(self):
        return widened('%d' % self.value)

    def hash(self):
        if prim('uint_le', self.value, HASH_MODULUS - 1):
            return self.value
        return signed_hash(prim('uint_rem', abs(self.value), HASH_MODULUS), self.value < 0)


class Long(Integer):
    _immutable_fields_ = ['value']

    def __init__(self, value):
        self.value = value

    def bigint(self):
        return self.value

    def sign(self):
        return self.value.sign

    def as_float(self):
        try:
            return self.value.tofloat()
        except OverflowError:
            raise py.error('OverflowError', "int too large to convert to float")

    def repr(self):
        limit = DIGIT_LIMIT.value
        # A digit has fewer than four bits, so a huge number is refused before it is converted.
        if limit == 0 or self.value.bit_length() < 4 * limit:
            text = self.value.str()
            if limit == 0 or len(text) - (self.value.sign < 0) <= limit:
                return widened(text)
        raise py.error('ValueError', "Exceeds the limit (%d digits) for integer string conversion; "
                       "use sys.set_int_max_str_digits() to increase the limit", limit)

    def hash(self):
        from rpython.rlib.rbigint.loops import SHIFT
        total = 0
        for i in range(self.value.numdigits() - 1, -1, -1):
            total = (doubled_hash(total, SHIFT % HASH_BITS) + self.value.digit(i)) % HASH_MODULUS
        return signed_hash(total, self.value.sign < 0)


class Bool(Int):
    def bitwise_result(self, left, value):
        return new_bool(value != 0) if type(left) is Bool else Int(value)

    def repr(self):
        return u'True' if self.value else u'False'


class _DigitLimit(object):
    """What `sys.set_int_max_str_digits` sets. 0 is no limit."""

    def __init__(self):
        self.value = 4300


DIGIT_LIMIT = _DigitLimit()
TRUE, FALSE = Bool(1), Bool(0)


def new_bool(condition):
    return TRUE if condition else FALSE
new_bool._always_inline_ = True


def new_long(value):
    return Int(value.toint()) if value.fits_int() else Long(value)


def to_bigint(integer):
    assert isinstance(integer, Integer)
    return integer.bigint()


def plain(integer):
    """The value of a bool, or of an instance of a subclass, as an exact `int`."""
    return Int(integer.value) if isinstance(integer, Int) else Long(to_bigint(integer))


def order(left, right):
    """-1, 0 or 1, for two Integers."""
    if isinstance(left, Int):
        return cmp(left.value, right.value) if isinstance(right, Int) else -right.sign()
    return left.sign() if isinstance(right, Int) else cmp(left.bigint()._compare(right.bigint()), 0)


def is_exact_in_float(integer):
    return isinstance(integer, Int) and -EXACT_IN_FLOAT <= integer.value <= EXACT_IN_FLOAT


def doubled_hash(residue, times):
    """`residue * 2 ** times` modulo HASH_MODULUS, for `times` from 0 to 60."""
    return residue << times & HASH_MODULUS | residue >> HASH_BITS - times


def signed_hash(residue, is_negative):
    if not is_negative:
        return residue
    return -2 if residue == 1 else -residue


def widened(text):
    """A str of Latin-1 as unicode."""
    from kindling.narrow_text import decode
    return decode(text, 256)


def _shift_count(count):
    if count.sign() < 0:
        raise py.error('ValueError', "negative shift count")
    return min(count.value, _TOO_MANY_BITS) if isinstance(count, Int) else _TOO_MANY_BITS


INT = py.builtin_type('int', [Int, Long], is_base=True)
INT.methods_in('kindling.python3.numbers.integer_methods', '''__trunc__ __floor__ __ceil__ __round__
    __getnewargs__ conjugate real imag numerator denominator bit_length bit_count as_integer_ratio
    to_bytes from_bytes''')
INT.method('self', name='__int__')(plain)
INT.method('self', name='__index__')(plain)
INT.method('self', name='__float__')(lambda self: py.Float(self.as_float()))
BOOL = py.builtin_type('bool', Bool, base=INT)


@INT.direct_call('x=, /, base=')
def call_int(x, base):
    from kindling.python3.numbers.conversions import to_integer
    return to_integer(x, base)


@INT.constructor('cls, x=, /, base=')
def new_int(cls, x, base):
    integer = call_int(x, base)
    if cls is INT:
        return integer
    if cls is BOOL:
        raise py.error('TypeError', "int.__new__(bool) is not safe, use bool.__new__()")
    if isinstance(integer, Int):
        return py.make(Int, cls, integer.value)
    return py.make(Long, cls, to_bigint(integer))


@BOOL.constructor
def new_truth(cls, x=None):
    return new_bool(x is not None and py.truth(x))
