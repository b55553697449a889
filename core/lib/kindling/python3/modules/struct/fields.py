"""The fields of a `struct` format: where each lies, and how its value becomes bytes and back."""
from kindling.intrinsics import intmask
from kindling.python3 import py
from kindling.python3.model.errors import error_of_type
from kindling.python3.model.exception_types import define, derive
from kindling.python3.numbers import words
from kindling.python3.numbers.conversions import is_convertible
from kindling.python3.text.properties import is_ascii_space
from kindling.python3.text.sequences import LARGEST
from rpython.rlib.rstruct.ieee import bits_at, float_pack, float_unpack

ERROR = derive('struct.error', define('Exception'))

_CODES = 'xcbB?sphHeiIflLqQdnNP'
_NATIVE_SIZES = [1, 1, 1, 1, 1, 1, 1, 2, 2, 2, 4, 4, 4, 8, 8, 8, 8, 8, 8, 8, 8]
_ONLY_NATIVE = 'nNP'


def error(message):
    return error_of_type(ERROR, [py.Str(py.widened(message))])


class Field(object):
    """`count` values of `size` bytes each. A string is one value."""
    _immutable_fields_ = ['code', 'offset', 'size', 'count', 'order']

    def __init__(self, code, offset, size, count, order):
        self.code = code
        self.offset = offset
        self.size = size
        self.count = count
        # '@' for the native format, and else '<' or '>'.
        self.order = order

    def read(self, data, position):
        code, size = self.code, self.size
        if code == 's' or code == 'c':
            return py.Bytes(data[position:position + size])
        if code == 'p':
            length = min(ord(data[position]), size - 1) if size > 0 else 0
            return py.Bytes(data[position + 1:position + 1 + length])
        bits = bits_at(data, position, size, self.order == '>')
        if code == '?':
            return py.new_bool(bits != 0)
        if code in 'efd':
            return py.Float(float_unpack(bits, size))
        return words.from_word(bits, size, code.islower())

    def write(self, result, value):
        if self.code in 'csp':
            result.append(self._string(value))
            return
        if self.code == '?':
            bits = int(py.truth(value))
        else:
            bits = self._float_bits(value) if self.code in 'efd' else self._integer_bits(value)
        for i in range(self.size):
            result.append(chr(bits >> 8 * (self.size - 1 - i if self.order == '>' else i) & 0xff))

    def _string(self, value):
        if self.code == 'c':
            if not isinstance(value, py.Bytes) or value.size() != 1:
                raise error("char format requires a bytes object of length 1")
            return value.value
        if not isinstance(value, py.Buffer) or not value.is_byte_string:
            raise error("argument for '%s' must be a bytes object" % self.code)
        data = value.data()
        if self.code == 'p':
            data = chr(max(min(len(data), min(self.size - 1, 255)), 0)) + data
        return data[:self.size] + '\0' * (self.size - len(data))

    def _float_bits(self, value):
        if not is_convertible(value):
            raise error("required argument is not a float")
        try:
            number = py.to_float(value)
        except py.Raised:
            raise error("required argument is not a float")
        if self.code == 'f' and self.order == '@':
            return words.cast_to_single(number)
        try:
            return intmask(float_pack(number, self.size))
        except OverflowError:
            if isinstance(value, py.Integer):
                raise error("int too large to convert")
            raise py.error('OverflowError', "float too large to pack with %s format", self.code)

    def _integer_bits(self, value):
        if not py.is_index(value):
            raise error("required argument is not an integer")
        integer, code, is_signed = py.index(value), self.code, self.code.islower()
        has_c_name = self.size == 1 or self.size == 2 and self.order != '>'
        may_be_negative = is_signed or has_c_name or code == 'P'
        if not (may_be_negative and isinstance(integer, py.Int)
                or not is_signed and not has_c_name and words.is_unsigned_word(integer)):
            is_wide = code == 'P' or self.size == 8 and self.order == '>'
            raise error("int too large to convert" if is_wide else "argument out of range")
        bits = words.low_word(integer)
        if self.size < 8:
            least, most = words.bounds(self.size, is_signed)
            if not least <= bits <= most:
                c_name = ('' if is_signed else 'u') + ('byte' if self.size == 1 else 'short')
                raise error("%s format requires %d <= number <= %d"
                            % (c_name if has_c_name else "'%s'" % code, least, most))
        return bits


def _size_of(code, order):
    position = _CODES.find(code)
    if position < 0 or order != '@' and code in _ONLY_NATIVE:
        raise error("bad char in struct format")
    return 4 if order != '@' and code in 'lL' else _NATIVE_SIZES[position]


def _too_long():
    return error("total struct size too long")


def parse(text):
    """The fields that have values, and the size of all."""
    if '\0' in text:
        raise error("embedded null character")
    has_order = len(text) > 0 and text[0] in '@=<>!'
    order = '@' if not has_order or text[0] == '@' else '>' if text[0] in '>!' else '<'
    fields, offset, count = [], 0, -1
    for code in text[int(has_order):]:
        if code.isdigit():
            if count > (LARGEST - int(code)) // 10:
                raise _too_long()
            count = max(count, 0) * 10 + int(code)
        elif count >= 0 or not is_ascii_space(ord(code)):
            size, count = _size_of(code, order), abs(count)
            offset += -offset % size if order == '@' else 0
            if offset < 0 or count > (LARGEST - offset) // size:
                raise _too_long()
            if code in 'sp':
                fields.append(Field(code, offset, count, 1, order))
            elif code != 'x':
                fields.append(Field(code, offset, size, count, order))
            offset, count = offset + size * count, -1
    if count >= 0:
        raise error("repeat count given without format specifier")
    return fields, offset
