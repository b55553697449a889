"""The built-in functions on text."""
from kindling.python3 import py
from kindling.python3.text.sequences import text_argument
from kindling.python3.text.strings import Str, ascii_escaped, character


def _chr(number):
    code = number.value if isinstance(number, py.Int) else py.to_clamped_index(number)
    if 0 <= code <= 0x10ffff:
        return character(code)
    if not -1 << 31 <= code < 1 << 31:
        raise py.error('OverflowError', "Python int too large to convert to C int")
    raise py.error('ValueError', "chr() arg not in range(0x110000)")


def _ord(string):
    if isinstance(string, Str):
        if len(string.value) == 1:
            return py.Int(ord(string.value[0]))
    elif not isinstance(string, py.Buffer) or not string.is_byte_string:
        raise py.error('TypeError', "ord() expected string of length 1, but %T found", string)
    elif string.length() == 1:
        return py.Int(ord(string.data()[0]))
    raise py.error('TypeError', "ord() expected a character, but string of length %d found",
                   string.length())


def _format(value, spec=None):
    text = u'' if spec is None else text_argument(spec, "format() argument 2")
    return Str(py.format(value, text))


def define(module):
    module.function(name='chr')(_chr)
    module.function(name='ord')(_ord)
    module.function(name='format')(_format)
    module.function(name='ascii')(lambda obj: Str(ascii_escaped(py.repr(obj))))
