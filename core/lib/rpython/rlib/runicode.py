"""UTF-8, UTF-16, UTF-32, Latin-1 and ASCII. A decoder gives the text and the bytes that it used.

An error handler takes `(errors, encoding, message, input, start, end)`. A decoder's gives
`(unicode, position)`, an encoder's `(unicode, bytes or None, position)`.
"""
from kindling import narrow_text, utf_8
from kindling.intrinsics import inline, is_a, we_are_translated
from rpython.rlib.rstring import StringBuilder, UnicodeBuilder

MAXUNICODE = 0x10ffff
BYTEORDER = 'little'
UNICHR = unichr
ORD = ord


def _for_each_caller(func):
    func._annspecialcase_ = 'specialize:call_location'
    return func


def default_unicode_error_decode(errors, encoding, msg, s, startingpos, endingpos):
    if errors == 'replace':
        return u'\ufffd', endingpos
    if errors == 'ignore':
        return u'', endingpos
    raise UnicodeDecodeError(encoding, s, startingpos, endingpos, msg)


def default_unicode_error_encode(errors, encoding, msg, u, startingpos, endingpos):
    if errors == 'replace':
        return u'?', None, endingpos
    if errors == 'ignore':
        return u'', None, endingpos
    raise UnicodeEncodeError(encoding, u, startingpos, endingpos, msg)


@inline
def _decode_narrow(s, size, limit):
    if we_are_translated() and is_a(s, 'str') and size == len(s):
        return narrow_text.decode(s, limit)
    return None


@inline
def _encode_narrow(s, size, limit):
    if we_are_translated() and is_a(s, 'unicode') and size == len(s):
        return narrow_text.encode(s, limit)
    return None


def _sequence_length(first):
    """The length of the UTF-8 sequence that starts with this byte, or 0 if none does."""
    if first < 0x80:
        return 1
    if first < 0xc2 or first > 0xf4:
        return 0
    return 2 + (first >= 0xe0) + (first >= 0xf0)


def _valid_bytes(s, start, stop, allow_surrogates):
    """How many bytes of `s[start:stop]` begin a sequence. The second byte rules out overlong forms,
    surrogates and what lies past the last code point."""
    first = ord(s[start])
    low = 0xa0 if first == 0xe0 else 0x90 if first == 0xf0 else 0x80
    high = 0x8f if first == 0xf4 else 0x9f if first == 0xed and not allow_surrogates else 0xbf
    position = start + 1
    while position < stop and low <= ord(s[position]) <= high:
        low, high = 0x80, 0xbf
        position += 1
    return position - start


def _code_point(s, start, stop):
    """The code point of a valid sequence of several bytes."""
    code = ord(s[start]) & 0x7f >> stop - start
    for i in range(start + 1, stop):
        code = code << 6 | ord(s[i]) & 0x3f
    return code


@_for_each_caller
def str_decode_utf_8(s, size, errors, final=False, errorhandler=None, allow_surrogates=False):
    if errorhandler is None:
        errorhandler = default_unicode_error_decode
    if we_are_translated() and is_a(s, 'str') and size == len(s):
        text = utf_8.decode(s)
        if text is not None:
            return text, size
    result = UnicodeBuilder(size)
    position = _decode_valid_utf_8(s, 0, size, result, allow_surrogates)
    while position < size:
        length = _sequence_length(ord(s[position]))
        end = position + _valid_bytes(s, position, min(position + length, size), allow_surrogates)
        if length == 0:
            message = 'invalid start byte'
        elif end < size:
            message = 'invalid continuation byte'
        elif final:
            message = 'unexpected end of data'
        else:
            break
        replacement, position = errorhandler(errors, 'utf8', message, s, position, end)
        result.append(replacement)
        position = _decode_valid_utf_8(s, position, size, result, allow_surrogates)
    return result.build(), position


def _decode_valid_utf_8(s, position, size, result, allow_surrogates):
    """Decodes up to the first invalid sequence, and gives its position."""
    while position < size:
        code = ord(s[position])
        if code < 0x80:
            length = 1
        elif 0xc2 <= code < 0xe0 and position + 1 < size and ord(s[position + 1]) & 0xc0 == 0x80:
            length, code = 2, (code & 0x1f) << 6 | ord(s[position + 1]) & 0x3f
        else:
            length = _sequence_length(code)
            stop = position + length
            if stop > size or _valid_bytes(s, position, stop, allow_surrogates) != length:
                break
            code = _code_point(s, position, stop)
        result.append(unichr(code))
        position += length
    return position


