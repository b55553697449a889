"""Branches that nest 250 deep: in a row, around joins, and in loops that they leave in every way."""
from kindling.shader import *

LEVELS = 250


def chain():
    tests = "".join("    if x < %r:\n        return sin(x * %d.0) * cos(y * %d.0)\n"
                    % (2.0 * level / LEVELS - 0.9991, level % 7, level % 5) for level in range(LEVELS))
    return "def first_match(x, y):\n%s    return 0.0\n" % tests


def nest(level):
    """Each level has code after its branch, which the deeper ones come back to."""
    return """
def nest%d(x, total):
    if x > %r:
        total = nest%d(x, total * 0.5 + 0.25)
        total = fract(total + 0.3719)
    return total
""" % (level, level / 40.0 - 0.9991, level + 1)


def in_loops():
    ways = ["total += sin(x + %d.0) * 0.1; continue", "total += cos(y + %d.0) * 0.1; break",
            "total += sin(x * y + %d.0) * cos(x)"]
    arms = "".join("            elif cell == %d:\n                %s\n" % (cell, ways[cell % 3] % cell)
                   for cell in range(1, 90))
    return """
def in_loops(x, y):
    total = 0.0
    for row in range(3):
        for column in range(4):
            cell = int(x * 32.0 + 32.0) + row * 9 + column
            if cell == 0:
                return 0.25
%s            else:
                return fract(total)
            total *= 0.75
    return total * 0.5 + 0.5
""" % arms


exec chain() + in_loops() + "".join(map(nest, range(80)))


def nest80(x, total):
    return total


class Deep(object):
    def fragment(self, position):
        x, y = position.x, position.y
        return vec3(first_match(x, y) * 0.5 + 0.5, nest0(y, 0.125), in_loops(x, y))


shader = Deep()
