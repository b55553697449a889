"""A comprehension's result has a fixed length unless something else resizes it."""
from rpython.rlib.jit import JitDriver

driver = JitDriver(greens=[], reds=['n', 'frame'], virtualizables=['frame'])


class Fixed(object):
    _immutable_fields_ = ['items[*]']

    def __init__(self, items):
        self.items = items


class Frame(object):
    _virtualizable_ = ['slots[*]']

    def __init__(self, size):
        self.slots = [i * i for i in range(size)]


def letters(text):
    for letter in text:
        yield letter


def show(items):
    print ' '.join([str(item) for item in items]) + '.'


def count(frame, n):
    while n > 0:
        driver.jit_merge_point(n=n, frame=frame)
        frame.slots[1] += Fixed([n, n]).items[1]
        n -= 1


def entry_point(argv):
    n = len(argv) + 3
    numbers = [i + 1 for i in range(n)]
    for items in [[2 * x for x in numbers], [x for x in numbers if x % 2], [x for x in range(n, 0)],
                  [x for x in range(n, 0, -2)], [x * y for x in numbers for y in range(x)],
                  [i * x for i, x in enumerate(reversed(numbers))], [ord(c) for c in letters('ab')],
                  [x for x in {n: None}], [x for x in (5, 6)]]:
        show(Fixed(items).items)

    # The source grows and shrinks under the loop.
    source = [1, 2, 3, 4]
    show([source.pop() for _ in source])
    show([grow(source, x) for x in source])

    resized = [x for x in numbers]
    resized.append(9)
    show(resized[:])
    show(numbers)

    frame = Frame(n)
    count(frame, 2000)
    print frame.slots[1], frame.slots[3]
    return 0


def grow(items, x):
    if x < 5:
        items.append(x + 2)
    return x
