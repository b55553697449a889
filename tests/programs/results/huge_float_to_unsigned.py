"""A float beyond an r_uint gives 0, as C's cast does."""
from rpython.rlib.rarithmetic import r_uint


def main(argv):
    for value in [2.0 ** 63, 2.0 ** 64 - 2048, 2.0 ** 64, 1e300]:
        print r_uint(value * len(argv))
    return 0
