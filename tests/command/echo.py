"""Prints all that it was given, and then each piece of its input."""

import os

from greeting import GREETING

print "importing"


def target(driver, args):
    given = " ".join(args)

    def entry_point(argv):
        print GREETING, given, os.environ.get("KINDLING_NAME") or "-", "|".join(argv[1:])
        while True:
            piece = os.read(0, 100)
            if not piece:
                return 0
            os.write(1, "<%s>" % piece)

    return entry_point, None
