"""The errors of the math module, and float operators that are more than an instruction."""
import math
from rpython.rlib.rfloat import INFINITY, NAN

VALUES = [0.0, -0.0, 1.0, -1.0, 0.5, -7.5, 1000.0, 5e-324, INFINITY, -INFINITY, NAN]


def square_power(x):
    return math.pow(x, -200.5)


def remainder(x):
    return math.fmod(x, 2.0)


def scaled(x):
    return math.ldexp(x, 1020)


def mantissa(x):
    fraction, exponent = math.frexp(x)
    return fraction + exponent


def fraction(x):
    return math.modf(x)[0]


def logarithm(x):
    return math.log(x)


FUNCTIONS = [math.sqrt, logarithm, math.exp, math.sin, math.acos, math.atanh, math.cosh,
             square_power, remainder, scaled, mantissa, fraction, math.floor]


def outcome(function, x):
    try:
        return "%.10g" % function(x)
    except ValueError:
        return "domain"
    except OverflowError:
        return "range"


def entry_point(argv):
    for function in FUNCTIONS:
        print " ".join([outcome(function, x) for x in VALUES])
    for a in [7.5, -7.5, 6.0 * len(argv)]:
        print "%r %r %r %r %r" % (a % 2.0, a % -2.0, a // 2.0, a // -0.1, a ** 2),
        print "%r" % round(a / 7, 2)
    print (2 + len(argv)) ** 13, "%.6f" % math.log(8.0, 2.0)
    return 0


def target(*args):
    return entry_point, None
