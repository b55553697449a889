"""Integers from text."""
from kindling.intrinsics import elidable, get_item, inline, is_a, prim

NO_DIGIT = 36


@inline
def to_int(value, base=10):
    if is_a(value, 'instance'):
        return value.__int__()
    return _parse(str(value), base)


def _code(text, position):
    """The code of a character, or 0 past the end."""
    if position < len(text):
        return get_item(text, position)
    return 0


def _skip_spaces(text, position):
    while _code(text, position) == 32 or 9 <= _code(text, position) <= 13:
        position += 1
    return position


def _digit(code):
    if ord('0') <= code <= ord('9'):
        return code - ord('0')
    if ord('a') <= code | 32 <= ord('z'):
        return (code | 32) - ord('a') + 10
    return NO_DIGIT


@elidable
def _parse(text, base):
    """As in RPython, there is no prefix, and a number that is too large wraps."""
    position = _skip_spaces(text, 0)
    sign = _code(text, position)
    if sign == ord('-') or sign == ord('+'):
        position = _skip_spaces(text, position + 1)
    if not prim('uint_le', base - 2, NO_DIGIT - 2):
        raise ValueError
    start = position
    value = 0
    while True:
        digit = _digit(_code(text, position))
        if digit >= base:
            break
        value = value * base + digit
        position += 1
    if position == start or _skip_spaces(text, position) != len(text):
        raise ValueError(text)
    return -value if sign == ord('-') else value
