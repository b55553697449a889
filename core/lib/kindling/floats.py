"""Floats to and from text. The host converts all but the plainest, exactly."""
from kindling.intrinsics import elidable, get_item, host, inline, is_a, prim
from kindling.replies import take_reply

SIGN = 1
ADD_DOT_0 = 2
ALTERNATE = 4
CUT_EXPONENT_ZERO = 8
# An integer of so many digits is exact as a float, and so is ten to that power.
EXACT_DIGITS = 15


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
    """A short decimal with no exponent is the quotient of two exact floats, so one division rounds it right."""
    is_negative = len(text) > 0 and get_item(text, 0) == ord('-')
    position, digits, whole, scale = int(is_negative), 0, 0, 0
    while position < len(text) and digits <= EXACT_DIGITS:
        digit = get_item(text, position) - ord('0')
        if prim('uint_le', digit, 9):
            digits, whole, scale = digits + 1, whole * 10 + digit, scale * 10
        elif digit == ord('.') - ord('0') and scale == 0:
            scale = 1
        else:
            break
        position += 1
    if position < len(text) or not 0 < digits <= EXACT_DIGITS:
        return _parse_by_host(text)
    value = float(whole) / float(max(scale, 1))
    return -value if is_negative else value


def _parse_by_host(text):
    bits = host('parse_float', text)
    if bits == -1:
        raise ValueError
    return prim('bits_to_float', bits)
