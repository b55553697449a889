"""The error handlers of codecs. Each function gives what stands for a bad range, or raises."""
from kindling import narrow_text
from kindling.python3 import py
from kindling.python3.text.escapes import append_code
from kindling.python3.text.unicode_errors import unicode_error
from rpython.rlib.rstring import StringBuilder, UnicodeBuilder

_HANDLERS = [u'strict', u'ignore', u'replace', u'backslashreplace', u'xmlcharrefreplace',
             u'namereplace', u'surrogateescape', u'surrogatepass']
# `surrogateescape` stands in for a byte by the character that is so much higher.
_ESCAPED_BYTES = 0xdc00


def _check_handler(errors):
    if errors not in _HANDLERS:
        raise py.error('LookupError', "unknown error handler name '%s'", errors)


def _escaped(text):
    result = UnicodeBuilder()
    for char in text:
        append_code(result, ord(char))
    return result.build()


def substitute_for_bytes(errors, encoding, reason, data, start, end):
    _check_handler(errors)
    if errors == u'ignore':
        return u''
    if errors == u'replace':
        return u'\ufffd' + u''
    bad = py.widened(data[start:end])
    if errors == u'backslashreplace':
        return _escaped(bad)
    if errors == u'surrogateescape' and min([ord(char) for char in bad]) >= 128:
        return u''.join([unichr(_ESCAPED_BYTES + ord(char)) for char in bad])
    if errors == u'xmlcharrefreplace' or errors == u'namereplace':
        raise py.error('TypeError', "don't know how to handle UnicodeDecodeError in error callback")
    raise unicode_error('UnicodeDecodeError', encoding, py.Bytes(data), start, end, reason)


def substitute_for_text(errors, encoding, reason, text, start, end):
    _check_handler(errors)
    if errors == u'namereplace':
        py.unsupported(u"the error handler namereplace")
    if errors == u'backslashreplace':
        return narrow_text.encode(_escaped(text[start:end]), 128)
    result = StringBuilder()
    for position in range(start, end):
        code = ord(text[position])
        if errors == u'replace':
            result.append('?')
        elif errors == u'xmlcharrefreplace':
            result.append('&#' + str(code) + ';')
        elif errors == u'surrogateescape' and 128 <= code - _ESCAPED_BYTES < 256:
            result.append(chr(code - _ESCAPED_BYTES))
        elif errors == u'surrogatepass' and encoding == 'utf-8':
            result.append('\xed' + chr(0x80 | code >> 6 & 0x3f) + chr(0x80 | code & 0x3f))
        elif errors != u'ignore':
            raise encode_error(encoding, reason, text, position, end)
    return result.build()


def encode_error(encoding, reason, text, start, end):
    return unicode_error('UnicodeEncodeError', encoding, py.Str(text), start, end, reason)
