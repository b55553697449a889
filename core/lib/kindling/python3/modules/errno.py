"""`errno`."""
from __future__ import absolute_import

import errno

from kindling.python3 import py

MODULE = py.builtin_module('errno')
_NAMES = sorted([(number, unicode(name)) for number, name in errno.errorcode.items()])
_CODES = py.Dict()

for _name in dir(errno):
    if _name.startswith('E'):
        MODULE.constant(_name, lambda: py.Int(getattr(errno, _name)))
MODULE.constant('errorcode', lambda: _CODES)


@MODULE.at_import
def _start():
    if py.is_mentioned('errorcode'):
        for number, name in _NAMES:
            _CODES.store(py.Int(number), py.Str(name))
