"""Every way out of a loop, a `try` and a generator, in combination."""
from rpython.rlib.unroll import unrolling_iterable

STEPS = unrolling_iterable(range(4))


class Failure(Exception):
    def __init__(self, code):
        self.code = code


def nested_finally(mode, log):
    for i in STEPS:
        try:
            try:
                if i == mode:
                    continue
                if i == mode + 1:
                    break
                if mode == 4:
                    return 40 + i
                if mode == 5:
                    raise Failure, i
            finally:
                log.append("inner%d" % i)
        except Failure as failure:
            if failure.code == 2:
                raise
        finally:
            log.append("outer")
    else:
        return -1
    return i


def overriding_return(n):
    while True:
        try:
            raise Failure(n)
        finally:
            if n:
                return n
            break
    return -1


def state_at_the_raise(items):
    progress = 0
    try:
        progress = 1
        first = items[0]
        progress = 2
        progress += items[1] // first
    except IndexError:
        return -progress
    except ZeroDivisionError:
        return 100 * progress
    return progress


def guarded_squares(items, log):
    try:
        for index, item in enumerate(items):
            try:
                yield 100 // item
            except ZeroDivisionError:
                yield -index
            for word in ("a", "bb"):
                yield len(word) + item
    finally:
        log.append("done")


def noisy(n, log):
    log.append(str(n))
    return n


def entry_point(argv):
    one = len(argv)
    for mode in range(7 * one):
        log = []
        try:
            result = nested_finally(mode, log)
        except Failure as failure:
            result = 1000 + failure.code
        print result, " ".join(log)
    print overriding_return(one), overriding_return(one - 1)
    for items in [[], [one], [0, one], [2, 8]]:
        print state_at_the_raise(items)
    log = []
    print [n for n in guarded_squares([5, 0, one], log) if n != 2 if n < 50], " ".join(log)
    log = []
    if noisy(1, log) < noisy(one + 1, log) < noisy(2, log) < noisy(9, log):
        print "unreachable"
    print noisy(0, log) or noisy(3, log) and noisy(4, log), " ".join(log)
    a, b = one, 2
    for _ in range(3):
        a, b = b, a
    print a, b, [(x, y) for x in range(3) for y in (x, 7) if y not in (1, 2)]
    return 0
