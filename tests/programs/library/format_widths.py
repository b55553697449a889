"""Flags, widths and precisions in % formats."""
import sys


def entry_point(argv):
    one = len(argv)
    for n in [0, 42 * one, -42, sys.maxint, -sys.maxint - one]:
        print "[%5d] [%-5d] [%05d] [%+d] [% d] [%.3d]" % (n, n, n, n, n, n)
        print "[%x] [%#X] [%#08x] [%o] [%#o]" % (n, n, n, n, n), hex(n), oct(n)
    for x in [0.0, 3.14159 * one, -2.5e-7, 1e21]:
        print "[%8.2f] [%-10.1e] [%+g] [%08.3f] [%.0f] %r" % (x, x, x, x, x, x)
    powers = [10 ** digits * one for digits in [0, 1, 2, 18]]
    print " ".join([str(power - 1) + "+" + str(power) for power in powers])
    word = "kindling" * one
    print "[%10s] [%-10s] [%.4s] [%6.2s]" % (word, word, word, word),
    print "[%c%c] [%r]" % (64 + one, "b", word)
    return 0


def target(*args):
    return entry_point, None
