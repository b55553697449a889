"""Compiling patterns for `rsre_core`, at import time."""
from rpython.rlib.rsre.compiler import compile_pattern

VERSION = '2.7.6'


def get_code(regexp, flags=0):
    "NOT_RPYTHON"
    return compile_pattern(regexp, flags)[0]
