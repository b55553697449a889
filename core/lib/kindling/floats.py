"""Floats to and from text. The host converts them, exactly."""
from kindling.intrinsics import elidable, host, inline, is_a, prim
from kindling.replies import take_reply

SIGN = 1
ADD_DOT_0 = 2
ALTERNATE = 4
CUT_EXPONENT_ZERO = 8


@inline
def format_float(number, code, precision, flags=0):
    return _format(float(number), ord(code), precision, flags)


@elidable
def _format(value, code, precision, flags):
    return take_reply(host('format_float', value, code, precision, flags))


@inline
def to_float(value):
    if is_a(value, 'instance'):
        return value.__float__()
    return _parse(str(value))


@elidable
def _parse(text):
    bits = host('parse_float', text)
    if bits == -1:
        raise ValueError
    return prim('bits_to_float', bits)
