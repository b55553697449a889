"""What programs do at import time, in the Python that both Kindling and CPython 3 run.

The arguments and the output are those of `operations.py`. Kindling's come as `--target-arg`.
"""
import collections
import itertools
import math
import re
import struct
import sys
import time

WORK = 200000
SIZES = [20, 20000]
OPERATIONS = []
VOCABULARY = 'the of interpreter a trace loop and guard is compiled Wasm 1984 to value when'.split()
TOKEN = re.compile(r'\s*(?:(\d+)|([A-Za-z_]\w*)|(.))')
Pair = collections.namedtuple('Pair', 'left right')
SCALE = 3
lazy_range = getattr(sys.modules.get('__builtin__'), 'xrange', range)


def operation(function):
    OPERATIONS.append((function.__name__, function))
    return function


class Shape(object):
    sides = 0

    def __init__(self, size):
        self.size = size

    def perimeter(self):
        return self.sides * self.size

    @property
    def double(self):
        return 2 * self.size


class Square(Shape):
    sides = 4

    def __add__(self, other):
        return Square(self.size + other.size)


class Input(object):
    def __init__(self, size):
        seed, self.ints = 7, []
        for _ in range(size):
            seed = (seed * 1103515245 + 12345) & 0x7fffffff
            self.ints.append(seed >> 8)
        self.words = [VOCABULARY[number % len(VOCABULARY)] for number in self.ints]
        self.keys = ['key_%d' % number for number in self.ints]
        self.text = ' '.join(self.words)
        self.shapes = [Square(number) for number in self.ints]
        self.packed = [struct.pack('<iHd', it, it & 255, it / 8.0) for it in self.ints]


@operation
def integer_loop(it):
    total, at, size = 0, 0, len(it.ints)
    while at < size:
        if at % 3 == 0:
            total += at * SCALE
        else:
            total ^= at >> 1
        at += 1
    return total


@operation
def float_loop(it):
    total = 0.0
    for number in it.ints:
        total += math.sqrt(number * 0.5) - total / 64.0
    return int(total)


@operation
def long_integers(it):
    total = 1
    for number in it.ints:
        total = (total * 0x1000000000000003 + number) % (1 << 127)
    return total % 1000003


def add(a, b=1):
    return a + b


@operation
def function_calls(it):
    total = 0
    for number in it.ints:
        total = add(add(total, number))
    return total


@operation
def keyword_calls(it):
    total = 0
    for number in it.ints:
        total = add(b=number, a=total)
    return total


@operation
def closures(it):
    def adder(amount):
        return lambda value: value + amount

    total = 0
    for number in it.ints:
        total = adder(number)(total)
    return total


@operation
def builtin_calls(it):
    total = 0
    for word in it.words:
        total += min(len(word), 4) + ord(word[0]) + isinstance(word, str)
    return total


@operation
def methods_and_properties(it):
    total = 0
    for shape in it.shapes:
        total += shape.perimeter() + shape.double
    return total


@operation
def instances(it):
    total = Square(0)
    for shape in it.shapes:
        total = total + shape
    return total.size


@operation
def classes(it):
    total = 0
    for key in it.keys[::10]:
        made = type(key, (Shape,), {'sides': 3})
        setattr(made, key, 1)
        total += made(getattr(made, key)).perimeter()
    return total


@operation
def exceptions(it):
    total = 0
    for number in it.ints:
        try:
            if number & 1:
                raise ValueError(number)
        except ValueError:
            total += 1
    return total


@operation
def generators(it):
    def odd(numbers):
        for number in numbers:
            if number & 1:
                yield number

    return sum(number + 1 for number in odd(it.ints))


@operation
def lists(it):
    items = []
    for index in lazy_range(len(it.ints)):
        items.append(it.ints[index])
        items[index] += 1
    return len([item for item in items if item & 2]) + len(items[1:] + items)


@operation
def tuples(it):
    total = 0
    for index, (number, word) in enumerate(zip(it.ints, it.words)):
        low, high = divmod(number, 256)
        total += low + high + index
    return total


@operation
def dicts(it):
    counts = {}
    for word in it.words:
        counts[word] = counts.get(word, 0) + 1
    table = dict(zip(it.keys, it.ints))
    return sum([table[key] for key in it.keys]) + len(counts)


@operation
def sets(it):
    return len(set(it.ints) | set([number >> 1 for number in it.ints]))


@operation
def sorting(it):
    return sorted(it.ints)[0] + len(sorted(it.keys)[0]) + len(sorted(it.words, key=len)[0])


@operation
def characters(it):
    total = 0
    for word in it.words:
        for character in word:
            if character in 'aeiou' or character.isdigit():
                total += 1
    return total


@operation
def string_methods(it):
    parts = [word.upper().strip('T') for word in it.text.split()]
    return len('_'.join(parts).replace('A', 'aa')) + it.text.find('trace tree')


@operation
def percent_formatting(it):
    return sum([len('%s_%d = %04x' % ('op', number, number)) for number in it.ints])


@operation
def format_method(it):
    return sum([len('{0}_{1} = {1:04x}'.format('op', number)) for number in it.ints])


@operation
def regex_tokens(it):
    total, position, text = 0, 0, it.text
    while position < len(text):
        found = TOKEN.match(text, position)
        total, position = total + len(found.group(found.lastindex)), found.end()
    return total


@operation
def regex_search(it):
    return len(re.findall(r'\d+ (?:to|is)', it.text)) + len(re.sub(r'compiled\s', '', it.text))


@operation
def struct_pack(it):
    return sum([len(struct.pack('<iHd', number, 7, 0.5)) for number in it.ints])


@operation
def struct_unpack(it):
    return sum([struct.unpack('<iHd', data)[1] for data in it.packed])


@operation
def named_tuples(it):
    return sum([Pair(number, 1).left for number in it.ints])


@operation
def ordered_and_default_dicts(it):
    ordered, grouped = collections.OrderedDict(), collections.defaultdict(list)
    for word, key in zip(it.words, it.keys):
        ordered[key] = word
        grouped[word].append(key)
    return len(ordered) + len(grouped)


@operation
def iterator_tools(it):
    return len(list(itertools.chain(it.ints, itertools.product(it.words, 'ab'))))


@operation
def executed_templates(it):
    total = 0
    for key in it.keys[::20]:
        scope = {}
        eval(compile('def %s(a, b):\n    return a * 2 + b\n' % key, 'made', 'exec'), scope)
        total += scope[key](1, 2)
    return total


def measure(function, it, runs):
    best, checksum = 1e9, 0
    for _ in range(runs):
        started, checksum = time.time(), 0
        for _ in range(WORK // len(it.ints)):
            checksum += function(it)
        best = min(best, time.time() - started)
    return '%d %f %d' % (len(it.ints), best, checksum)


def report(runs, part):
    for size in SIZES:
        it = Input(size)
        for name, function in OPERATIONS:
            if part in name:
                sys.stdout.write('%s %s\n' % (name, measure(function, it, int(runs))))


def target(driver, args):
    report(*args)
    return lambda argv: 0, None


if __name__ == '__main__':
    report(*sys.argv[1:])
