"""JSON, at import time."""
import re

_ESCAPES = dict(zip('"\\\n\r\t\b\f', ['\\' + letter for letter in '"\\nrtbf']))
_UNESCAPES = dict(zip('"\\/nrtbf', u'"\\/\n\r\t\b\f'))
_WORDS = {'null': None, 'true': True, 'false': False}
_TOKEN = re.compile(r"""([][{},:]|"(?:[^"\\\0-\x1f]+(?=["\\])|\\["\\/nrtbf]|\\u[0-9a-fA-F]{4})*"|"""
                    r'-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][-+]?\d+)?|null|true|false|NaN|-?Infinity)'
                    r'[ \t\n\r]*')
_ESCAPED = re.compile(r'\\(?:u([dD][89abAB]..\\u[dD][c-fC-F]..)|u(....)|(.))')
_NOT_FINITE = {'nan': 'NaN', 'inf': 'Infinity', '-inf': '-Infinity'}


def _unescape(match):
    pair, code, letter = match.groups()
    if pair:
        return unichr((int(pair[:4], 16) - 0xd7c0 << 10) + int(pair[6:], 16) - 0xdc00)
    return unichr(int(code, 16)) if code else _UNESCAPES[letter]


def _tokens(text):
    """Each token with its position, and then an empty token."""
    position = len(text) - len(text.lstrip(' \t\n\r'))
    while position < len(text):
        match = _TOKEN.match(text, position)
        if match is None:
            raise ValueError('No JSON value at char %d' % position)
        yield match.group(1), position
        position = match.end()
    yield '', position


def loads(s, object_hook=None, object_pairs_hook=None):
    tokens = _tokens(s if isinstance(s, unicode) else s.decode('utf-8'))

    def expect(token, wanted):
        if token[0][:1] != wanted:
            raise ValueError('Expecting %r at char %d' % (wanted or 'the end', token[1]))
        return token

    def sequence(closing, read):
        items, token = [], next(tokens)
        while token[0] != closing:
            if items:
                expect(token, ',')
                token = next(tokens)
            items.append(read(token))
            token = next(tokens)
        return items

    def member(token):
        name = value(expect(token, '"'))
        expect(next(tokens), ':')
        return name, value(next(tokens))

    def value(token):
        text = token[0]
        if text == '[':
            return sequence(']', value)
        if text == '{':
            pairs = sequence('}', member)
            if object_pairs_hook is not None:
                return object_pairs_hook(pairs)
            return dict(pairs) if object_hook is None else object_hook(dict(pairs))
        if text in _WORDS:
            return _WORDS[text]
        if text in ']},:':
            raise ValueError('No JSON value at char %d' % token[1])
        if text[0] == '"':
            return _ESCAPED.sub(_unescape, text[1:-1]) if '\\' in text else text[1:-1]
        return int(text) if text.lstrip('-').isdigit() else float(text)

    result = value(next(tokens))
    expect(next(tokens), '')
    return result


def load(fp, **options):
    return loads(fp.read(), **options)


def _escape(character, ensure_ascii):
    code = ord(character)
    if character in _ESCAPES:
        return _ESCAPES[character]
    if 0x20 <= code < 0x7f or code >= 0x7f and not ensure_ascii:
        return character if code >= 0x80 else chr(code)
    if code > 0xffff:
        return '\\u%04x\\u%04x' % (0xd7c0 + (code >> 10), 0xdc00 | code & 0x3ff)
    return '\\u%04x' % code


def dumps(obj, ensure_ascii=True, indent=None, separators=(', ', ': '), default=None,
          sort_keys=False):
    comma, colon = separators or (', ', ': ')

    def enclose(opening, parts, closing, depth):
        if indent is None or not parts:
            return opening + comma.join(parts) + closing
        inner, outer = ['\n' + ' ' * indent * level for level in (depth + 1, depth)]
        return opening + inner + (comma + inner).join(parts) + outer + closing

    def member(key, value, depth):
        if not isinstance(key, (basestring, int, long, float, type(None))):
            raise TypeError('key %r is not a string' % (key,))
        name = key if isinstance(key, basestring) else write(key, depth)
        return write(name, depth) + colon + write(value, depth + 1)

    def write(value, depth):
        if value is None or isinstance(value, bool):
            return 'null' if value is None else str(value).lower()
        if isinstance(value, (int, long)):
            return str(value)
        if isinstance(value, float):
            return _NOT_FINITE.get(repr(value), repr(value))
        if isinstance(value, basestring):
            text = value.decode('utf-8') if isinstance(value, str) and ensure_ascii else value
            return '"' + ''.join([_escape(character, ensure_ascii) for character in text]) + '"'
        if isinstance(value, (list, tuple)):
            return enclose('[', [write(item, depth + 1) for item in value], ']', depth)
        if isinstance(value, dict):
            keys = sorted(value) if sort_keys else value
            return enclose('{', [member(key, value[key], depth) for key in keys], '}', depth)
        if default is None:
            raise TypeError('%r is not JSON serializable' % (value,))
        return write(default(value), depth)

    return write(obj, 0)


def dump(obj, fp, **options):
    fp.write(dumps(obj, **options))
