"""The numbers that `compute_hash` gives. Programs print and store them, so they are RPython's."""
from kindling.intrinsics import elidable, generic, inline, intmask, is_a, we_are_translated

FACTOR = 1000003
TUPLE_SEED = 0x345678
# What a string hashes to in place of 0.
NOT_ZERO = 29872897
HALF_MANTISSA = 2.0 ** 31


@inline
def hash_of(value):
    if value is None:
        return 0
    if isinstance(value, (str, unicode)):
        if we_are_translated() and is_a(value, 'char', 'unichar'):
            return ord(value)
        return _of_text(value)
    if isinstance(value, float):
        return _of_float(value)
    if isinstance(value, tuple):
        return _of_items(TUPLE_SEED, value)
    if we_are_translated():
        from kindling import hashing
        return hashing.hash_of(value)
    return intmask(value) if isinstance(value, (int, long)) else object.__hash__(value)


@elidable
@generic
def _of_text(text):
    if len(text) == 0:
        return -1
    mixed = ord(text[0]) << 7
    for character in text:
        mixed = intmask(mixed * FACTOR) ^ ord(character)
    return mixed ^ len(text) or NOT_ZERO


@elidable
def _of_float(number):
    import math
    if math.isnan(number):
        return 0
    if math.isinf(number):
        return 314159 if number > 0.0 else -271828
    mantissa, exponent = math.frexp(number)
    low, high = math.modf(mantissa * HALF_MANTISSA)
    return int(high) + int(low * HALF_MANTISSA) + (exponent << 15)


@generic
def _of_items(mixed, items):
    if len(items) == 0:
        return mixed
    return _of_items(intmask(mixed * FACTOR) ^ hash_of(items[0]), items[1:])
