"""`io`."""
from kindling.python3 import py
from kindling.python3.modules import _io

MODULE = py.builtin_module('io')
_io.define(MODULE)
