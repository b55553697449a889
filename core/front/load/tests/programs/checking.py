"""Prints what expressions give, for scripts whose output is compared with Python 2.7's."""
import sys


def show(lines):
    scope = sys._getframe(1).f_globals
    for line in lines.strip().splitlines():
        try:
            outcome = repr(eval(line, scope))
        except Exception as error:
            outcome = 'raises ' + type(error).__name__
        print line, '=>', outcome
