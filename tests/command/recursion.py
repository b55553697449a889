"""Recursion without end, which the program catches."""

from rpython.rlib.rstackovf import StackOverflow


def descend(depth):
    if depth < 0:
        return 0
    return descend(depth + 1) * 3 + depth


def main(argv):
    try:
        descend(len(argv))
    except StackOverflow:
        print "caught"
    return 0
