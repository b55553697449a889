"""Square roots and common divisors, around the sizes at which their methods change."""
from rpython.rlib.rbigint import rbigint


def main(argv):
    seven, three = rbigint.fromint(7 * len(argv)), rbigint.fromint(-3)
    for exponent in [0, 1, 2, 22, 23, 45, 200]:
        power = seven.int_pow(exponent)
        square = power.mul(power)
        print int(square.isqrt().eq(power)), square.int_sub(1).isqrt().sub(power).str(),
        print power.mul(three.int_pow(50)).gcd(seven.int_pow(30).int_mul(12)).str(),
        print int(power.gcd(rbigint.fromint(0)).eq(power)), power.bit_count()
    return 0


def target(*args):
    return main, None
