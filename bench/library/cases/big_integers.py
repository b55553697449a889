"""rbigint, on numbers of `n` words. What builds on multiplication has Karatsuba's exponent."""
from cases import job
from rpython.rlib.rbigint import rbigint

_KARATSUBA = 1.585


def _number(n, seed=1):
    data = ''.join([chr((i * i + seed) * 2654435761 >> 13 & 255) for i in range(8 * n)])
    return rbigint.frombytes(data, 'little', False)


def add_and_subtract(n):
    return _number(n).add(_number(n, 2)).sub(_number(n, 3)).bit_length()


def long_carry(n):
    return rbigint.fromint(1).lshift(64 * n).int_sub(1).int_add(1).bit_length()


def shift(n):
    return _number(n).lshift(1001).neg().rshift(77).bit_length()


def bitwise(n):
    return _number(n).neg().and_(_number(n, 2)).xor(_number(n, 3)).bit_count()


def by_a_word(n):
    return _number(n).int_mul(12345).int_floordiv(97).int_mod(1000003).toint()


def hash_and_compare(n):
    return _number(n).hash() + int(_number(n).eq(_number(n)))


def to_bytes(n):
    return len(_number(n).tobytes(8 * n, 'big', False))


def hexadecimal(n):
    return rbigint.fromstr(_number(n).hex(), 16).bit_length()


def true_divide(n):
    return int(_number(n).truediv(_number(n, 2)))


def small_questions(n):
    x, small = _number(n), rbigint.fromint(255)
    return sum([x.bit_length() + int(x.lt(small)) + x.and_(small).toint() for _ in range(n)])


def multiply_by_a_short_number(n):
    return _number(n).mul(_number(40)).bit_length()


def divide_by_a_short_number(n):
    return _number(n).floordiv(_number(40)).bit_length()


def divide_with_a_short_quotient(n):
    return _number(n + 40).mod(_number(n, 2)).bit_length()


@job(_KARATSUBA)
def multiply(n):
    return _number(n).mul(_number(n, 2)).bit_length()


@job(_KARATSUBA)
def power(n):
    return rbigint.fromint(3).int_pow(40 * n).bit_length()


@job(_KARATSUBA)
def divide(n):
    return _number(2 * n).floordiv(_number(n, 2)).bit_length()


@job(_KARATSUBA)
def square_root(n):
    return _number(n).isqrt().bit_length()


@job(_KARATSUBA)
def to_decimal(n):
    return len(_number(n).str())


@job(_KARATSUBA)
def from_decimal(n):
    return rbigint.fromdecimalstr('1234567890' * (2 * n)).bit_length()


@job(2)
def greatest_common_divisor(n):
    return _number(n).gcd(_number(n, 2)).bit_length()
