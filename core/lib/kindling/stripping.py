"""Taking characters off the ends of a string."""
from kindling.characters import is_space
from kindling.intrinsics import elidable, expect_text, generic, inline, is_a
from kindling.strings import substring, widen


@inline
def strip(s, characters=None):
    return _strip(widen(s), characters, True, True)


@inline
def lstrip(s, characters=None):
    return _strip(widen(s), characters, True, False)


@inline
def rstrip(s, characters=None):
    return _strip(widen(s), characters, False, True)


@elidable
@generic
def _strip(text, characters, left, right):
    expect_text(text, characters)
    start = 0
    stop = len(text)
    while left and start < stop and _is_among(text, start, characters):
        start += 1
    while right and start < stop and _is_among(text, stop - 1, characters):
        stop -= 1
    return substring(text, start, stop)


@generic
def _is_among(text, position, characters):
    if is_a(characters, 'none'):
        return is_space(text, position)
    if is_a(characters, 'char', 'unichar'):
        return text[position] == characters
    if characters is None:
        return is_space(text, position)
    return text[position] in characters
