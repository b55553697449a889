"""UTF-16 and UTF-32. A codec is named as in `utf_16_be`, and one with no order uses a mark."""
from kindling.python3.text.codec_errors import (
    encode_error, substitute_for_bytes, substitute_for_text)
from kindling.python3.text.codecs import is_surrogate
from kindling.wide_codecs import HIGH, LOW, MARK, unit_at, write_code
from rpython.rlib.rstring import StringBuilder, UnicodeBuilder


def _has_order(codec):
    return codec.endswith(u'e')


def _width(codec):
    return 2 if codec.startswith(u'utf_16') else 4


def _name(width, has_order, is_big):
    return ('utf-16' if width == 2 else 'utf-32') + ('-be' if is_big else '-le') * has_order


def encode(text, codec, errors):
    width, is_big, result = _width(codec), codec.endswith(u'be'), StringBuilder()
    name = _name(width, _has_order(codec), is_big)
    if not _has_order(codec):
        write_code(result, MARK, width, is_big)
    for i in range(len(text)):
        if errors == u'surrogatepass' or not is_surrogate(ord(text[i])):
            write_code(result, ord(text[i]), width, is_big)
        elif errors == u'surrogateescape':
            raise encode_error(name, 'surrogates not allowed', text, i, i + 1)
        else:
            for char in substitute_for_text(errors, name, 'surrogates not allowed', text, i, i + 1):
                write_code(result, ord(char), width, is_big)
    return result.build()


def _read(data, position, width, is_big):
    """A code, its end, and None or what is wrong with it."""
    end = position + width
    if end > len(data):
        return 0, len(data), 'truncated data'
    code = unit_at(data, position, width, is_big)
    if code > 0x10ffff:
        return code, end, 'code point not in range(0x110000)'
    if not is_surrogate(code):
        return code, end, None
    if width == 4:
        return code, end, 'code point in surrogate code point range(0xd800, 0xe000)'
    if code >= LOW:
        return code, end, 'illegal encoding'
    if end + width > len(data):
        return code, len(data), 'unexpected end of data'
    low = unit_at(data, end, width, is_big) - LOW
    if not 0 <= low < LOW - HIGH:
        return code, end, 'illegal UTF-16 surrogate'
    return 0x10000 + (code - HIGH << 10) + low, end + width, None


def decode(data, codec, errors):
    width, is_big, result, position = _width(codec), codec.endswith(u'be'), UnicodeBuilder(), 0
    if not _has_order(codec) and len(data) >= width:
        is_big = unit_at(data, 0, width, True) == MARK
        position = width if unit_at(data, 0, width, is_big) == MARK else 0
    while position < len(data):
        code, end, reason = _read(data, position, width, is_big)
        if reason is None:
            result.append(unichr(code))
        elif errors == u'surrogatepass' and is_surrogate(code):
            result.append(unichr(code))
            end = position + width
        else:
            name = _name(width, True, is_big)
            result.append(substitute_for_bytes(errors, name, reason, data, position, end))
        position = end
    return result.build()
