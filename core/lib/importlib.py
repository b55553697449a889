"""Importing by name."""
import sys


def import_module(name, package=None):
    if name.startswith('.'):
        if not package:
            raise TypeError("relative imports require the 'package' argument")
        rest = name.lstrip('.')
        name = (package.rsplit('.', len(name) - len(rest) - 1)[0] + '.' + rest).rstrip('.')
    __import__(name, level=0)
    return sys.modules[name]
