"""What `str`, `bytes` and `bytearray` have in common as sequences."""
from kindling.intrinsics import elidable, generic, get_item, new_like, set_item
from kindling.python3 import py

_SHARED_METHODS = {
    'searches': 'find rfind index rindex count startswith endswith',
    'pieces': '''join split rsplit splitlines partition rpartition replace strip lstrip rstrip
        removeprefix removesuffix''',
    'padding': 'ljust rjust center zfill expandtabs',
    'classes': 'isalpha isalnum isdigit isspace isascii islower isupper istitle',
    'cases': 'lower upper swapcase capitalize title',
}
_LARGEST = 0x7fffffffffffffff


def offer_methods(builtin_type):
    for module, names in _SHARED_METHODS.items():
        builtin_type.methods_in('kindling.python3.text.' + module, names)


def may_have_bytes():
    return True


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


def repetitions(length, count, what):
    """The right operand of `*` as an int that is not negative."""
    if not py.is_index(count):
        raise py.error('TypeError', "can't multiply sequence by non-int of type '%T'", count)
    times = max(py.to_index(count), 0)
    if length > 0 and times > _LARGEST // length:
        raise py.error('OverflowError', "repeated %s too long", what)
    return times
