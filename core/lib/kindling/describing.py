"""The text of containers, instances and classes, and `repr`."""
from kindling.formatting import to_str
from kindling.intrinsics import class_name, elidable, generic, is_a


@generic
def describe(value):
    if is_a(value, 'tuple'):
        if len(value) == 0:
            return '()'
        if len(value) == 1:
            return '(' + to_str(value[0]) + ',)'
        return '(' + _fields(value) + ')'
    if value is None:
        return 'None'
    if is_a(value, 'array', 'list'):
        return '[' + ', '.join([to_str(item) for item in value]) + ']'
    if is_a(value, 'dict', 'r_dict'):
        entries = [to_str(key) + ': ' + to_str(item) for key, item in value.iteritems()]
        return '{' + ', '.join(entries) + '}'
    if is_a(value, 'class'):
        return class_name(value)
    if is_a(value, 'pointer'):
        return hex(value._hash_()) if value else '0x0'
    if is_a(value, 'instance'):
        return _describe_instance(value)
    return '<function>'


@generic
def _fields(values):
    if len(values) == 1:
        return to_str(values[0])
    return to_str(values[0]) + ', ' + _fields(values[1:])


@generic
def _describe_instance(instance):
    from kindling.identity import identity_hash
    return '<%s object at 0x%x>' % (class_name(instance), identity_hash(instance))


@generic
def represent(value):
    if is_a(value, 'char', 'str'):
        return _quote(value)
    if is_a(value, 'float'):
        return _shortest(value)
    return to_str(value)


def _shortest(value):
    from kindling.floats import ADD_DOT_0, format_float
    return format_float(value, 'r', 0, ADD_DOT_0)


@elidable
def _quote(text):
    if text is None:
        return 'None'
    quote = '"' if "'" in text and '"' not in text else "'"
    pieces = [_escape(character, quote) for character in text]
    return quote + ''.join(pieces) + quote


def _escape(character, quote):
    if character == quote or character == '\\':
        return '\\' + character
    if ' ' <= character <= '~':
        return character
    named = '\t\n\r'.find(character)
    if named >= 0:
        return '\\' + 'tnr'[named]
    digits = '0123456789abcdef'
    return '\\x' + digits[ord(character) >> 4] + digits[ord(character) & 15]
