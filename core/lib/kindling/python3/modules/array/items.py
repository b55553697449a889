"""The type codes of `array`: how an item becomes the bits of a word and back."""
from kindling.intrinsics import prim
from kindling.python3 import py
from kindling.python3.numbers import words
from kindling.python3.text.strings import character
from rpython.rlib.rstruct.ieee import float_unpack


class ItemType(object):
    _immutable_fields_ = ['code', 'size']

    def __init__(self, code, size):
        self.code = code
        self.size = size


class _Character(ItemType):
    def value_of(self, bits):
        if bits > 0x10ffff:
            raise py.error('ValueError', "character U+%s is not in range [U+0000; U+10ffff]",
                           '%x' % bits)
        return character(bits)

    def bits_of(self, item):
        if not isinstance(item, py.Str) or len(item.value) != 1:
            raise py.error('TypeError', "array item must be unicode character")
        return ord(item.value[0])


class _Real(ItemType):
    def value_of(self, bits):
        return py.Float(float_unpack(bits, self.size))

    def bits_of(self, item):
        value = py.to_float(item)
        return prim('float_to_bits', value) if self.size == 8 else words.cast_to_single(value)


class _Integer(ItemType):
    """`name` is that of the C type. CPython first converts some items to that of `wider`."""
    _immutable_fields_ = ['is_signed', 'least', 'most']

    def __init__(self, code, size, name, wider=None):
        ItemType.__init__(self, code, size)
        self.is_signed = code.islower()
        self.least, self.most = words.bounds(min(size, 7), self.is_signed)
        self.name = name
        self.wider = wider

    def value_of(self, bits):
        return words.from_word(bits, self.size, self.is_signed)

    def bits_of(self, item):
        if isinstance(item, py.Int) and self.least <= item.value <= self.most:
            return item.value
        return self._checked_bits(py.index(item))

    def _checked_bits(self, integer):
        if self.wider is not None:
            self.wider.bits_of(integer)
        is_long_long, takes_unsigned_word = self.code in u'qQ', self.code in u'ILQ'
        if takes_unsigned_word and integer.sign() < 0:
            raise py.error('OverflowError', "can't convert negative %s",
                           "int to unsigned" if is_long_long else "value to unsigned int")
        if not (isinstance(integer, py.Int)
                or takes_unsigned_word and words.is_unsigned_word(integer)):
            if is_long_long:
                raise py.error('OverflowError', "int too big to convert")
            raise py.error('OverflowError', "Python int too large to convert to C %s",
                           "unsigned long" if takes_unsigned_word else "long")
        bits = words.low_word(integer)
        if self.size < 8 and not self.least <= bits <= self.most:
            raise py.error('OverflowError', "%s is %s", self.name,
                           "less than minimum" if integer.sign() < 0 else "greater than maximum")
        return bits


_SHORT, _INT = _Integer(u'h', 2, "signed short integer"), _Integer(u'i', 4, "signed integer")
ITEM_TYPES = [
    _Integer(u'b', 1, "signed char", _SHORT), _Integer(u'B', 1, "unsigned byte integer"),
    _Character(u'u', 4), _SHORT, _Integer(u'H', 2, "unsigned short", _INT), _INT,
    _Integer(u'I', 4, "unsigned int"), _Integer(u'l', 8, "long"),
    _Integer(u'L', 8, "unsigned long"),
    _Integer(u'q', 8, "long long"), _Integer(u'Q', 8, "unsigned long long"),
    _Real(u'f', 4), _Real(u'd', 8)]
CODES = u''.join([_type.code for _type in ITEM_TYPES])
