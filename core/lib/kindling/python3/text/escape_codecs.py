"""The codecs `unicode_escape` and `raw_unicode_escape`."""
from kindling import narrow_text
from kindling.python3 import py
from kindling.python3.numbers.conversions import digit_value
from kindling.python3.text.codec_errors import substitute_for_bytes
from kindling.python3.text.escapes import append_code, append_escaped
from rpython.rlib.rstring import UnicodeBuilder

_LETTERS, _MEANINGS = '\\\'"abfnrtv', u'\\\'"\a\b\f\n\r\t\v'


def encode(text, is_raw):
    result = UnicodeBuilder(len(text))
    for char in text:
        if not is_raw:
            append_escaped(result, ord(char), True)
        elif ord(char) < 256:
            result.append(char)
        else:
            append_code(result, ord(char))
    return narrow_text.encode(result.build(), 256)


def _number(data, position, most, base):
    """The value of up to `most` digits, and their end."""
    value, stop = 0, min(position + most, len(data))
    while position < stop and digit_value(data[position]) < base:
        value = value * base + digit_value(data[position])
        position += 1
    return value, position


def _escape(data, position, is_raw, result):
    """Decodes what follows a backslash. Gives its end, and None or what is wrong with it."""
    letter = data[position]
    digits = 4 if letter == 'u' else 8 if letter == 'U' else 2 * (letter == 'x' and not is_raw)
    if digits:
        code, end = _number(data, position + 1, digits, 16)
        if end <= position + digits:
            return end, 'truncated \\' + letter + 'X' * digits + ' escape'
        if code > 0x10ffff:
            return end, '\\Uxxxxxxxx out of range' if is_raw else 'illegal Unicode character'
        result.append(unichr(code))
        return end, None
    if is_raw or letter not in _LETTERS and letter not in '01234567N\n':
        result.append(u'\\')
        result.append(unichr(ord(letter)))
    elif letter in _LETTERS:
        result.append(_MEANINGS[_LETTERS.find(letter)])
    elif letter == 'N':
        if not data.startswith('{', position + 1):
            return position + 1, 'malformed \\N character escape'
        py.unsupported(u"the names of characters")
    elif letter != '\n':
        code, end = _number(data, position, 3, 8)
        result.append(unichr(code))
        return end, None
    return position + 1, None


def decode(data, is_raw, errors):
    result, position = UnicodeBuilder(len(data)), 0
    while position < len(data):
        end, reason = position + 1, None
        if data[position] != '\\' or is_raw and end == len(data):
            result.append(unichr(ord(data[position])))
        elif end == len(data):
            reason = '\\ at end of string'
        else:
            end, reason = _escape(data, end, is_raw, result)
        if reason is not None:
            name = 'rawunicodeescape' if is_raw else 'unicodeescape'
            result.append(substitute_for_bytes(errors, name, reason, data, position, end))
        position = end
    return result.build()
