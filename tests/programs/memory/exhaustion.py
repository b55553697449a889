"""Running out of memory, in one piece or in many, can be caught, and the program goes on."""


class Node(object):
    def __init__(self, first, second):
        self.first = first
        self.second = second


def comb():
    """Marking this needs a stack as long as the chain."""
    chain = None
    while True:
        chain = Node(Node(None, None), chain)


def hoard(size):
    pieces = []
    while True:
        pieces.append("x" * size)


def exhaust(way):
    try:
        if way == 0:
            comb()
        elif way == 1:
            return len([0] * (way << 40))
        else:
            hoard(way)
    except MemoryError:
        return -1
    return 0


def main(argv):
    for way in [0, 1, 0, 20, 3000, 60000, 1000000, 0]:
        print exhaust(way), len("y" * (len(argv) << 22))
    return 0