@_for_each_caller
def unicode_encode_utf_8(s, size, errors, errorhandler=None, allow_surrogates=False):
    if errorhandler is None:
        errorhandler = default_unicode_error_encode
    if we_are_translated() and is_a(s, 'unicode') and size == len(s):
        encoded = utf_8.encode(s)
        if encoded is not None:
            return encoded
    result = StringBuilder(size + (size >> 2))
    position = _encode_utf_8(s, 0, size, result, allow_surrogates)
    while position < size:
        text, data, position = errorhandler(
            errors, 'utf8', 'surrogates not allowed', s, position, position + 1)
        if data is not None:
            result.append(data)
        else:
            _encode_utf_8(text, 0, len(text), result, True)
        position = _encode_utf_8(s, position, size, result, allow_surrogates)
    return result.build()


def _encode_utf_8(s, position, size, result, allow_surrogates):
    """Gives the position of the first surrogate that is not allowed. A pair is one character."""
    while position < size:
        code = ord(s[position])
        if 0xd800 <= code <= 0xdfff:
            if not allow_surrogates:
                break
            if code < 0xdc00 and position + 1 < size and 0xdc00 <= ord(s[position + 1]) <= 0xdfff:
                position += 1
                code = 0x10000 + (code - 0xd800 << 10) + ord(s[position]) - 0xdc00
        position += 1
        if code < 0x80:
            result.append(chr(code))
            continue
        following = 1 + (code >= 0x800) + (code >= 0x10000)
        result.append(chr((0xff80 >> following | code >> 6 * following) & 0xff))
        while following > 0:
            following -= 1
            result.append(chr(0x80 | code >> 6 * following & 0x3f))
    return position


def _single_byte_codec(encoding, limit):
    message = 'ordinal not in range(%d)' % limit

    @_for_each_caller
    def decode(s, size, errors, final=False, errorhandler=None):
        if errorhandler is None:
            errorhandler = default_unicode_error_decode
        narrow = _decode_narrow(s, size, limit)
        if narrow is not None:
            return narrow, size
        result = UnicodeBuilder(size)
        position = 0
        while position < size:
            if ord(s[position]) < limit:
                result.append(unichr(ord(s[position])))
                position += 1
            else:
                text, position = errorhandler(errors, encoding, message, s, position, position + 1)
                result.append(text)
        return result.build(), position

    @_for_each_caller
    def encode(p, size, errors, errorhandler=None):
        if errorhandler is None:
            errorhandler = default_unicode_error_encode
        narrow = _encode_narrow(p, size, limit)
        if narrow is not None:
            return narrow
        result = StringBuilder(size)
        position = 0
        while position < size:
            if ord(p[position]) < limit:
                result.append(chr(ord(p[position])))
                position += 1
                continue
            start = end = position
            while end < size and ord(p[end]) >= limit:
                end += 1
            text, data, position = errorhandler(errors, encoding, message, p, start, end)
            if data is not None:
                result.append(data)
                continue
            for character in text:
                if ord(character) >= limit:
                    raise UnicodeEncodeError(encoding, p, start, end, message)
                result.append(chr(ord(character)))
        return result.build()

    return decode, encode


str_decode_ascii, unicode_encode_ascii = _single_byte_codec('ascii', 128)
str_decode_latin_1, unicode_encode_latin_1 = _single_byte_codec('latin-1', 256)


def fast_str_decode_ascii(s):
    """Raises ValueError for what is not ASCII."""
    text, _ = str_decode_ascii(s, len(s), 'ignore')
    if len(text) != len(s):
        raise ValueError
    return text


def _wide_codec(width, byteorder):
    """UTF-16 or UTF-32, which `wide_codecs` has: few programs need to load it."""
    @_for_each_caller
    def decode(s, size, errors, final=True, errorhandler=None):
        from kindling import wide_codecs
        if errorhandler is None:
            errorhandler = default_unicode_error_decode
        return wide_codecs.decode(s, size, errors, final, errorhandler, width, byteorder)

    @_for_each_caller
    def encode(s, size, errors, errorhandler=None, allow_surrogates=True):
        from kindling import wide_codecs
        if errorhandler is None:
            errorhandler = default_unicode_error_encode
        return wide_codecs.encode(s, size, errors, errorhandler, allow_surrogates, width, byteorder)

    return decode, encode


for _width in 2, 4:
    for _suffix, _order in ('', 'native'), ('_le', 'little'), ('_be', 'big'):
        _name = 'utf_%d%s' % (8 * _width, _suffix)
        globals()['str_decode_' + _name], globals()['unicode_encode_' + _name] = (
            _wide_codec(_width, _order))
