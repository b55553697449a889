"""Conversions between str, unicode and bytearray."""
from kindling.intrinsics import generic, inline, is_a, new_like
from kindling.strings import copy_as, widen

_NO_BYTES = bytearray()


def _codec(prefix, encoding):
    from rpython.rlib import runicode
    name = encoding.lower().replace('-', '').replace('_', '')
    known = {'utf8': 'utf_8', 'ascii': 'ascii', 'latin1': 'latin_1', 'iso88591': 'latin_1'}
    if name not in known:
        raise LookupError("unknown encoding %r: RPython has utf-8, latin-1 and ascii" % encoding)
    return getattr(runicode, prefix + known[name])
_codec._annspecialcase_ = 'specialize:memo'


def _is_utf_8(encoding):
    """As in Python 2, the methods' UTF-8 lets surrogates through."""
    return _codec('str_decode_', encoding) is _codec('str_decode_', 'utf-8')
_is_utf_8._annspecialcase_ = 'specialize:memo'


def encode(text, encoding='ascii', errors='strict'):
    if _is_utf_8(encoding):
        return _codec('unicode_encode_', encoding)(widen(text), len(text), errors, None, True)
    return _codec('unicode_encode_', encoding)(widen(text), len(text), errors)
encode._annspecialcase_ = 'specialize:arg(1)'


def decode(data, encoding='ascii', errors='strict'):
    if _is_utf_8(encoding):
        return _codec('str_decode_', encoding)(widen(data), len(data), errors, True, None, True)[0]
    return _codec('str_decode_', encoding)(widen(data), len(data), errors, True)[0]
decode._annspecialcase_ = 'specialize:arg(1)'


@inline
def to_unicode(value):
    if is_a(value, 'unichar'):
        return widen(value)
    if is_a(value, 'unicode'):
        return u'None' if value is None else value
    return decode(str(value), 'ascii')


@generic
def to_bytearray(value):
    if is_a(value, 'int'):
        if value < 0:
            raise ValueError("negative count")
        return new_like(_NO_BYTES, value)
    if is_a(value, 'array', 'list'):
        result = new_like(_NO_BYTES, len(value))
        for i, item in enumerate(value):
            result[i] = ord(item) if is_a(item, 'char') else ord(chr(item))
        return result
    return copy_as(_NO_BYTES, widen(value), 0, len(value))
