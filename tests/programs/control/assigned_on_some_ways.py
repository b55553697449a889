"""Locals whose assignment, or whose type, follows only from the values of others."""


class Box(object):
    def __init__(self, value):
        self.value = value


def after_a_loop_that_runs(step):
    i = 0
    while i < 3:
        last = Box(i * step)
        pair = (i, 'x' * i)
        i += 1
    return '%d %d %s' % (last.value, pair[0], pair[1])


def from_the_round_before(items):
    total = 0
    for i in range(len(items)):
        if i > 0:
            total += previous * items[i]
        previous = items[i]
    return total


def under_the_same_test(n):
    if n > 1:
        half = n / 2.0
    n += 1
    if n > 2:
        return half
    return -1.0


def deleted_and_assigned_again(n):
    name = 'first'
    for i in range(n):
        print name
        del name
        if i < n:
            name = 'round %d' % i


def none_or_a_number(n):
    state = None
    while True:
        n -= 1
        if n < 0:
            state = 7
        if state == 7:
            return n


def entry_point(argv):
    one = len(argv)
    print after_a_loop_that_runs(5 * one)
    print from_the_round_before([one, 2, 3, 4])
    print '%d %d' % (int(under_the_same_test(one)), int(under_the_same_test(8 * one)))
    deleted_and_assigned_again(2 * one)
    print none_or_a_number(3 * one)
    return 0
