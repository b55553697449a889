"""Calls built-in functions and methods with arguments that nobody would mean."""
import sys
import __builtin__


def odd_values():
    return [
        None, True, 0, -1, 3, sys.maxint, -sys.maxint - 1, 1 << 70, -2.5, float('nan'), float('inf'),
        '', 'a', '%*s{0}\xff', u'\ud800', bytearray('ab'), (), (1, 'a'), [3, 1], {'a': 1}, set([1]),
        xrange(-3, 3), slice(None, None, -sys.maxint - 1), slice(5, -9), int, type, KeyError, KeyError(1),
        object(), len, lambda *args: args, iter([1]), (x for x in 'a'), property(),
    ]


def exercise(rounds):
    state, calls = 1, 0
    skipped = 'exit quit print open file execfile raw_input setattr delattr __import__'.split()
    for round in xrange(rounds):
        for owner in [__builtin__] + odd_values():
            values = odd_values()
            for name in dir(owner):
                function = getattr(owner, name)
                if name in skipped or not callable(function):
                    continue
                args = []
                for _ in range((round + calls) % 4):
                    state = (state * 1103515245 + 12345) % (1 << 31)
                    args.append(values[(state >> 8) % len(values)])
                calls += 1
                try:
                    repr(function(*args))
                except Exception:
                    pass
    return calls
