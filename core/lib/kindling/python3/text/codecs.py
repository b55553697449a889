"""Encoding and decoding. The names of encodings and of error handlers are unicode."""
from kindling import narrow_text, utf_8
from kindling.intrinsics import elidable
from kindling.python3 import py
from kindling.python3.text import properties
from kindling.python3.text.demand import refuse_codec, wants_codecs
from rpython.rlib import runicode

_SIGNATURE = '\xef\xbb\xbf'


@elidable
def _normalized(encoding):
    """Lower case, with an underscore for each run of other characters than letters and digits."""
    name = u''.join([char if properties.is_ascii_word(ord(char)) and char != u'_' or char == u'.'
                     else u' ' for char in encoding])
    return u'_'.join(name.lower().split())


def codec_name(encoding):
    """The name of an encoding's module in CPython."""
    from kindling.python3.text.tables.codec_names import IMPLEMENTED, OTHERS
    if encoding == u'utf-8':
        return u'utf_8'
    if encoding == u'ascii' or encoding == u'latin-1':
        return u'ascii' if encoding == u'ascii' else u'latin_1'
    name = _normalized(encoding)
    at = IMPLEMENTED.find(u' ' + name + u'=')
    if at >= 0:
        return IMPLEMENTED[at + len(name) + 2:IMPLEMENTED.find(u' ', at + 1)]
    if u' ' + name + u' ' in OTHERS:
        py.unsupported(u"the encoding " + encoding)
    raise py.error('LookupError', "unknown encoding: %s", encoding)


def _require_utf_8(encoding):
    if encoding != u'utf-8':
        refuse_codec(encoding)


def encode(text, encoding, errors):
    if not wants_codecs():
        _require_utf_8(encoding)
        return encode_utf_8(text, errors)
    from kindling.python3.text import escape_codecs, wide_codecs
    codec = codec_name(encoding)
    if codec == u'utf_8' or codec == u'utf_8_sig':
        data = encode_utf_8(text, errors)
        return data if codec == u'utf_8' else _SIGNATURE + data
    if codec == u'ascii' or codec == u'latin_1':
        return _encode_narrow(text, 128 if codec == u'ascii' else 256, errors)
    if codec.startswith(u'utf'):
        return wide_codecs.encode(text, codec, errors)
    return escape_codecs.encode(text, codec.startswith(u'raw'))


def decode(data, encoding, errors):
    if not wants_codecs():
        _require_utf_8(encoding)
        return decode_utf_8(data, errors)
    from kindling.python3.text import escape_codecs, wide_codecs
    codec = codec_name(encoding)
    if codec == u'utf_8' or codec == u'utf_8_sig':
        is_signed = codec == u'utf_8_sig' and data.startswith(_SIGNATURE)
        return decode_utf_8(data[len(_SIGNATURE):] if is_signed else data, errors)
    if codec == u'ascii':
        return runicode.str_decode_ascii(data, len(data), errors, True, _on_bad_bytes)[0]
    if codec == u'latin_1':
        return py.widened(data)
    if codec.startswith(u'utf'):
        return wide_codecs.decode(data, codec, errors)
    return escape_codecs.decode(data, codec.startswith(u'raw'), errors)


def decode_utf_8(data, errors):
    return runicode.str_decode_utf_8(data, len(data), errors, True, _on_bad_utf_8)[0]


def _on_bad_utf_8(errors, encoding, reason, data, start, end):
    if errors == u'surrogatepass' and data[start] == '\xed' and start + 2 < len(data):
        high, low = ord(data[start + 1]) - 0x80, ord(data[start + 2]) - 0x80
        if 0x20 <= high < 0x40 and 0 <= low < 0x40:
            return unichr(0xd000 | high << 6 | low) + u'', start + 3
    return _on_bad_bytes(errors, 'utf-8', reason, data, start, end)


def _on_bad_bytes(errors, encoding, reason, data, start, end):
    from kindling.python3.text.codec_errors import substitute_for_bytes
    return substitute_for_bytes(errors, encoding, reason, data, start, end), end


def encode_utf_8(text, errors):
    data = utf_8.encode(text)
    return _encode_in_runs(text, 0, errors) if data is None else data


def _encode_narrow(text, limit, errors):
    data = narrow_text.encode(text, limit)
    return _encode_in_runs(text, limit, errors) if data is None else data


def is_surrogate(code):
    return code >> 11 == 0xd800 >> 11


def _is_encodable(char, limit):
    return ord(char) < limit if limit else not is_surrogate(ord(char))


def _encode_in_runs(text, limit, errors):
    """Encodes a text that has errors, in UTF-8 if `limit` is 0."""
    from kindling.python3.text.codec_errors import substitute_for_text
    encoding = 'utf-8' if limit == 0 else 'ascii' if limit == 128 else 'latin-1'
    reason = 'ordinal not in range(%d)' % limit if limit else 'surrogates not allowed'
    pieces, end = [], 0
    while end < len(text):
        start, is_good = end, _is_encodable(text[end], limit)
        while end < len(text) and _is_encodable(text[end], limit) == is_good:
            end += 1
        if not is_good:
            pieces.append(substitute_for_text(errors, encoding, reason, text, start, end))
        elif limit:
            pieces.append(narrow_text.encode(text[start:end], limit))
        else:
            pieces.append(utf_8.encode(text[start:end]))
    return ''.join(pieces)
