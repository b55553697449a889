"""Jobs that fit a small heap, as long as the library keeps only what it needs."""
import os

from rpython.rlib.rsre import rsre_core
from rpython.rlib.rsre.rpy import get_code

N = 500000
MATCHES = [
    (get_code('a.*?z'), 'a', 'b', 'z'),
    (get_code('(a|b)*?z'), '', 'ab', 'z'),
    (get_code('(?:ab)*'), '', 'ab', ''),
    (get_code(r'"(?:[^"\\]|\\.)*"'), '"', r'a\"', '"'),
]


def shrunk(left):
    d = {}
    for key in range(20000):
        d[key] = key
    for key in range(left, 20000):
        del d[key]
    if left:
        d[-1] = 0
    return d


def main(argv):
    for code, start, middle, end in MATCHES:
        if rsre_core.fullmatch(code, start + middle * N + end) is None:
            os.write(2, 'no match of %s' % middle)
            return 1
    return int(len([shrunk(i & 1) for i in range(100)]) != 100)
