# Traces compare short strings with no call. Each side is a constant, a new string, a slice or None.
from rpython.rlib import jit

driver = jit.JitDriver(greens=[], reds='auto')
TEXTS = ['', 'a', 'b', 'ab', 'ba', 'abc', 'abcdefgh', 'abcdefgi', 'abcdefghi', '\xff', '\x00', 'a\x00']
MAYBE = TEXTS + [None]
WIDE = [u'', u'a', u'\u0161', u'a\u0161', u'\u0161a', u'abc']


class Box(object):
    def __init__(self, text):
        self.text = text


def bits(tests):
    total = 0
    for test in tests:
        total = total * 2 + int(test)
    return total
bits = jit.unroll_safe(bits)


def compare(i):
    text, maybe, wide = TEXTS[i % 12], MAYBE[i % 13], WIDE[i % 6]
    one = Box('ab\xff\x00'[i // 7 % 4]).text
    tail = text[min(i % 5, len(text)):]
    return bits([
        maybe == Box('').text, maybe == Box('a').text, maybe == 'ab', maybe != 'a\x00', maybe == one,
        one == Box('b').text, one == text, one == 'ab', one < Box('b').text, Box('\xff').text <= one,
        tail == Box('').text, tail == Box('b').text, tail == 'abcdefgh', tail == 'efgi', tail == one,
        one + text == 'aa', wide == u'a\u0161', wide[min(1, len(wide)):] == WIDE[2]])


def main(argv):
    Box(argv[0])
    i = checksum = 0
    while i < 30000:
        driver.jit_merge_point()
        checksum = (checksum * 31 + compare(i)) & 0xffffffff
        i += 1
    print checksum
    return 0
