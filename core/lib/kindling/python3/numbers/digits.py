"""The digits of an integer, in the base that a format's code stands for."""
from kindling.formatting import radix
from kindling.python3.numbers.integers import Int, widened

_ALPHABET = '0123456789abcdef'


def _bits_per_digit(code):
    """0 for a decimal code."""
    return 4 if code == u'x' or code == u'X' else 3 if code == u'o' else int(code == u'b')


def radix_prefix(code):
    return u'0' + code if _bits_per_digit(code) else u''


def digits_of(integer, code):
    """The digits of an Integer's magnitude."""
    magnitude, bits = integer.abs(), _bits_per_digit(code)
    if bits == 0:
        return magnitude.repr()
    if isinstance(magnitude, Int):
        return widened(radix(magnitude.value, bits, code == u'X'))
    text = integer.bigint().abs().format(_ALPHABET[:1 << bits])
    return widened(text.upper() if code == u'X' else text)
