"""Sixteen characters of a string at a time, by the ops of `ir::Vector`.

A test gives *marks*: a bit for each character that passes, the first one's lowest. A load may not go
past a string's end, which can be the memory's. So the last vector ends where the string does, and may
start before it: the marks of what lies there are shifted out.
"""
from _abi import CHARS_OFFSET
from kindling.intrinsics import (
    address_of, elidable, generic, get_item, inline, is_a, new_like, prim, set_item, vector)

LANES = 16
ALL = (1 << LANES) - 1


@inline
def at(text, position):
    """The address of a character."""
    return address_of(text) + position * (4 if is_a(text, 'unicode') else 1) + CHARS_OFFSET


@inline
def mismatch(a, a_start, b, count):
    """How many of `count` characters are the same from `a[a_start]` and `b[0]` on."""
    shift = 2 if is_a(a, 'unicode') else 0
    last, done = (count << shift) - LANES, 0
    while done < last:
        marks = vector('same', at(a, a_start) + done, at(b, 0) + done)
        if marks != ALL:
            return done + prim('int_ctz', ~marks) >> shift
        done += LANES
    marks = vector('same', at(a, a_start) + last, at(b, 0) + last) >> done - last
    return done + prim('int_ctz', ~marks) >> shift


def count_among(text, position, stop, first, count):
    """How many bytes of `text[position:stop]` are among the `count` codes from `first` on."""
    total, last = 0, stop - LANES
    while position < stop:
        start = min(position, last)
        marks = vector('among', at(text, start), first, count) >> position - start
        total += prim('int_popcount', marks)
        position += LANES
    return total


@elidable
@generic
def flipped(text, first, count, change):
    """The text with an exclusive or of `change` on the `count` codes from `first` on."""
    result = new_like(text, len(text))
    i, last = 0, len(text) - LANES
    if is_a(text, 'str') and last >= 0:
        while i < last:
            vector('flip', at(result, i), at(text, i), first, count, change)
            i += LANES
        vector('flip', at(result, last), at(text, last), first, count, change)
        return result
    while i < len(text):
        code = get_item(text, i)
        set_item(result, i, code ^ change * prim('uint_lt', code - first, count))
        i += 1
    return result
