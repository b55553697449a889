# The operations on vectors of characters, against plain loops: at each length around one, two and
# three vectors, with the character that matters at each position.
from rpython.rlib import runicode
from rpython.rlib.objectmodel import specialize
from rpython.rlib.rstring import StringBuilder

LENGTHS = range(20) + [31, 32, 33, 47, 48, 49]
# The neighbours of the letters, and the bytes of a string's header, which a vector may also load.
BYTES = 'aAzZ@[`{\x00\x01\x10\x7f\x80\xc1\xe1\xfa\xff'
CODES = [0, 0x7f, 0x80, 0xff, 0x100, 0x7ff, 0x800, 0x7fff, 0x8000, 0xd7ff, 0xd800, 0xdfff, 0xe000,
         0xffff, 0x10000, 0x10041, 0x10ffff]
MALFORMED = ['\x80', '\xbf', '\xc0\x80', '\xc1\xbf', '\xc2', '\xc2\xc2', '\xdf\x7f', '\xe0\x9f\xbf',
             '\xe1\x80', '\xe1\x80\xc0', '\xed\xa0\x80', '\xf0\x8f\xbf\xbf', '\xf1\x80\x80',
             '\xf4\x90\x80\x80', '\xf8\x90\x80\x80', '\xff', '\xc2\x80\x80']


@specialize.argtype(0)
def codes_of(text):
    return [ord(it) for it in text]


@specialize.argtype(0)
def check_order(lower, higher, same):
    """The two are as long as each other, and have `same` characters before the one that differs."""
    assert lower < higher and lower <= higher and not higher <= lower and lower != higher
    twin = lower[:same] + lower[same:]
    assert twin == lower and twin <= lower and not twin < lower
    assert lower[:same] < lower and lower[:same] == higher[:same]
    assert higher.startswith(lower[:same]) and not higher.startswith(lower[:same + 1])
    assert higher.endswith(lower[same + 1:]) and not higher.endswith(lower[same:])


def check_byte(before, byte, after):
    at, text = len(before), before + byte + after
    assert text.find(byte) == text.rfind(byte) == text.find(byte, at) == at
    assert text.find(byte, at + 1) == text.find(byte, 0, at) == -1
    assert text.rfind(byte, at + 1) == text.rfind(byte, 0, at) == -1
    assert text.count(byte) == 1 and text.count(byte, at + 1) == text.count(byte, 0, at) == 0
    assert text.count('-') == len(text) - 1
    part = byte + after[:2]
    assert text.find(part) == text.rfind(part) == at
    assert text.find(part, 0, at + len(part) - 1) == text.rfind(part, at + 1) == -1
    assert text.find(byte + 'x-') == text.rfind('-x' + byte) == -1
    assert text.replace(byte, '\x81') == before + '\x81' + after
    assert text.split(byte) == [before, after] and text.split(byte, 0) == [text]
    assert len(text.split('-')) == len(text) and '-'.join(text.split('-', at)) == text
    assert text.replace(byte, '') == before + after
    assert text.replace('-', '<>', at) == '<>' * at + byte + after
    assert text.replace('--', '-') == '-' * (at + 1 >> 1) + byte + '-' * (len(after) + 1 >> 1)
    assert text.upper() == before + byte.upper() + after
    assert text.lower() == before + byte.lower() + after
    assert codes_of(text.decode('latin-1')) == codes_of(text)
    assert len(text.decode('ascii', 'ignore')) == len(text) - (byte >= '\x80')
    plain = before + '-' + after
    check_order(text if byte < '-' else plain, plain if byte < '-' else text, at)


def plain_utf_8(code):
    if code < 0x80:
        return chr(code)
    following = 1 + (code >= 0x800) + (code >= 0x10000)
    tail = [chr(0x80 | code >> 6 * i & 0x3f) for i in range(following - 1, -1, -1)]
    return chr(0xff80 >> following & 0xff | code >> 6 * following) + ''.join(tail)


def check_code(before, code, after):
    head, tail = before.decode('ascii'), after.decode('ascii')
    text, encoded = head + unichr(code) + tail, before + plain_utf_8(code) + after
    assert text.encode('utf-8') == encoded and encoded.decode('utf-8') == text
    assert (text + u'.' + text).encode('utf-8') == encoded + '.' + encoded
    assert text.encode('latin-1', 'replace') == before + (chr(code) if code < 256 else '?') + after
    assert text.encode('ascii', 'replace') == before + (chr(code) if code < 128 else '?') + after
    strict = runicode.unicode_encode_utf_8(text, len(text), 'ignore')
    assert strict == (before + after if 0xd800 <= code <= 0xdfff else encoded)
    if code < 0x10ffff:
        check_order(text, head + unichr(code + 1) + tail, len(head))


def is_refused(data):
    try:
        runicode.str_decode_utf_8(data, len(data), 'strict', True)
    except UnicodeDecodeError:
        return True
    return False


def check_copy(length):
    codes = [i * 7 & 255 for i in range(length + 3)]
    text = ''.join([chr(it) for it in codes])
    builder = StringBuilder(1)
    builder.append('<')
    builder.append_slice(text, 2, length + 2)
    builder.append('>')
    assert codes_of(builder.build()) == [60] + [codes[i + 2] for i in range(length)] + [62]


def main(argv):
    checks = 0
    for length in LENGTHS:
        blank = '-' * length
        assert blank.upper() == blank.replace('\x00', 'x') == blank.decode('utf-8').encode('utf-8')
        assert blank.count('\x00') == 0 and blank.find(chr(length & 31)) == blank.rfind('\x00') == -1
        assert blank.split('-') == [''] * (length + 1) and blank.split('\x00') == [blank]
        assert blank.replace('', '.') == '.-' * length + '.' and blank.replace('-', '', 0) == blank
        assert blank.splitlines() == ([blank] if length else [])
        for at in range(length):
            before, after = '-' * at, '-' * (length - at - 1)
            for byte in BYTES:
                check_byte(before, byte, after)
            for code in CODES:
                check_code(before, code, after)
            for malformed in MALFORMED:
                assert is_refused(before + malformed + after)
            for end in ['\n', '\r', '\r\n']:
                assert (before + end + after).splitlines() == [before] + ([after] if after else [])
            checks += 1
    for code in CODES:
        for length in LENGTHS:
            text = (unichr(code) + u' ') * length
            assert text.encode('utf-8') == (plain_utf_8(code) + ' ') * length
            assert text.encode('utf-8').decode('utf-8') == text
    for length in range(140):
        check_copy(length)
    print checks
    return 0
