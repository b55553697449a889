"""A generator goes on within a `try` in a loop, so its handler is a second way into that loop."""


def checked(n):
    if n % 3 == 0:
        raise ValueError
    return n
checked._dont_inline_ = True


def totals():
    total = n = 0
    while True:
        try:
            n += 1
            yield checked(n + 1) + total
            total += checked(n)
        except ValueError:
            total = 0


def main(argv):
    numbers = totals()
    for _ in range(6):
        print numbers.next()
    return 0
