"""Cutting a string into pieces."""
from kindling import octets
from kindling.characters import is_space
from kindling.intrinsics import (
    elidable, expect_text, generic, get_item, is_a, new_like, set_item)
from kindling.searching import END, find, rfind
from kindling.strings import substring, widen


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
        if is_a(text, 'str') and position + 8 <= len(text):
            octet = octets.load(text, position)
            marks = octets.equal(octet, 10) | octets.equal(octet, 13)
            position += min(octets.first(marks), 7)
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


@elidable
@generic
def replace(s, old, new, count=-1):
    expect_text(s, new)
    text = widen(s)
    if len(old) == 1 and len(new) == 1 and count < 0:
        expect_text(s, old)
        return _replace_code(text, ord(old[0]), ord(new[0]))
    pieces = []
    start = position = 0
    while len(pieces) != count:
        found = find(text, old, position, END)
        if found < 0:
            break
        pieces.append(substring(text, start, found))
        start = found + len(old)
        position = found + max(len(old), 1)
    if len(pieces) == 0:
        return text
    pieces.append(substring(text, start, len(text)))
    return widen(new).join(pieces)


@generic
def _replace_code(text, old, new):
    result = new_like(text, len(text))
    i = 0
    while is_a(text, 'str') and i + 8 <= len(text):
        octet = octets.load(text, i)
        octets.store(result, i, octet ^ octets.ones(octets.equal(octet, old)) * (old ^ new))
        i += 8
    while i < len(text):
        code = get_item(text, i)
        set_item(result, i, new if code == old else code)
        i += 1
    return result
