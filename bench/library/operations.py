"""Everyday operations of the library, as one program that both Kindling and RPython translate.

argv: the runs of each operation, and a part of the names of those to run. A line of output has an
operation's name, the input's size, the CPU seconds of its best run and a checksum.
"""
import os
import time

from rpython.rlib import rfloat, rstring, runicode
from rpython.rlib.listsort import make_timsort_class
from rpython.rlib.objectmodel import r_dict
from rpython.rlib.rbigint import rbigint
from rpython.rlib.rsre import rsre_core
from rpython.rlib.rsre.rpy import get_code

# Each run works through about this many items, in small inputs and in large ones.
WORK = 400000
SIZES = [20, 100000]
OPERATIONS = []
VOCABULARY = 'the of interpreter a trace loop and guard is compiled Wasm 1984 to value when'.split()
SortInts, SortTexts = make_timsort_class(), make_timsort_class()
NUMBER, PAIR = get_code(r'\d+'), get_code(r'(\w+) (is|to) (\w+)')


def operation(function):
    OPERATIONS.append((function.__name__, function))
    return function


class Point(object):
    def __init__(self, x):
        self.x = x


class Input(object):
    """`text` has about `size` characters, and each of the lists that many items."""

    def __init__(self, size):
        assert size > 0
        seed, self.ints = 7, []
        for _ in range(size):
            seed = (seed * 1103515245 + 12345) & 0x7fffffff
            self.ints.append(seed >> 8)
        self.words = [VOCABULARY[number % len(VOCABULARY)] for number in self.ints]
        self.keys = ['key_%d' % number for number in self.ints]
        self.numerals = [str(number) for number in self.ints]
        self.floats = [number / 64.0 for number in self.ints]
        self.decimals = ['%d.%d' % (number >> 8, number & 255) for number in self.ints]
        self.points = [Point(number) for number in self.ints]
        self.text = ' '.join(self.words)[:size]
        self.twin = self.text[:-1] + '~'
        self.lines = self.text.replace('e', '\n')
        self.wide = self.text.decode('ascii')
        self.accented = u''.join([u'\u017e' if it == u'e' else it for it in self.wide])
        self.encoded = self.accented.encode('utf-8')
        self.by_key, self.by_int = dict_of_keys(self), dict_of_ints(self)
        self.long = rbigint.fromdecimalstr(''.join(self.numerals)[:min(2 * size, 2000)])
        # Numbers of 2 or 3 digits and of 15, or in a large input of about 100 and of 1,000.
        self.longs = random_longs(120 if size < 1000 else 6000)
        self.longer = random_longs(880 if size < 1000 else 60000)


def random_longs(bits):
    longs, seed = [], bits
    for i in range(8):
        number = rbigint.fromint(1)
        while number.bit_length() < bits - 5 * i:
            seed = (seed * 1103515245 + 12345) & 0x7fffffff
            number = number.lshift(20).int_add(seed >> 11)
        longs.append(number)
    return longs


def dict_of_keys(it):
    table = {}
    for key in it.keys:
        table[key] = len(key)
    return table


def dict_of_ints(it):
    table = {}
    for number in it.ints:
        table[number] = number
    return table


@operation
def text_find_character(it):
    return it.twin.find('~') + it.text.rfind('~')


@operation
def text_find(it):
    return it.text.find('trace tree')


@operation
def text_count(it):
    return it.text.count('e') + it.text.count('loop')


@operation
def text_compare(it):
    return int(it.text < it.twin) + int(it.text == it.twin)


@operation
def text_replace_character(it):
    return len(it.text.replace(' ', '_'))


@operation
def text_replace(it):
    return len(rstring.replace(it.text, 'the', 'those'))


@operation
def text_split(it):
    return len(it.text.split(' '))


@operation
def text_split_words(it):
    return len(rstring.split(it.text))


@operation
def text_split_lines(it):
    return len(it.lines.splitlines())


@operation
def text_join(it):
    return len(', '.join(it.words))


@operation
def text_change_case(it):
    return len(it.text.upper()) + len(it.text.lower())


@operation
def text_concatenate(it):
    total = 0
    for word in it.words:
        it.last = word + it.keys[total & 15]
        total += len(it.last)
    return total


@operation
def text_strip_and_test(it):
    total = 0
    for word in it.words:
        total += len(word.strip('t')) + int(word.isdigit()) + int(word.startswith('tr'))
    return total


@operation
def text_build(it):
    builder = rstring.StringBuilder()
    for word in it.words:
        builder.append(word)
        builder.append(' ')
    return len(builder.build())


@operation
def utf_8_decode_ascii(it):
    return len(runicode.str_decode_utf_8(it.text, len(it.text), 'strict', True)[0])


@operation
def utf_8_decode(it):
    return len(it.encoded.decode('utf-8'))


@operation
def utf_8_encode_ascii(it):
    return len(it.wide.encode('utf-8'))


@operation
def utf_8_encode(it):
    return len(it.accented.encode('utf-8'))


@operation
def ascii_both_ways(it):
    return len(it.text.decode('ascii')) + len(it.wide.encode('ascii'))


@operation
def format_ints(it):
    total = 0
    for number in it.ints:
        total += len('%d: %x' % (number, number))
    return total


@operation
def parse_ints(it):
    total = 0
    for numeral in it.numerals:
        total += int(numeral)
    return total


@operation
def format_floats(it):
    total = 0
    for number in it.floats:
        total += len(rfloat.formatd(number, 'r', 0)) + len(rfloat.formatd(number, 'f', 2))
    return total


@operation
def parse_floats(it):
    total = 0.0
    for decimal in it.decimals:
        total += rfloat.string_to_float(decimal) + float(decimal)
    return int(total)


