"""The primitive low-level types, as far as casts need them."""
from rpython.rlib import rarithmetic


class Primitive(object):
    def __init__(self, name, size, convert):
        self._name = name
        self._size = size
        self._convert = convert

    def __repr__(self):
        return self._name

    def _freeze_(self):
        return True


def _primitive(name, size, from_number):
    def convert(value):
        if isinstance(value, (str, unicode)):
            return from_number(ord(value[0]))
        if isinstance(value, rarithmetic.r_singlefloat):
            return from_number(float(value))
        return from_number(value)
    convert._annspecialcase_ = 'specialize:argtypes'
    convert._always_inline_ = True
    return Primitive(name, size, convert)


def _inline(func):
    func._annspecialcase_ = 'specialize:argtypes'
    func._always_inline_ = True
    return func


@_inline
def _to_int(number):
    return rarithmetic.intmask(rarithmetic.r_int(number))


def build_number(name, cls, from_number=None):
    number = _primitive(name, cls.BITS // 8, from_number or cls)
    number._type = cls
    return number


Signed = SignedLongLong = build_number('Signed', rarithmetic.r_int, _to_int)
Unsigned = UnsignedLongLong = build_number('Unsigned', rarithmetic.r_uint)
Void = Primitive('Void', 0, None)
Float = _primitive('Float', 8, _inline(lambda number: float(number)))
SingleFloat = _primitive('SingleFloat', 4, _inline(lambda x: rarithmetic.r_singlefloat(float(x))))
Bool = _primitive('Bool', 1, _inline(lambda number: bool(number)))
Char = _primitive('Char', 1, _inline(lambda number: chr(_to_int(number) & 0xff)))
UniChar = _primitive('UniChar', 4, _inline(lambda number: unichr(_to_int(number) & 0xffffffff)))


def _converter(TYPE):
    return TYPE._convert
_converter._annspecialcase_ = 'specialize:memo'


def cast_primitive(TGT, value):
    """Converts as C does: an integer wraps, and a float is cut toward zero."""
    return _converter(TGT)(value)
cast_primitive._annspecialcase_ = 'specialize:call_location'
cast_primitive._always_inline_ = True


# Any other name imports too, and is refused if the running program needs it.
_absent_ = True
