"""`float.hex` and `float.fromhex`."""
from kindling.intrinsics import prim
from kindling.python3 import py
from kindling.python3.numbers.conversions import digit_value
from kindling.python3.numbers.floats import FLOAT, INFINITY, NAN, Float, decomposed, is_finite
from kindling.python3.text.sequences import argument_type
from rpython.rlib.rbigint import ONERBIGINT
from rpython.rlib.rbigint.conversions import from_values

# Any larger exponent overflows or underflows, whatever the digits.
_LARGEST_EXPONENT = 1 << 40


@FLOAT.method
def hex(self):
    if not is_finite(self.value):
        return py.Str(self.repr())
    sign = '-' if prim('float_to_bits', self.value) < 0 else ''
    significand, exponent = decomposed(self.value)
    if significand == 0:
        return py.Str(py.widened(sign + '0x0.0p+0'))
    digits = '%014x' % significand
    return py.Str(py.widened('%s0x%s.%sp%+d' % (sign, digits[0], digits[1:], exponent + 52)))


@FLOAT.class_method
def fromhex(cls, string):
    if not isinstance(string, py.Str):
        raise py.error('TypeError', "fromhex() argument must be str, not %s", argument_type(string))
    text = ''.join([chr(min(ord(char), 128)) for char in string.value]).strip().lower()
    magnitude = _magnitude(_unsigned(text))
    result = Float(-magnitude if text.startswith('-') else magnitude)
    return result if cls is FLOAT else py.call(cls, result)


def _unsigned(text):
    return text[1:] if text.startswith('-') or text.startswith('+') else text


def _invalid():
    return py.error('ValueError', "invalid hexadecimal floating-point string")


def _magnitude(text):
    if text == 'inf' or text == 'infinity':
        return INFINITY
    if text == 'nan':
        return NAN
    mantissa, marker, power = (text[2:] if text.startswith('0x') else text).partition('p')
    whole, _, fraction = mantissa.partition('.')
    digits = [digit_value(char) for char in whole + fraction]
    if not digits or max(digits) >= 16 or marker and not _unsigned(power).isdigit():
        raise _invalid()
    exponent = 0
    for char in _unsigned(power):
        exponent = min(exponent * 10 + digit_value(char), _LARGEST_EXPONENT)
    return _scaled(from_values(digits, 16, 1),
                   (-exponent if power.startswith('-') else exponent) - 4 * len(fraction))


def _scaled(significand, exponent):
    """The float that is nearest to `significand * 2 ** exponent`."""
    top = significand.bit_length() + exponent
    if significand.sign == 0 or top < -1074:
        return 0.0
    try:
        if top <= 1024:
            divisor = ONERBIGINT.lshift(max(-exponent, 0))
            return significand.lshift(max(exponent, 0)).truediv(divisor)
    except OverflowError:
        pass
    raise py.error('OverflowError', "hexadecimal value too large to represent as a float")
