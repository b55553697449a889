"""Eight characters of a str at a time, in one int with the first of them lowest.

A test gives *marks*: an int in which the top bit of each character that passes is set.
"""
from _abi import CHARS_OFFSET
from kindling.intrinsics import address_of, inline, prim, raw_load, raw_store

EACH = 0x0101010101010101
LOW_BITS = 0x7f * EACH
TOP_BITS = ~LOW_BITS


@inline
def load(text, position):
    return raw_load('i64', address_of(text) + position + CHARS_OFFSET)


@inline
def store(text, position, octet):
    raw_store('i64', address_of(text) + position + CHARS_OFFSET, octet)


@inline
def equal(octet, code):
    change = octet ^ code * EACH
    return ~((change & LOW_BITS) + LOW_BITS | change) & TOP_BITS


@inline
def between(octet, first, last):
    """The bounds are codes of ASCII, and included."""
    low = octet & LOW_BITS
    return (low + (0x80 - first) * EACH ^ low + (0x7f - last) * EACH) & ~octet & TOP_BITS


@inline
def ones(marks):
    """1 in each character that is marked."""
    return prim('uint_shr', marks, 7)


@inline
def count(marks):
    return prim('uint_shr', ones(marks) * EACH, 56)


@inline
def first(marks):
    return prim('int_ctz', marks) >> 3
