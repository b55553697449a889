"""A variable that changes only on the way out of a loop is a constant inside it."""


def position(items, wanted):
    found = None
    for i in range(len(items)):
        if items[i] == wanted:
            found = i
            break
    if found is not None:
        return found * 10
    return -1


def halvings(n):
    steps = None
    count = 0
    while n > 0:
        if n == 3:
            steps = count
            break
        n >>= 1
        count += 1
    if steps is None:
        return -1
    return steps


def changes_in_one_copy(n):
    total = 0
    for grows in (False, 1.5):
        step = 1
        for i in range(n):
            total += step
            if grows:
                step += 1
    return total


def entry_point(argv):
    n = len(argv) + 3
    print position([7, n, 9], 4), position([7, n, 9], 5)
    print halvings(3 * n), halvings(n)
    print changes_in_one_copy(n)
    return 0
