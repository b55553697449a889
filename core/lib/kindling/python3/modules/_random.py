"""`_random`: the Mersenne Twister, seeded as CPython seeds it."""
from __future__ import absolute_import

import os
import time

from kindling.python3 import py
from kindling.python3.model.objects import Object
from rpython.rlib import rrandom
from rpython.rlib.rarithmetic import intmask, r_uint
from rpython.rlib.rbigint import rbigint

MODULE = py.builtin_module('_random')
_WORD = 0xffffffff


class Random(Object):
    def __init__(self):
        self.twister = rrandom.Random()

    def take_bits(self, count):
        """Up to 32 bits."""
        return intmask(self.twister.genrand32()) >> 32 - count


RANDOM = py.builtin_type('_random.Random', Random, is_base=True)
MODULE.constant('Random', lambda: RANDOM)


class _Seedings(object):
    """Counts them, so that generators which are seeded at one instant differ."""
    count = 0


_SEEDINGS = _Seedings()


def _key_of(value):
    if value is None or value is py.NONE:
        _SEEDINGS.count += 1
        now = int(time.time() * 1e9)
        return [now & _WORD, now >> 32, os.getpid(), _SEEDINGS.count]
    if not isinstance(value, py.Integer):
        hash = py.hash(value)
        high = hash >> 32 & _WORD
        return [hash & _WORD, high] if high else [hash & _WORD]
    number = py.to_bigint(value).abs()
    return [intmask(number.abs_rshift_and_mask(shift, _WORD))
            for shift in range(0, max(number.bit_length(), 1), 32)]


@RANDOM.constructor('cls, /, *rest, **named')
def construct(cls, rest, named):
    return py.make(Random, cls)


@RANDOM.method
def seed(self, value=None):
    self.twister.init_by_array([r_uint(word) for word in _key_of(value)])


RANDOM.method(name='__init__')(seed)


@RANDOM.method
def random(self):
    return py.Float(self.twister.random())


@RANDOM.method
def getrandbits(self, given):
    count = py.to_index(given)
    if count < 0:
        raise py.error('ValueError', "number of bits must be non-negative")
    if count <= 32:
        return py.Int(self.take_bits(count) if count > 0 else 0)
    if count > 0x7fffffff:
        raise py.error('OverflowError', "Python int too large to convert to C int")
    data = []
    for done in range(0, count, 32):
        word = self.take_bits(min(count - done, 32))
        data += [chr(word >> shift & 0xff) for shift in range(0, 32, 8)]
    return py.new_long(rbigint.frombytes(''.join(data), 'little', False))


@RANDOM.method
def getstate(self):
    words = [py.Int(intmask(word)) for word in self.twister.state]
    return py.Tuple(words + [py.Int(self.twister.index)])


@RANDOM.method
def setstate(self, state):
    if not isinstance(state, py.Tuple):
        raise py.error('TypeError', "state vector must be a tuple")
    if len(state.items) != rrandom.N + 1:
        raise py.error('ValueError', "state vector is the wrong size")
    words = [_word(state.items[i]) for i in range(rrandom.N)]
    index = py.to_index(state.items[rrandom.N])
    if not 0 <= index <= rrandom.N:
        raise py.error('ValueError', "invalid state")
    self.twister.state, self.twister.index = words, index


def _word(item):
    if not isinstance(item, py.Integer):
        raise py.error('TypeError', "an integer is required")
    if py.to_index(item) < 0:
        raise py.error('OverflowError', "can't convert negative value to unsigned int")
    return r_uint(py.to_index(item) & _WORD)
