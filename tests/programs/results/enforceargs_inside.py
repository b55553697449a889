"""Declared types reach into a tuple and into `*args`."""
from rpython.rlib.objectmodel import enforceargs


@enforceargs((float, int), typecheck=False)
def of_tuple(pair):
    return pair[0] / pair[1]


@enforceargs(float, float, typecheck=False)
def of_star(*pair):
    return pair[0] / pair[1]


def main(argv):
    print of_tuple((len(argv), 2)), of_star(len(argv), 4)
    return 0
