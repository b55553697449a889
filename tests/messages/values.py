"""Fails in the way that its argument names, with values of many kinds to show."""
from rpython.rlib import jit

driver = jit.JitDriver(greens=[], reds=['i', 'how', 'items'])


class Token(object):
    def __init__(self, text, weight):
        self.text = text
        self.weight = weight


class Unexpected(Exception):
    def __init__(self, token, wanted):
        self.token = token
        self.wanted = wanted


def refuse(i, how):
    if i == 5000:
        raise TypeError(how)


def check(i, how, items):
    if how == 'hot_index':
        items[0] += items[i // 5000 * 7]
    elif how == 'hot_assert':
        assert i < 5000, "turn %d of %s" % (i, how)
    elif how == 'hot_key':
        items[0] += {0: 1}[i // 5000]
    elif how == 'hot_finally':
        try:
            refuse(i, how)
        except KeyError:
            pass
        finally:
            items[1] += 1
    elif how == 'spin':
        return
    if i > 5000:
        raise ValueError(how)


def turn(i, how, items):
    check(i, how, items)


def loop(how):
    i, items = 0, [1, 2, 3]
    while True:
        driver.jit_merge_point(i=i, how=how, items=items)
        turn(i, how, items)
        i += 1


def descend(depth):
    if depth > 0:
        return descend(depth - 1) * 3 + 1
    return 1 // depth


def main(argv):
    how, n = argv[1], len(argv)
    print 'started'
    if how == 'nested':
        raise Unexpected(Token("it's " + how, n / 4.0), [n, n + 1])
    elif how == 'several':
        raise ValueError('bad', n, 1.5)
    elif how == 'constant':
        raise TypeError('no such type')
    elif how == 'tuple_key':
        return {(1, 'a'): 2}[n, how]
    elif how == 'formats':
        assert n == 0, "%04d|%x|%5s|%r|%.2f|100%%" % (-n, 255 * n, how[0], how, n * 0.335)
    elif how == 'ord':
        assert n == 0, 'opcode %d' % ord(how[0])
    elif how == 'plain':
        assert n == 0, "just this"
    elif how == 'negative':
        return len(argv[-n - 3])
    elif how == 'deep':
        return descend(n * 6000)
    loop(how)
    return 0
