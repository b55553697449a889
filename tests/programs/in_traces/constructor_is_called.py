"""Immutable fields are written by a constructor, or a part of one, that the trace only calls."""
from rpython.rlib import jit

driver = jit.JitDriver(greens=[], reds='auto')


class Digits(object):
    _immutable_fields_ = ['count', 'text']

    def __init__(self, number):
        count = 0
        while number:
            number //= 10
            count += 1
        self.count = count
        self.text = 'x' * count


class Bits(object):
    _immutable_fields_ = ['count']

    def __init__(self, number):
        self.count = -1
        self.add_bits(number)

    def add_bits(self, number):
        while number:
            number >>= 1
            self.count += 1


class Ones(object):
    _immutable_fields_ = ['count']

    def __init__(self, number):
        self.count = -1
        Counter(self).count_ones(number)


class Counter(object):
    def __init__(self, result):
        self.result = result

    def count_ones(self, number):
        while number:
            self.result.count += number & 1
            number >>= 1


def main(argv):
    total = bits = i = 0
    while i < 3000:
        driver.jit_merge_point()
        digits = Digits(i)
        total += digits.count + len(digits.text)
        bits += Bits(i).count + Ones(i).count
        i += 1
    print total, bits
    return 0
