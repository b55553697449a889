"""Operations that RPython does on each way to a join, and calls that it takes as operations."""

import operator
import sys

from rpython.rlib.rarithmetic import ovfcheck


def entry_point(argv):
    one = len(argv)
    print str(not one), str(not (one - 1)), "<%s>" % (not one), str(0.5 if one else 2.5)
    try:
        print ovfcheck(operator.mul(sys.maxint, one + 1))
    except OverflowError:
        print "overflow"
    try:
        print operator.getitem(argv, one)
    except IndexError:
        print "no such item"
    return 0
