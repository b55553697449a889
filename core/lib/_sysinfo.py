"""The records of `sys`."""
from collections import namedtuple

version_info = namedtuple('version_info', 'major minor micro releaselevel serial')(
    2, 7, 18, 'final', 0)

float_info = namedtuple('float_info', [
    'max', 'max_exp', 'max_10_exp', 'min', 'min_exp', 'min_10_exp', 'dig', 'mant_dig', 'epsilon',
    'radix', 'rounds',
])(1.7976931348623157e308, 1024, 308, 2.0 ** -1022, -1021, -307, 15, 53, 2.0 ** -52, 2, 1)

flags = namedtuple('flags', 'debug optimize interactive verbose')(0, 0, 0, 0)
