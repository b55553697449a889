"""Cutting a string into pieces."""
from kindling.characters import is_space
from kindling.intrinsics import (
    copy_items, elidable, expect_text, generic, get_item, inline, is_a, new_like, prim, vector)
from kindling.searching import END, count as count_of, find, rfind, skip
from kindling.strings import substring, widen
from kindling.vectors import LANES, at, count_among, flipped


@generic
def split(s, separator=None, maxsplit=-1):
    expect_text(s, separator)
    text = widen(s)
    if is_a(separator, 'none'):
        return _words(text, maxsplit)
    if separator is None:
        return _words(text, maxsplit)
    if len(separator) == 0:
        raise ValueError("empty separator")
    if is_a(separator, 'char'):
        return _split_at_byte(text, separator, maxsplit)
    pieces = []
    start = 0
    while len(pieces) != maxsplit:
        stop = find(text, separator, start, END)
        if stop < 0:
            break
        pieces.append(substring(text, start, stop))
        start = stop + len(separator)
    pieces.append(substring(text, start, len(text)))
    return pieces


@generic
def _split_at_byte(text, separator, maxsplit):
    cuts = _at_most(count_among(text, 0, len(text), ord(separator), 1), maxsplit)
    pieces = [''] * (cuts + 1)
    start = 0
    for i in range(cuts + 1):
        stop = skip(text, separator, start, len(text) - 1, 1) if i < cuts else len(text)
        pieces[i] = substring(text, start, stop)
        start = stop + 1
    return pieces


def _at_most(number, limit):
    return number if limit < 0 else min(number, limit)


@generic
def rsplit(s, separator=None, maxsplit=-1):
    expect_text(s, separator)
    text = widen(s)
    if is_a(separator, 'none'):
        return _words_from_right(text, maxsplit)
    if separator is None:
        return _words_from_right(text, maxsplit)
    if len(separator) == 0:
        raise ValueError("empty separator")
    pieces = []
    stop = len(text)
    while len(pieces) != maxsplit:
        found = rfind(text, separator, 0, stop)
        if found < 0:
            break
        pieces.append(substring(text, found + len(separator), stop))
        stop = found
    pieces.append(substring(text, 0, stop))
    pieces.reverse()
    return pieces


@generic
def _words(text, maxsplit):
    words = []
    position = 0
    while position < len(text):
        start = position
        position += 1
        if not is_space(text, start):
            if len(words) == maxsplit:
                position = len(text)
            while position < len(text) and not is_space(text, position):
                position += 1
            words.append(substring(text, start, position))
    return words


@generic
def _words_from_right(text, maxsplit):
    words = []
    position = len(text)
    while position > 0:
        stop = position
        position -= 1
        if not is_space(text, position):
            if len(words) == maxsplit:
                position = 0
            while position > 0 and not is_space(text, position - 1):
                position -= 1
            words.append(substring(text, position, stop))
    words.reverse()
    return words


@generic
def splitlines(s, keepends=False):
    text = widen(s)
    lines = []
    start = position = 0
    while position < len(text):
        if is_a(text, 'str'):
            first = min(position, len(text) - LANES)
            marks = vector('equal', at(text, first), 10) | vector('equal', at(text, first), 13)
            position += prim('int_ctz', (marks | 1 << LANES - 1) >> position - first)
        stop = position
        code = get_item(text, position)
        position += 1
        if code == 10 or code == 13:
            if code == 13 and position < len(text) and get_item(text, position) == 10:
                position += 1
            lines.append(substring(text, start, position if keepends else stop))
            start = position
    if start < position:
        lines.append(substring(text, start, position))
    return lines


@generic
def partition(s, separator):
    text = widen(s)
    return _around(text, separator, find(text, separator, 0, END), len(text))


@generic
def rpartition(s, separator):
    text = widen(s)
    return _around(text, separator, rfind(text, separator, 0, END), 0)


@generic
def _around(text, separator, found, otherwise):
    if len(separator) == 0:
        raise ValueError("empty separator")
    start = stop = otherwise
    if found >= 0:
        start = found
        stop = found + len(separator)
    return substring(text, 0, start), substring(text, start, stop), substring(text, stop, len(text))


@inline
def replace(s, old, new, count=-1):
    expect_text(s, old)
    expect_text(s, new)
    if len(old) == 1 and len(new) == 1 and count < 0:
        return flipped(widen(s), ord(old[0]), 1, ord(old[0]) ^ ord(new[0]))
    return _replace(widen(s), old, widen(new), count)


@elidable
@generic
def _replace(text, old, new, limit):
    found = find(text, old, 0, END)
    if found < 0 or limit == 0:
        return text
    stride = max(len(old), 1)
    left = _at_most(1 + count_of(text, old, found + stride, END), limit)
    result = new_like(text, len(text) + left * (len(new) - len(old)))
    start = done = 0
    while left > 0:
        copy_items(text, result, start, done, found - start)
        done += found - start
        copy_items(new, result, 0, done, len(new))
        start, done, left = found + len(old), done + len(new), left - 1
        if left > 0:
            found = find(text, old, found + stride, END)
    copy_items(text, result, start, done, len(text) - start)
    return result
