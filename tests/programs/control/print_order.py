"""The print function and sys.stdout.write come after a line that a print statement has begun."""

import sys


def entry_point(argv):
    print "a", len(argv),
    sys.stdout.write("b\n")
    print "c",
    print("d", "e", sep="-")
    print "f"
    return 0
