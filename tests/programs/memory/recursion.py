"""Recursion without end can be caught, whether or not its frames hold references."""
from rpython.rlib import rstackovf


def plain(n):
    return plain(n + 1) * 3 + 1 if n >= 0 else 0


class Walker(object):
    def walk(self, text):
        return 0


class Endless(Walker):
    def walk(self, text):
        return len(text) + self.next.walk(str(len(text))) + len(text + "!")


def main(argv):
    walker = Endless()
    walker.next = walker if argv else Walker()
    for turn in range(4):
        try:
            print plain(turn) if turn % 2 else walker.walk("")
        except rstackovf.StackOverflow:
            print "too deep"
    return 0
