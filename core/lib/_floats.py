"""The rarer methods of `float`."""
from __future__ import division

import _host


def as_integer_ratio(value):
    mantissa, exponent = _host.frexp(value)
    numerator, exponent = int(_host.ldexp(mantissa, 53)), exponent - 53
    while exponent < 0 and numerator % 2 == 0:
        numerator, exponent = numerator // 2, exponent + 1
    return (numerator << exponent, 1) if exponent >= 0 else (numerator, 1 << -exponent)


def hex(value):
    bits = _host.float_to_bits(value)
    sign, exponent, fraction = '-' * (bits < 0), bits >> 52 & 0x7ff, bits & (1 << 52) - 1
    if exponent == 0x7ff:
        return repr(value)
    if value == 0:
        return sign + '0x0.0p+0'
    return '%s0x%d.%013xp%+d' % (sign, exponent > 0, fraction, max(exponent, 1) - 1023)


def fromhex(text):
    text = text.strip().lower()
    if 'n' in text:
        return float(text)
    mantissa, _, exponent = text.partition('p')
    whole, _, fraction = mantissa.partition('.')
    digits, exponent = abs(int(whole + fraction, 16)), int(exponent or 0) - 4 * len(fraction)
    size = float(digits << exponent) if exponent >= 0 else digits / (1 << -exponent)
    return -size if text.startswith('-') else size
