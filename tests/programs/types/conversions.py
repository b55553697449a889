"""Values that widen where they meet: chars to strs, ints to floats, also inside tuples."""
from rpython.rlib.rarithmetic import intmask, r_uint

TABLE = [(1, "a", (2, "b")), (2.5, "cd", (0.5, None))]


class Shape(object):
    def size(self, scale=2):
        raise NotImplementedError

    def label(self):
        return "s"


class Dot(Shape):
    def size(self, scale=2):
        return 0

    def label(self):
        return None


class Disc(Shape):
    def size(self, scale=3):
        return 1.5 * scale

    def label(self):
        return "disc"


def pair(n):
    if n > 1:
        return n, "x"
    return 0.5, "long"


def narrow(n):
    return n, chr(96 + n)


def double(x):
    return x * 2


def add(x, y=10):
    return x + y


def entry_point(argv):
    one = len(argv)
    for number, text, (inner, maybe) in TABLE:
        print int(number * 2), text, int(inner * 2), maybe or "-"
    pairs = [pair(one), pair(one + 2), narrow(one)]
    print " ".join(["%d%s" % (int(n * 2), text) for n, text in pairs])
    for shape in [Dot(), Disc()]:
        print int(shape.size() * 2), int(shape.size(scale=one) * 2), shape.label() or "none"
    for function in [double, add, abs]:
        print function(-3 * one),
    print
    words = list("ab" * one)
    words.append("cde")
    print "|".join(words), intmask(max(r_uint(one), r_uint(-1)) >> 60)
    flags = [one == 1, 7]
    print flags[0] + flags[1], (1, "b") < (one, "c") and "less" or "not"
    print "[%5d|%-5d|%05d|%+d|%6.2f|%-4s|%.2s|%#x|%c]" % (
        one, one, -one, one, 3.14159 * one, "ab", "xyz", 255 * one, 64 + one)
    print divmod(-7 * one, 2)[0], cmp(one, 2), 2 ** (one + 4)
    return 0


def target(*args):
    return entry_point, None
