"""`float`: its class and its operators."""
from kindling.intrinsics import prim
from kindling.python3 import py
from kindling.python3.model.objects import NE, Object
from kindling.python3.numbers.integers import (
    EXACT_IN_FLOAT, HASH_BITS, Int, Integer, doubled_hash, is_exact_in_float, new_bool, new_long,
    order, signed_hash, widened)

INFINITY = float('inf')
NAN = float('nan')
_INFINITY_HASH = 314159
_INT_RANGE = 9223372036854775808.0


class Float(Object):
    _immutable_fields_ = ['value']

    def __init__(self, value):
        self.value = value

    def repr(self):
        from kindling.floats import ADD_DOT_0, format_float
        if 0.0 < self.value < EXACT_IN_FLOAT and self.value == float(int(self.value)):
            return widened('%d.0' % int(self.value))
        return widened(format_float(self.value, 'r', 0, ADD_DOT_0))

    def format(self, spec):
        if not spec:
            return py.str(self)
        from kindling.python3.numbers.formats import format_real
        return format_real(self, self.value, spec)

    def hash(self):
        return Object.hash(self) if self.value != self.value else hash_float(self.value)

    def truth(self):
        return self.value != 0.0

    def compare(self, operator, other):
        if not is_real(other):
            return None
        if self.value != self.value or isinstance(other, Float) and other.value != other.value:
            return new_bool(operator == NE)
        return py.order_result(operator, order_of_float(self.value, other))

    def neg(self):
        return Float(-self.value)

    def pos(self):
        return Float(self.value)

    def abs(self):
        return Float(abs(self.value))


def is_real(number):
    return isinstance(number, Float) or isinstance(number, Integer)


def real_value(number):
    """The value of a Float or of an Integer."""
    if isinstance(number, Float):
        return number.value
    assert isinstance(number, Integer)
    return number.as_float()


def is_finite(value):
    return abs(value) < INFINITY


def order_of_float(value, other):
    """-1, 0 or 1, exactly. `other` is a Float or an Integer, and neither is NaN."""
    if not isinstance(other, Integer) or is_exact_in_float(other):
        right = real_value(other)
        return int(value > right) - int(value < right)
    if not is_finite(value):
        return 1 if value > 0.0 else -1
    # A float with a fraction is too small to be near the integer.
    return order(truncated(value), other)


def truncated(value):
    """The Integer next to a float, toward zero."""
    if -_INT_RANGE <= value < _INT_RANGE:
        return Int(int(value))
    if value != value:
        raise py.error('ValueError', "cannot convert float NaN to integer")
    if not is_finite(value):
        raise py.error('OverflowError', "cannot convert float infinity to integer")
    significand, exponent = decomposed(value)
    return new_long(Int(-significand if value < 0.0 else significand).bigint().lshift(exponent))


def decomposed(value):
    """Two ints, such that a finite float's magnitude is `significand * 2 ** exponent`."""
    bits = prim('float_to_bits', value)
    biased, fraction = bits >> 52 & 0x7ff, bits & (1 << 52) - 1
    return (fraction | 1 << 52 if biased else fraction), max(biased, 1) - 1075


def hash_float(value):
    if not is_finite(value):
        return signed_hash(_INFINITY_HASH, value < 0.0)
    significand, exponent = decomposed(value)
    return signed_hash(doubled_hash(significand, exponent % HASH_BITS), value < 0.0)


def _truediv(left, right):
    if right == 0.0:
        raise py.error('ZeroDivisionError', "float division by zero")
    return Float(left / right)


def _are_counts(left, right):
    """Whether both are positive and whole, so that a division needs no call of the host."""
    return (0.0 < left < EXACT_IN_FLOAT and 0.0 < right < EXACT_IN_FLOAT
            and left == float(int(left)) and right == float(int(right)))


def _floordiv(left, right):
    if right == 0.0:
        raise py.error('ZeroDivisionError', "float floor division by zero")
    if _are_counts(left, right):
        return Float(float(int(left) // int(right)))
    return Float(left // right)


def _mod(left, right):
    if right == 0.0:
        raise py.error('ZeroDivisionError', "float modulo")
    if _are_counts(left, right):
        return Float(float(int(left) % int(right)))
    return Float(left % right)


def _divmod(left, right):
    if right == 0.0:
        raise py.error('ZeroDivisionError', "float divmod()")
    return py.Tuple([_floordiv(left, right), _mod(left, right)])


def _pow(left, right):
    from kindling.python3.numbers.powers import float_power
    return float_power(left, right)


def _define_operator(name, compute):
    def direct(self, other):
        return compute(self.value, real_value(other)) if is_real(other) else None

    def reflected(self, other):
        return compute(real_value(other), self.value) if is_real(other) else None
    direct.__name__, reflected.__name__ = name, 'r' + name
    setattr(Float, name, direct)
    setattr(Float, 'r' + name, reflected)


_define_operator('add', lambda left, right: Float(left + right))
_define_operator('sub', lambda left, right: Float(left - right))
_define_operator('mul', lambda left, right: Float(left * right))
for _compute in _truediv, _floordiv, _mod, _divmod, _pow:
    _define_operator(_compute.__name__[1:], _compute)

FLOAT = py.builtin_type('float', Float, is_base=True)
FLOAT.methods_in('kindling.python3.numbers.float_methods', '''__trunc__ __floor__ __ceil__ __round__
    __getnewargs__ conjugate real imag is_integer as_integer_ratio''')
FLOAT.method('self', name='__int__')(lambda self: truncated(self.value))
FLOAT.method('self', name='__float__')(lambda self: Float(self.value))
FLOAT.methods_in('kindling.python3.numbers.hex_floats', 'hex fromhex')


@FLOAT.direct_call('x=, /')
def call_float(x):
    from kindling.python3.numbers.conversions import to_real
    if x is None:
        return Float(0.0)
    return x if type(x) is Float else Float(to_real(x))


@FLOAT.constructor('cls, x=, /, **named')
def new_float(cls, x, named):
    # The keywords are for the `__init__` of a subclass that has one.
    if named is not None and named.length() > 0 and not cls.overrides(u'__init__'):
        raise py.error('TypeError', "float() takes no keyword arguments")
    return py.make(Float, cls, call_float(x).value)
