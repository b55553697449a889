"""The built-in functions on numbers."""
from kindling.python3 import py
from kindling.python3.text.sequences import is_given


def _with_prefix(number, code):
    from kindling.python3.numbers.digits import digits_of
    integer = py.index(number)
    return py.Str((u'-0' if integer.sign() < 0 else u'0') + code + digits_of(integer, code))


def _round(number, ndigits):
    if type(number) is py.Float:
        from kindling.python3.numbers.float_methods import __round__
        return __round__(number, ndigits)
    method = py.find_special(number, u'__round__')
    if method is None:
        raise py.error('TypeError', "type %T doesn't define __round__ method", number)
    return py.call(method, ndigits) if is_given(ndigits) else py.call(method)


def _pow(base, exponent, modulus):
    if not is_given(modulus):
        return py.pow(base, exponent)
    from kindling.python3.numbers.modular_powers import modular_power
    return modular_power(base, exponent, modulus)


def define(module):
    module.function(name='bin')(lambda number: _with_prefix(number, u'b'))
    module.function(name='oct')(lambda number: _with_prefix(number, u'o'))
    module.function(name='hex')(lambda number: _with_prefix(number, u'x'))
    module.function(name='divmod')(lambda x, y: py.divmod(x, y))
    module.function('number, ndigits=', name='round')(_round)
    module.function('base, exp, mod=', name='pow')(_pow)
