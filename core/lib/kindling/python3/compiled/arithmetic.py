"""Operators. Each has short ways for exact ints and floats."""
from kindling.intrinsics import ovfcheck
from kindling.python3 import py
from kindling.python3.compiled.sites import sited
from kindling.python3.model import comparisons, operators
from kindling.python3.model.instances import Instance
from kindling.python3.model.names import name
from kindling.python3.model.objects import BINARY_OPERATIONS, method_of
from kindling.python3.model.shapes import cached_entry
from kindling.python3.numbers.floats import Float
from kindling.python3.numbers.integers import EXACT_IN_FLOAT, FALSE, TRUE, Int
from rpython.rlib.objectmodel import always_inline, dont_inline

_unchecked_ = True

__all__ = ['boolean', 'truth', 'negative', 'positive', 'invert']


def _offer(text, function):
    function.__name__ = text
    globals()[text] = function
    __all__.append(text)


@always_inline
def boolean(condition):
    return TRUE if condition else FALSE


_general_truth = sited(py.truth)


@dont_inline
def _truth(site, value):
    if type(value) is Instance:
        if (cached_entry(value.shape, name('__bool__')).is_default
                and cached_entry(value.shape, name('__len__')).is_default):
            return True
    elif value is py.NONE:
        return False
    elif type(value) is Int:
        return value.value != 0
    elif type(value) is py.List:
        return len(value.stored) != 0
    return _general_truth(site, value)


@always_inline
def truth(site, value):
    return value is TRUE or (value is not FALSE and _truth(site, value))


# The short ways give None where they don't apply.

def _int_add(a, b):
    try:
        return Int(ovfcheck(a + b))
    except OverflowError:
        return None


def _int_sub(a, b):
    try:
        return Int(ovfcheck(a - b))
    except OverflowError:
        return None


def _int_mul(a, b):
    try:
        return Int(ovfcheck(a * b))
    except OverflowError:
        return None


def _int_truediv(a, b):
    is_exact = -EXACT_IN_FLOAT <= a <= EXACT_IN_FLOAT and 0 < b <= EXACT_IN_FLOAT
    return Float(float(a) / float(b)) if is_exact else None


def _float_mod(a, b):
    is_whole = 0.0 < a < EXACT_IN_FLOAT and 1.0 <= b < EXACT_IN_FLOAT and int(a) == a and int(b) == b
    return Float(float(int(a) % int(b))) if is_whole else None


_ON_INTS = {
    'add': _int_add, 'sub': _int_sub, 'mul': _int_mul, 'truediv': _int_truediv,
    'floordiv': lambda a, b: Int(a // b) if b > 0 else None,
    'mod': lambda a, b: Int(a % b) if b > 0 else None,
    'lshift': lambda a, b: Int(a << b) if 0 <= b < 63 and a << b >> b == a else None,
    'rshift': lambda a, b: Int(a >> b) if 0 <= b < 64 else None,
    'and': lambda a, b: Int(a & b), 'or': lambda a, b: Int(a | b), 'xor': lambda a, b: Int(a ^ b),
}
_ON_FLOATS = {
    'add': lambda a, b: Float(a + b), 'sub': lambda a, b: Float(a - b),
    'mul': lambda a, b: Float(a * b), 'truediv': lambda a, b: Float(a / b) if b != 0.0 else None,
    'mod': _float_mod,
}
map(always_inline, _ON_INTS.values() + _ON_FLOATS.values())


_concatenate = sited(lambda first, second: py.Str.concat(first, second))


def _binary(operation, general):
    on_ints, on_floats, slow = _ON_INTS.get(operation), _ON_FLOATS.get(operation), sited(general)

    def binary(site, first, second):
        result = None
        if on_ints is not None and type(first) is Int:
            if type(second) is Int:
                result = on_ints(first.value, second.value)
            elif on_floats is not None and type(second) is Float:
                result = on_floats(float(first.value), second.value)
        elif on_floats is not None and type(first) is Float:
            if type(second) is Float:
                result = on_floats(first.value, second.value)
            elif type(second) is Int:
                result = on_floats(first.value, float(second.value))
        elif operation == 'add' and type(first) is py.Str and type(second) is py.Str:
            return _concatenate(site, first, second)
        return result or slow(site, first, second)
    return binary


for _operation in BINARY_OPERATIONS:
    _offer('binary_' + _operation, _binary(_operation, getattr(operators, method_of(_operation))))
    _offer('in_place_' + _operation, _binary(_operation, getattr(operators, 'i' + _operation)))

negative, positive, invert = sited(operators.neg), sited(operators.pos), sited(operators.invert)
_compare = sited(comparisons.compare)


@sited
def _holds(operator, first, second):
    return py.truth(comparisons.compare(operator, first, second))


def _comparison(suffix, operator):
    def holds(site, first, second):
        outcome = comparisons.plain_outcome(operator, first, second)
        if outcome != comparisons.UNDECIDED:
            return outcome != 0
        return _holds(site, operator, first, second)

    def compare(site, first, second):
        outcome = comparisons.plain_outcome(operator, first, second)
        if outcome != comparisons.UNDECIDED:
            return boolean(outcome != 0)
        return _compare(site, operator, first, second)

    _offer('holds_' + suffix, holds)
    _offer('compare_' + suffix, compare)


map(_comparison, ['lt', 'le', 'eq', 'ne', 'gt', 'ge'], range(6))
