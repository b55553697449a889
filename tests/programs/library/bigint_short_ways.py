# The short ways of rbigint, against identities that take other ways: with operands on both sides of
# each limit of length, and with ints on both sides of half a digit and of a digit.
from rpython.rlib.rbigint import rbigint

ONE = rbigint.fromint(1)
INTS = [sign * ((1 << bits) + step) for sign in [1, -1] for bits in [1, 31, 32, 62]
        for step in [-2, -1, 0, 1]]
BITS = [62 * digits for digits in [0, 1, 2, 3, 4, 5, 8, 9, 15, 16, 17, 33]]
# Adding this makes any of the numbers long and positive.
FAR = ONE.lshift(62 * 40)


def numbers():
    result = []
    for bits in BITS:
        ones = ONE.lshift(bits).sub(ONE)
        for number in [ones, ones.add(ONE), ones.floordiv(rbigint.fromint(1000003))]:
            result += [number, number.neg()]
    return result


def product_by_bits(a, n):
    total = rbigint.fromint(0)
    for bit in range(63):
        if abs(n) >> bit & 1:
            total = total.add(a.lshift(bit))
    return total.neg() if n < 0 else total


def check_division(a, b):
    quotient, rest = a.floordiv(b), a.mod(b)
    assert quotient.mul(b).add(rest).eq(a)
    assert rest.abs().lt(b.abs()) and rest.sign * b.sign >= 0
    assert rest.tobool() == (rest.bit_length() > 0)


def check_with_int(a, n):
    b = rbigint.fromint(n)
    assert a.int_add(n).eq(a.add(b)) and a.int_sub(n).eq(a.sub(b))
    assert a.int_mul(n).eq(product_by_bits(a, n)) and b.mul(a).eq(a.int_mul(n))
    if n != 0:
        check_division(a, b)
        assert a.int_mod(n).eq(a.divmod(b)[1])


def check_pair(a, b):
    assert a.add(b).eq(FAR.add(a).add(b).sub(FAR)) and a.sub(b).add(b).eq(a)
    assert a.mul(b).eq(a.add(FAR).mul(b).sub(b.lshift(62 * 40)))
    assert a.and_(b).eq(a.invert().or_(b.invert()).invert())
    assert a.or_(b).eq(a.add(b).sub(a.and_(b))) and a.xor(b).eq(a.invert().xor(b.invert()))
    if b.tobool():
        check_division(a, b)


def main(argv):
    operands = numbers()
    for a in operands:
        for n in INTS:
            check_with_int(a, n)
        for b in operands:
            check_pair(a, b)
    print len(operands)
    return 0
