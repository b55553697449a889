"""Packages, relative and cyclic imports, and a module that has a standard one's name."""

import collections
import collections.abc
import string
import sys

import shapes.solid.cube
import spaces.plain as plain  # noqa: PLR0402
from shapes import *
from shapes import first

print(shapes.solid.cube.VOLUME, shapes.solid.cube.__name__, shapes.solid.__package__, SIDE)
print(first.partner(), string.OWN, plain.NAME, "shapes.first" in sys.modules)
print(isinstance([], collections.abc.Sequence), collections.Counter("aa"))
try:
    from shapes import nothing  # noqa: F401
except ImportError as error:
    print(str(error).split(" (")[0])
try:
    import not_installed  # noqa: F401
except ModuleNotFoundError as error:
    print(error, error.name)
for _ in range(2):
    try:
        import shapes.broken
    except ZeroDivisionError:
        print("shapes.broken" in sys.modules)
