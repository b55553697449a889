"""The methods of `int`."""
from kindling.python3 import py
from kindling.python3.numbers.integers import BOOL, INT, Int, new_bool, new_long, order, plain
from kindling.python3.text.sequences import is_given, text_argument

for _name in '__trunc__', '__floor__', '__ceil__', 'conjugate':
    INT.method('self', name=_name)(plain)
for _name in 'real', 'numerator':
    INT.getter(name=_name)(plain)


@INT.getter
def imag(self):
    return Int(0)


@INT.getter
def denominator(self):
    return Int(1)


@INT.method
def __getnewargs__(self):
    return py.Tuple([plain(self)])


@INT.method
def as_integer_ratio(self):
    return py.Tuple([plain(self), Int(1)])


@INT.method
def bit_length(self):
    return Int(self.bigint().bit_length())


@INT.method
def bit_count(self):
    return Int(self.bigint().bit_count())


@INT.method
def __round__(self, ndigits=None):
    places = py.index(ndigits) if is_given(ndigits) else Int(0)
    if places.sign() >= 0:
        return plain(self)
    unit = Int(10).pow(places.neg())
    quotient = py.index(self.floordiv(unit))
    side = order(py.index(self.mod(unit).mul(Int(2))), py.index(unit))
    if side > 0 or side == 0 and quotient.and_(Int(1)).truth():
        return quotient.add(Int(1)).mul(unit)
    return quotient.mul(unit)


def _byte_order(byteorder, what):
    name = u'big' if byteorder is None else text_argument(byteorder, what)
    if name != u'big' and name != u'little':
        raise py.error('ValueError', "byteorder must be either 'little' or 'big'")
    return 'big' if name == u'big' else 'little'


@INT.method('self, /, length=, byteorder=, *, signed=')
def to_bytes(self, length, byteorder, signed):
    count = 1 if length is None else py.to_index(length)
    name = _byte_order(byteorder, "to_bytes() argument 'byteorder'")
    is_signed = signed is not None and py.truth(signed)
    if count < 0:
        raise py.error('ValueError', "length argument must be non-negative")
    if self.sign() < 0 and not is_signed:
        raise py.error('OverflowError', "can't convert negative int to unsigned")
    try:
        return py.Bytes(self.bigint().tobytes(count, name, is_signed))
    except OverflowError:
        raise py.error('OverflowError', "int too big to convert")


@INT.class_method('cls, /, bytes, byteorder=, *, signed=')
def from_bytes(cls, source, byteorder, signed):
    from kindling.python3.numbers.words import from_word
    from kindling.python3.text.byte_sources import own_bytes, sequence_bytes
    from rpython.rlib.rbigint import rbigint
    from rpython.rlib.rstruct.ieee import bits_at
    name = _byte_order(byteorder, "from_bytes() argument 'byteorder'")
    is_signed = signed is not None and py.truth(signed)
    own = own_bytes(source)
    data = sequence_bytes(source, "bytes") if own is None else own.value
    if 0 < len(data) <= 8:
        integer = from_word(bits_at(data, 0, len(data), name == 'big'), len(data), is_signed)
    else:
        integer = new_long(rbigint.frombytes(data, name, is_signed))
    if cls is BOOL:
        return new_bool(integer.truth())
    return integer if cls is INT else py.call(cls, integer)
