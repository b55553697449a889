"""Text with backslash escapes, as `repr` and `ascii` write it."""
from kindling.intrinsics import elidable
from rpython.rlib.rstring import UnicodeBuilder

HEX_DIGITS = u'0123456789abcdef'


@elidable
def quoted(text, is_ascii):
    """`is_ascii` escapes all other characters, whether or not they are printable."""
    quote = u'"' if u"'" in text and u'"' not in text else u"'"
    result = UnicodeBuilder(len(text) + 2)
    result.append(quote)
    for char in text:
        if char == quote:
            result.append(u'\\')
        if u' ' <= char <= u'~' and char != u'\\':
            result.append(char)
        else:
            append_escaped(result, ord(char), is_ascii)
    result.append(quote)
    return result.build()


def append_escaped(result, code, is_ascii):
    from kindling.python3.text.properties import is_printable
    short = u'\\\t\n\r'.find(unichr(code))
    if short >= 0:
        result.append(u'\\')
        result.append(u'\\tnr'[short])
    elif is_printable(code) and (code < 128 or not is_ascii):
        result.append(unichr(code))
    else:
        append_code(result, code)


def append_code(result, code):
    digits = 2 if code < 0x100 else 4 if code < 0x10000 else 8
    result.append(u'\\')
    result.append(u'xuU'[digits >> 2])
    while digits > 0:
        digits -= 1
        result.append(HEX_DIGITS[code >> 4 * digits & 15])


@elidable
def without_non_ascii(text):
    result = UnicodeBuilder(len(text))
    for char in text:
        if ord(char) < 128:
            result.append(char)
        else:
            append_code(result, ord(char))
    return result.build()
