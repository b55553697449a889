"""`pow` with a modulus."""
from kindling.intrinsics import elidable
from kindling.python3 import py
from kindling.python3.model.descriptors import is_slot_wrapper
from kindling.python3.numbers.floats import is_real
from kindling.python3.numbers.integers import Int, Integer, new_long
from rpython.rlib.rbigint import NULLRBIGINT, ONERBIGINT

# The product of two residues of a smaller modulus fits an int.
_SMALL_MODULUS = 3037000500


def modular_power(base, exponent, modulus):
    if py.is_mentioned('__pow__') and base.is_customizable:
        member = py.type_of(base).find(u'__pow__')
        if member is not None and not is_slot_wrapper(member, u'__pow__'):
            result = py.call(py.find_special(base, u'__pow__'), exponent, modulus)
            if result is not py.NOT_IMPLEMENTED:
                return result
    if isinstance(base, Integer) and isinstance(exponent, Integer) and isinstance(modulus, Integer):
        return _integer_power(base, exponent, modulus)
    for operand in [base, exponent, modulus]:
        if isinstance(operand, py.Float):
            raise py.error('TypeError',
                           "pow() 3rd argument not allowed unless all arguments are integers")
        if isinstance(operand, py.Complex) and _is_number(base) and _is_number(exponent):
            raise py.error('ValueError', "complex modulo")
    raise py.error('TypeError', "unsupported operand type(s) for ** or pow(): '%T', '%T', '%T'",
                   base, exponent, modulus)


def _is_number(obj):
    return is_real(obj) or isinstance(obj, py.Complex)


def _integer_power(base, exponent, modulus):
    if modulus.sign() == 0:
        raise py.error('ValueError', "pow() 3rd argument cannot be 0")
    if isinstance(base, Int) and isinstance(exponent, Int) and isinstance(modulus, Int):
        if exponent.value >= 0 and 0 < modulus.value < _SMALL_MODULUS:
            return Int(_small_power(base.value % modulus.value, exponent.value, modulus.value))
    factor = base.bigint()
    if exponent.sign() < 0:
        factor = _inverse(factor, modulus.bigint().abs())
    return new_long(factor.pow(exponent.bigint().abs(), modulus.bigint()))


@elidable
def _small_power(base, exponent, modulus):
    result = 1 % modulus
    while exponent:
        if exponent & 1:
            result = result * base % modulus
        base, exponent = base * base % modulus, exponent >> 1
    return result


def _inverse(number, modulus):
    """Euclid's algorithm, in which each remainder is `number` times its factor."""
    rest, next_rest, factor, next_factor = number, modulus, ONERBIGINT, NULLRBIGINT
    while next_rest.sign != 0:
        quotient, remainder = rest.divmod(next_rest)
        rest, next_rest = next_rest, remainder
        factor, next_factor = next_factor, factor.sub(quotient.mul(next_factor))
    if not rest.int_eq(1):
        raise py.error('ValueError', "base is not invertible for the given modulus")
    return factor
