"""What `str`, `bytes` and `bytearray` have in common.

A module of shared methods hands `for_each_kind` a function that defines them for one _kind_. A kind
is a class that tells how the three types differ:

    type             the Python type
    is_text          whether values are unicode, and not str
    value(self)      the contents of an instance
    wrap(value)      a new instance of the exact type
    unchanged(self)  what a method gives that finds nothing to change
    operand(obj, message_format)
                     the contents of an argument. `str` raises TypeError with the format
"""
from kindling.intrinsics import elidable, generic, get_item, new_like, set_item
from kindling.python3 import py

LARGEST = 0x7fffffffffffffff

_SHARED_METHODS = {
    'searches': 'find rfind index rindex count startswith endswith',
    'splitting': 'split rsplit splitlines partition rpartition',
    'editing': 'join replace strip lstrip rstrip removeprefix removesuffix',
    'padding': 'ljust rjust center zfill expandtabs',
    'classes': 'isalpha isalnum isdigit isspace isascii islower isupper istitle',
    'cases': 'lower upper swapcase capitalize title',
}
_kinds, _definers = [], []


def add_kind(kind):
    "NOT_RPYTHON"
    _kinds.append(kind)
    for module, names in _SHARED_METHODS.items():
        kind.type.methods_in('kindling.python3.text.' + module, names)
    for define in _definers:
        define(kind)


def shared_names():
    "NOT_RPYTHON"
    return ' '.join(_SHARED_METHODS.values()).split()


def for_each_kind(define):
    "NOT_RPYTHON"
    _definers.append(define)
    for kind in _kinds:
        define(kind)


def is_given(argument):
    return argument is not None and argument is not py.NONE


def argument_type(obj):
    """The name of an argument's type, as the messages about a function's arguments have it."""
    return u'None' if obj is py.NONE else py.type_of(obj).name_in_messages()


def text_argument(obj, what):
    if not isinstance(obj, py.Str):
        raise py.error('TypeError', "%s must be str, not %s", what, argument_type(obj))
    return obj.value


def position_of(key, length, message):
    """An index as a position from the start. `message` is that of the IndexError."""
    position = key.value if isinstance(key, py.Int) else py.to_index(key, 'IndexError')
    if position < 0:
        position += length
    if not 0 <= position < length:
        raise py.error('IndexError', message)
    return position
position_of._always_inline_ = True


@generic
def sliced(text, key):
    start, _, step, count = key.bounds(len(text))
    if step == 1:
        return text[start:start + count]
    return _strided(text, start, step, count)


@elidable
@generic
def _strided(text, start, step, count):
    result = new_like(text, count)
    for i in range(count):
        set_item(result, i, get_item(text, start + i * step))
    return result


def repetitions(length, count, too_long):
    """The right operand of `*` as an int that is not negative."""
    if not py.is_index(count):
        raise py.error('TypeError', "can't multiply sequence by non-int of type '%T'", count)
    times = max(py.to_index(count), 0)
    if length > 0 and times > LARGEST // length:
        raise py.error('OverflowError', too_long)
    return times