@operation
def list_append_and_pop(it):
    items, total = [], 0
    for number in it.ints:
        items.append(number)
    while items:
        total += items.pop()
    return total


@operation
def list_copy_and_reverse(it):
    items = it.points[1:] + it.points
    items.reverse()
    return items[0].x


@operation
def list_search(it):
    return int(-1 in it.ints) + it.keys.index(it.keys[-1])


@operation
def list_fill(it):
    it.zeros, it.nones = [0] * len(it.ints), [it.points[0]] * len(it.ints)
    return len(it.zeros) + len(it.nones)


@operation
def sort_ints(it):
    items = it.ints[:]
    SortInts(items).sort()
    return items[len(items) >> 1]


@operation
def sort_texts(it):
    items = it.keys[:]
    SortTexts(items).sort()
    return len(items[len(items) >> 1])


@operation
def sort_two_runs(it):
    items = [abs(i - (len(it.ints) >> 1)) for i in range(len(it.ints))]
    SortInts(items).sort()
    return items[len(items) >> 1]


@operation
def dict_fill_ints(it):
    return len(dict_of_ints(it))


@operation
def dict_fill_texts(it):
    return len(dict_of_keys(it))


@operation
def dict_get_ints(it):
    total = 0
    for number in it.ints:
        total += it.by_int[number] + it.by_int.get(~number, 1)
    return total


@operation
def dict_get_fresh_texts(it):
    total = 0
    for numeral in it.numerals:
        total += it.by_key['key_' + numeral]
    return total


@operation
def dict_iterate(it):
    total = 0
    for key, value in it.by_key.iteritems():
        total += len(key) + value
    return total + len(it.by_int.keys())


@operation
def dict_copy_and_delete(it):
    table = it.by_int.copy()
    for number in it.ints:
        if number in table:
            del table[number]
    return len(table)


@operation
def dict_of_objects(it):
    table = {}
    for point in it.points:
        table[point] = point.x
    return len(table)


def is_same_point(a, b):
    return a.x == b.x


def hash_point(point):
    return point.x


@operation
def dict_with_callbacks(it):
    table = r_dict(is_same_point, hash_point)
    for point in it.points:
        table[point] = point.x
    return len(table)


def count_matches(pattern, text):
    total = position = 0
    while True:
        match = rsre_core.search(pattern, text, position)
        if match is None:
            return total
        total, position = total + 1, match.match_end


@operation
def regex_class(it):
    return count_matches(NUMBER, it.text)


@operation
def regex_groups(it):
    return count_matches(PAIR, it.text)


@operation
def long_arithmetic(it):
    total = 0
    for _ in range(len(it.ints) // 1000 + 1):
        total += it.long.mul(it.long).add(it.long).floordiv(it.long).bit_length()
    return total


@operation
def long_to_text(it):
    total = 0
    for _ in range(len(it.ints) // 1000 + 1):
        total += len(it.long.str())
    return total


@operation
def long_sum(it):
    total = 0
    for i in range(min(len(it.ints), 5000)):
        a, b = it.longs[i & 7], it.longs[i + 3 & 7]
        total += a.add(b).bit_length() + a.sub(b).bit_length()
    return total


@operation
def long_product(it):
    total = 0
    for i in range(min(len(it.ints), 200)):
        total += it.longs[i & 7].mul(it.longs[i + 3 & 7]).bit_length()
    return total


@operation
def long_product_of_longer(it):
    total = 0
    for i in range(3):
        total += it.longer[i].mul(it.longer[i + 3]).bit_length()
    return total


@operation
def long_quotient(it):
    total = 0
    for i in range(2):
        quotient, rest = it.longer[i].divmod(it.longs[i])
        total += quotient.bit_length() + rest.bit_length()
    return total


@operation
def long_with_int(it):
    total = 0
    for i in range(min(len(it.ints) // 2, 2000)):
        factor = it.ints[i] + 1
        number = it.longs[i & 7].int_mul(factor).int_add(i)
        total += number.int_mod(factor + 2).toint() + int(number.int_lt(i))
    return total


@operation
def long_shift_and_mask(it):
    total = 0
    for i in range(min(len(it.ints) // 2, 2000)):
        a, b = it.longs[i & 7], it.longs[i + 3 & 7]
        total += a.lshift(i & 63).xor(b).rshift(7).and_(a).bit_length()
    return total


@operation
def long_modular_power(it):
    exponent = rbigint.fromint(it.ints[0] & 0xff | 0x100)
    return it.longs[1].pow(exponent, it.longs[0]).bit_length()


@operation
def long_factorial(it):
    product = rbigint.fromint(1)
    for i in range(min(2 * len(it.ints), 3000)):
        product = product.mul(rbigint.fromint(i + 1))
    return product.bit_length()


@operation
def long_digits_of_pi(it):
    """Each term of the series 2 + 1/3 (2 + 2/5 (2 + ...)) gives about one bit."""
    bits = min(len(it.ints) // 4, 3000)
    term = rbigint.fromint(2).lshift(bits + 100)
    total = term
    for i in range(1, bits):
        term = term.mul(rbigint.fromint(i)).floordiv(rbigint.fromint(2 * i + 1))
        total = total.add(term)
    return total.rshift(bits + 80).toint()


def measure(function, it, runs):
    best, checksum = 1e9, 0
    for _ in range(runs):
        started, checksum = time.clock(), 0
        for _ in range(WORK // len(it.ints)):
            checksum += function(it)
        best = min(best, time.clock() - started)
    return '%d %f %d' % (len(it.ints), best, checksum)


def main(argv):
    for size in SIZES:
        it = Input(size)
        for name, function in OPERATIONS:
            if argv[2] in name:
                os.write(1, '%s %s\n' % (name, measure(function, it, int(argv[1]))))
    return 0


def target(*args):
    return main, None
