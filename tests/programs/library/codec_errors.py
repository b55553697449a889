"""What the codecs do with input that they can't convert."""
from rpython.rlib import runicode
from rpython.rlib.objectmodel import specialize

INPUTS = ["a\xc3\xa9", "\x80a", "\xc3a", "\xe0\x80\x80", "\xe2\x82a", "\xf0\x9f\x98\x80",
          "\xf4\x90\x80\x80", "\xed\xa0\x80", "ab\xc3"]


@specialize.argtype(0)
def codes(text):
    return [ord(character) for character in text]


def entry_point(argv):
    for data in INPUTS:
        replaced, used = runicode.str_decode_utf_8(data, len(data), "replace", True)
        partial, consumed = runicode.str_decode_utf_8(data, len(data), "ignore", False)
        print codes(replaced), used, codes(partial), consumed
        print codes(runicode.unicode_encode_utf_8(replaced, len(replaced), "strict"))
        print codes(runicode.unicode_encode_latin_1(replaced, len(replaced), "replace"))
        try:
            print replaced.encode("ascii")
        except UnicodeEncodeError:
            print "not ascii"
    return 0


def target(*args):
    return entry_point, None
