"""What every generated program starts with. `top` is its last generated function."""
from rpython.rlib import jit
from rpython.rlib.rarithmetic import intmask, ovfcheck

TABLE = [9, -9, 1 << 62, 0]


class Failure(Exception):
    def __init__(self, code):
        self.code = code


class Worse(Failure):
    pass


class Config(object):
    _immutable_fields_ = ['size']

    def __init__(self):
        self.size = 12
        self.fuel = 0
        self.digest = 0

    def spend(self):
        self.fuel -= 1
        return self.fuel > 0


class Node(object):
    def __init__(self, value):
        self.value = value
        self.ratio = 0.75
        self.next = None

    def weigh(self, extra):
        return self.value ^ extra

    def name(self):
        return 'node'

    def last(self):
        return self if self.next is None else self.next


class Heavy(Node):
    def weigh(self, extra):
        if extra & 7 == 7:
            raise Worse(self.value)
        self.value = intmask(self.value + 1)
        return extra

    def name(self):
        return 'heavy'


class Light(Node):
    def weigh(self, extra):
        return -1


CONFIG = Config()
SHARED = Heavy(3)


def whole(number):
    return int(number) if -1e9 < number < 1e9 else 0


def code(text, position):
    return ord(text[position % len(text)]) if text else -1


def item(items, position):
    return items[position % len(items)]


def grow(items, value):
    items.append(value)
    if len(items) > 8:
        items.pop(0)


def depth(node):
    return 0 if node is None else 1 + depth(node.next)


def split(number):
    if number & 1:
        return number >> 4, number & 15
    return 0, number


def checked(a, b):
    return ovfcheck(a + b)


def countdown(count):
    while count > 0:
        yield count
        count -= 1


def recurse(count, node, items):
    if count & 3 == 0:
        return node.weigh(items[0])
    return recurse((count & 3) - 1, node, items) ^ count


def mix(value):
    CONFIG.digest = intmask(CONFIG.digest * 31 + value)


def note(number, ratio, text, items, table, node):
    mix(number ^ whole(ratio * 8.0) ^ code(text, number) ^ len(text))
    mix(items[-1] ^ len(items) ^ table[0] ^ len(table) ^ node.value)


driver = jit.JitDriver(greens=['phase'], reds=['turn', 'value', 'node', 'items'])


def main(argv):
    phase = turn = value = 0
    node = Node(1)
    items = [1, 2, 3]
    while turn < 24:
        driver.jit_merge_point(phase=phase, turn=turn, value=value, node=node, items=items)
        CONFIG.fuel = 12
        try:
            value = top(value ^ turn, node, items)
        except Failure as failure:
            value = failure.code
        except OverflowError:
            value = -turn
        print value, node.value, items[0], CONFIG.digest
        phase = 1 - phase
        turn += 1
    return 0


def target(*args):
    return main
