# coding: utf-8
"""Code points in a str of UTF-8, by position and by index."""
from rpython.rlib import rutf8

TEXT = u'a\xe9\u20ac\U0001f525 '.encode('utf-8') * 20


def main(argv):
    text = TEXT * len(argv)
    length = rutf8.check_utf8(text, False)
    storage = rutf8.create_utf8_index_storage(text, length)
    for index in [0, 1, 17, 63, length - 1]:
        position = rutf8.codepoint_position_at_index(text, storage, index)
        print position, rutf8.codepoint_at_index(text, storage, index),
        print rutf8.codepoint_index_at_byte_position(text, storage, position, length),
        print rutf8.next_codepoint_pos(text, position), int(rutf8.isspace(text, position))
    builder = rutf8.Utf8StringBuilder()
    for code in rutf8.Utf8StringIterator(text[:10]):
        builder.append_code(code + 1)
    print builder.getlength(), len(builder.build()), rutf8.codepoint_before_pos(text, 10)
    for bad in ['ab\xc3', 'a\x80', '\xc0\x80', 'abc\xed\xa0\x80']:
        try:
            rutf8.check_utf8(bad, False)
        except rutf8.CheckError as error:
            print 'bad at', error.pos
    try:
        rutf8.unichr_as_utf8(0xd800)
    except rutf8.OutOfRange:
        print 'a surrogate'
    return 0


def target(*args):
    return main, None
