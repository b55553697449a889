"""UTF-16 and UTF-32, with marks, pairs and damage."""
from rpython.rlib import runicode
from rpython.rlib.unroll import unrolling_iterable

CODECS = unrolling_iterable([
    (getattr(runicode, 'unicode_encode_utf_' + name), getattr(runicode, 'str_decode_utf_' + name))
    for name in ['16', '16_le', '16_be', '32', '32_be']])


def show(decoded):
    print [ord(character) for character in decoded[0]], decoded[1]


def main(argv):
    text = u'a\u20ac\U0001f525' * len(argv)
    for encode, decode in CODECS:
        data = encode(text, len(text), 'strict')
        print [ord(byte) for byte in data]
        show(decode(data, len(data), 'strict'))
        show(decode(data[:-1], len(data) - 1, 'strict', False))
    for data in ['\xfe\xff\x00a', '\x00\xd8a\x00', '\x00\xdca\x00', 'a\x00b']:
        show(runicode.str_decode_utf_16(data, len(data), 'replace'))
    try:
        runicode.unicode_encode_utf_16(u'\ud800', 1, 'strict', None, False)
    except UnicodeEncodeError:
        print 'a surrogate'
    return 0


def target(*args):
    return main, None
