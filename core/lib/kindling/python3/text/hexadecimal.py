"""`hex` and `fromhex` of bytes."""
from kindling.python3 import py
from kindling.python3.numbers.conversions import digit_value
from kindling.python3.text import properties
from kindling.python3.text.escapes import HEX_DIGITS
from kindling.python3.text.sequences import for_each_kind, text_argument
from rpython.rlib.rstring import StringBuilder, UnicodeBuilder


def _separator(sep):
    if py.length(sep) != 1:
        raise py.error('ValueError', "sep must be length 1.")
    if not isinstance(sep, py.Str) and not isinstance(sep, py.Bytes):
        raise py.error('TypeError', "sep must be str or bytes.")
    text = sep.value if isinstance(sep, py.Str) else py.widened(py.data_of(sep))
    if not properties.is_ascii(text):
        raise py.error('ValueError', "sep must be ASCII.")
    return text


def _to_hex(data, separator, group):
    """Groups count from the right, or from the left if `group` is negative."""
    result = UnicodeBuilder(2 * len(data))
    for i in range(len(data)):
        if i > 0 and group != 0 and (len(data) - i if group > 0 else i) % group == 0:
            result.append(separator)
        result.append(HEX_DIGITS[ord(data[i]) >> 4])
        result.append(HEX_DIGITS[ord(data[i]) & 15])
    return result.build()


def _digit(text, position):
    digit = digit_value(chr(ord(text[position]))) if position < len(text) else 16
    if digit >= 16:
        raise _not_hexadecimal(position)
    return digit


def _not_hexadecimal(position):
    return py.error('ValueError', "non-hexadecimal number found in fromhex() arg at position %d",
                    position)


def _from_hex(text):
    for position in range(len(text)):
        if ord(text[position]) >= 128:
            raise _not_hexadecimal(position)
    result, position = StringBuilder(), 0
    while position < len(text):
        if properties.is_ascii_space(ord(text[position])):
            position += 1
        else:
            result.append(chr(_digit(text, position) << 4 | _digit(text, position + 1)))
            position += 2
    return result.build()


@for_each_kind
def _define(kind):
    if kind.is_text:
        return

    @kind.type.method('self, /, sep=, bytes_per_sep=')
    def hex(self, sep, bytes_per_sep):
        group = 1 if bytes_per_sep is None else py.to_index(bytes_per_sep)
        if sep is None:
            return py.Str(_to_hex(self.data(), u'', 0))
        return py.Str(_to_hex(self.data(), _separator(sep), group))

    @kind.type.class_method
    def fromhex(cls, string):
        result = kind.wrap(_from_hex(text_argument(string, "fromhex() argument")))
        return result if cls is kind.type else py.call(cls, result)
