"""The part of `operator` that needs the other meaning of `/`."""
from __future__ import division

def truediv(a, b): return a / b
def itruediv(a, b): a /= b; return a
