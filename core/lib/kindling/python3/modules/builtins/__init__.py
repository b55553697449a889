"""`builtins`. Each folder defines the functions of its own subject."""
from kindling.python3 import import_name, py
from kindling.python3.model import builtin_functions as model_functions
from kindling.python3.modules.builtins import console, iteration
from kindling.python3.numbers import builtin_functions as number_functions
from kindling.python3.text import builtin_functions as text_functions

MODULE = py.builtin_module('builtins')

_TYPES = {
    'numbers.integers': 'int bool',
    'numbers.floats': 'float',
    'numbers.complexes': 'complex',
    'text.strings': 'str',
    'text.bytes': 'bytes',
    'text.bytearrays': 'bytearray',
    'containers.memory_views': 'memoryview',
    'containers.tuples': 'tuple',
    'containers.lists': 'list',
    'containers.dicts': 'dict',
    'containers.sets': 'set frozenset',
    'containers.slices': 'slice',
    'containers.ranges': 'range',
    'containers.reversal': 'reversed',
    'containers.adapters': 'enumerate zip map filter',
}


def _offer_type(name, home):
    MODULE.constant(name, lambda: import_name('kindling.python3.' + home, name.upper()))


for _home, _names in _TYPES.items():
    for _name in _names.split():
        _offer_type(_name, _home)

for _part in (model_functions, number_functions, text_functions, console, iteration):
    _part.define(MODULE)


@MODULE.function
def len_(value):
    return py.Int(py.length(value))


@MODULE.function
def abs_(value):
    return py.abs(value)


@MODULE.function
def hash_(value):
    return py.Int(py.hash(value))


@MODULE.function
def repr_(value):
    return py.Str(py.repr(value))
