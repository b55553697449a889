"""`encode`, `decode` and `translate` of strings."""

_ALIASES = {
    'ascii': 'ascii', 'usascii': 'ascii',
    'latin1': 'latin-1', 'latin': 'latin-1', 'iso88591': 'latin-1',
    'utf8': 'utf8', 'u8': 'utf8',
    'hex': 'hex', 'stringescape': 'string-escape', 'unicodeescape': 'unicode-escape',
}
_LIMITS = {'ascii': 128, 'latin-1': 256}


def _codec(encoding):
    codec = _ALIASES.get((encoding or 'ascii').lower().replace('-', '').replace('_', ''))
    if codec is None:
        raise LookupError("the encoding %s is not supported" % encoding)
    return codec


def _substitute(error, errors, replacement):
    if errors in (None, 'strict'):
        raise error
    if errors not in ('ignore', 'replace'):
        raise LookupError("the error handler %s is not supported" % errors)
    return replacement if errors == 'replace' else ''


def _escaped(text):
    """The text as `repr` writes it between single quotes."""
    quoted = repr(text + '"')
    return quoted[quoted.index("'") + 1:-2]


def _unescaped(prefix, text):
    pieces = [piece.replace('\\"', '"').replace('"', '\\"') for piece in text.split('\\\\')]
    return eval('%s"""%s"""' % (prefix, '\\\\'.join(pieces)))


def encode(text, encoding=None, errors=None):
    codec = _codec(encoding)
    if codec == 'hex':
        return ''.join(['%02x' % ord(byte) for byte in str(text)])
    if codec == 'string-escape':
        return _escaped(str(text))
    text = unicode(text)
    if codec == 'unicode-escape':
        return _escaped(text).replace("\\'", "'")
    if codec == 'utf8':
        return text.encode('utf-8')
    limit, pieces = _LIMITS[codec], []
    for at, code in enumerate(map(ord, text)):
        if code < limit:
            pieces.append(chr(code))
        else:
            error = UnicodeEncodeError(codec, text, at, at + 1, 'ordinal not in range(%d)' % limit)
            pieces.append(_substitute(error, errors, '?'))
    return ''.join(pieces)


def _utf8_character(data, start):
    """The code point at `start`, or else the reason that it is invalid; and where it ends."""
    code = ord(data[start])
    if code < 0x80:
        return code, start + 1
    if not 0xc2 <= code <= 0xf4:
        return 'invalid start byte', start + 1
    size = 2 + (code >= 0xe0) + (code >= 0xf0)
    low, high = {0xe0: (0xa0, 0xbf), 0xf0: (0x90, 0xbf), 0xf4: (0x80, 0x8f)}.get(code, (0x80, 0xbf))
    code &= 0x7f >> size
    for at in range(start + 1, start + size):
        if at == len(data):
            return 'unexpected end of data', at
        if not low <= ord(data[at]) <= high:
            return 'invalid continuation byte', at
        code, low, high = code << 6 | ord(data[at]) & 0x3f, 0x80, 0xbf
    return code, start + size


def decode(data, encoding=None, errors=None):
    codec, data = _codec(encoding), str(data)
    if codec == 'hex':
        if len(data) % 2 or data.strip('0123456789abcdefABCDEF'):
            raise TypeError("not an even number of hexadecimal digits")
        return ''.join([chr(int(data[at:at + 2], 16)) for at in range(0, len(data), 2)])
    if codec.endswith('escape'):
        return _unescaped('u' if codec == 'unicode-escape' else 'b', data)
    pieces, at = [], 0
    while at < len(data):
        code, end = _utf8_character(data, at) if codec == 'utf8' else (ord(data[at]), at + 1)
        if codec == 'ascii' and code >= 128:
            code = 'ordinal not in range(128)'
        if isinstance(code, str):
            pieces.append(_substitute(UnicodeDecodeError(codec, data, at, end, code), errors, u'\ufffd'))
        else:
            pieces.append(unichr(code))
        at = end
    return u''.join(pieces)


def describe_error(encoding, text, start, end, reason):
    if isinstance(text, unicode):
        action, noun, culprit = 'encode', 'character', repr(text[start:end])
    else:
        action, noun, culprit = 'decode', 'byte', '0x' + encode(text[start:end], 'hex')
    if end == start + 1:
        place = '%s %s in position %d' % (noun, culprit, start)
    else:
        place = '%ss in position %d-%d' % (noun, start, end - 1)
    return "'%s' codec can't %s %s: %s" % (encoding, action, place, reason)


def translate(text, table, deleted=''):
    if isinstance(text, unicode):
        mapped = [table.get(ord(character), character) for character in text]
        return u''.join([unichr(to) if isinstance(to, int) else to or u'' for to in mapped])
    if table is not None and len(table) != 256:
        raise ValueError("translation table must be 256 characters long")
    return ''.join([table[ord(byte)] if table else byte for byte in str(text) if byte not in deleted])
