"""UTF-16 and UTF-32 for `runicode`, whose units are 2 or 4 bytes wide.

The byte order is 'little', 'big' or 'native', which is told by a mark and is little without one.
"""
from rpython.rlib.rstring import StringBuilder, UnicodeBuilder

MARK = 0xfeff
HIGH, LOW, PAST_SURROGATES = 0xd800, 0xdc00, 0xe000


def unit_at(s, position, width, is_big):
    unit = 0
    for i in range(width):
        unit = unit << 8 | ord(s[position + (i if is_big else width - 1 - i)])
    return unit


def _read(s, position, size, width, is_big):
    """The code point, its end and None; or -1, the end of what is wrong, and a message."""
    if position + width > size:
        return -1, size, 'truncated data'
    code, end = unit_at(s, position, width, is_big), position + width
    if code > 0x10ffff:
        return -1, size, 'codepoint not in range(0x110000)'
    if width == 4 or not HIGH <= code < PAST_SURROGATES:
        return code, end, None
    if end + width > size:
        return -1, size, 'unexpected end of data'
    if code >= LOW:
        return -1, end, 'illegal encoding'
    low = unit_at(s, end, width, is_big)
    if not LOW <= low < PAST_SURROGATES:
        return -1, end, 'illegal UTF-16 surrogate'
    return 0x10000 + (code - HIGH << 10) + low - LOW, end + width, None


def decode(s, size, errors, final, errorhandler, width, byteorder):
    position, is_big, result = 0, byteorder == 'big', UnicodeBuilder(size // width)
    if byteorder == 'native' and size >= width:
        is_big = unit_at(s, 0, width, True) == MARK
        if unit_at(s, 0, width, is_big) == MARK:
            position = width
    while position < size:
        code, end, message = _read(s, position, size, width, is_big)
        if message is None:
            result.append(unichr(code))
        elif not final and message in ('truncated data', 'unexpected end of data'):
            break
        else:
            text, end = errorhandler(errors, 'utf%d' % (8 * width), message, s, position, end)
            result.append(text)
        position = end
    return result.build(), position
decode._annspecialcase_ = 'specialize:call_location'


def write_code(result, code, width, is_big):
    if width == 2 and code > 0xffff:
        write_code(result, HIGH + (code - 0x10000 >> 10), width, is_big)
        code = LOW + (code & 0x3ff)
    for i in range(width):
        result.append(chr(code >> 8 * (width - 1 - i if is_big else i) & 0xff))


def encode(s, size, errors, errorhandler, allow_surrogates, width, byteorder):
    position, is_big, result = 0, byteorder == 'big', StringBuilder(size * width)
    if byteorder == 'native':
        write_code(result, MARK, width, is_big)
    while position < size:
        code = ord(s[position])
        if allow_surrogates or not HIGH <= code < PAST_SURROGATES:
            write_code(result, code, width, is_big)
            position += 1
            continue
        text, data, position = errorhandler(
            errors, 'utf%d' % (8 * width), 'surrogates not allowed', s, position, position + 1)
        if data is not None:
            result.append(data)
        else:
            for character in text:
                write_code(result, ord(character), width, is_big)
    return result.build()
encode._annspecialcase_ = 'specialize:call_location'
