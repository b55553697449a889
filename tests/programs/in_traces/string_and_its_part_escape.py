"""An escaping object holds a new string, and another that is made of it."""
from rpython.rlib import jit
from rpython.rlib.rstring import StringBuilder

driver = jit.JitDriver(greens=[], reds='auto')


class Pair(object):
    def __init__(self, longer, word):
        self.a = longer
        self.b = word


def words(i):
    letter = chr(97 + i % 26)
    builder = StringBuilder(2)
    builder.append(letter)
    builder.append('-')
    return builder.build(), ''.join([letter, letter]), letter + letter


def pair(word, tail):
    return Pair(word + tail, word)


def main(argv):
    kept = []
    tail = 'xy' * len(argv)
    i = 0
    while i < 3000:
        driver.jit_merge_point()
        built, joined, added = words(i)
        kept.append(pair(built, tail))
        kept.append(pair(joined, tail))
        kept.append(pair(added, tail))
        i += 1
    for it in kept[-3:]:
        print it.a, it.b
    return 0
