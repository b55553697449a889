# The operations that have a short way for common inputs, against plain loops.
from rpython.rlib.listsort import make_timsort_class

ALPHABET = 'aAzZ@[`{\n\r\x00\x7f\x80\xc1\xe1\xfa\xff'
DECIMALS = ['0', '-0', '-0.0', '.5', '5.', '0.1', '0.3', '123456789012345', '1234567890123456',
            '9007199254740993', '0.000000000000001', '0.0000000000000001', '1.23456789012345',
            '99999999999999.9', '1e3', ' 1.5', '+1.5', '', '-', '.', '-.', '1.2.3', '--1', '1-']
PREBUILT = [dict([(key * 8, key) for key in range(length)]) for length in range(12)]
SortPairs = make_timsort_class(lt=lambda a, b: a[0] < b[0])


class Numbers(object):
    seed = 1

    def below(self, limit):
        self.seed = (self.seed * 1103515245 + 12345) & 0x7fffffff
        return (self.seed >> 8) % limit

    def text(self, length, letters):
        return ''.join([letters[self.below(len(letters))] for _ in range(length)])


def plain_find(text, part, start):
    for at in range(start, len(text) - len(part) + 1):
        if text[at:at + len(part)] == part:
            return at
    return -1


def check_text(text, part, start):
    code = part[0]
    assert text.find(part, start) == plain_find(text, part, start)
    assert text.find(code, start) == plain_find(text, part[:1], start)
    assert text.count(code, start) == len([it for it in text[start:] if it == code])
    assert text.replace(code, '\xfe') == ''.join(['\xfe' if it == code else it for it in text])
    assert text.upper() == ''.join([it.upper() for it in text])
    assert text.lower() == ''.join([it.lower() for it in text])
    wide = u''.join([unichr(ord(it)) for it in text])
    assert text.decode('latin-1') == wide and wide.encode('latin-1') == text
    assert wide.encode('utf-8').decode('utf-8') == wide
    try:
        is_ascii = text.decode('ascii').encode('ascii') == text
    except UnicodeDecodeError:
        is_ascii = False
    assert is_ascii == (len([it for it in text if it >= '\x80']) == 0)
    return len(text.splitlines()) + len(text.splitlines(True)[-1] if text else '')


def check_sort(keys):
    pairs = [(key, at) for at, key in enumerate(keys)]
    SortPairs(pairs).sort()
    for at in range(1, len(pairs)):
        (a, a_at), (b, b_at) = pairs[at - 1], pairs[at]
        assert a < b or a == b and a_at < b_at
    assert len(pairs) == len(keys)


def dict_of(length, removed):
    result = {}
    for key in range(length):
        result[key * 8] = key
    for key in range(min(removed, length)):
        del result[key * 8]
    return result


def check_dict_copy(original, length):
    items, copy = original.items(), original.copy()
    assert copy.items() == items
    for key in range(length + 8):
        assert copy.pop(key * 8, -1) == original.get(key * 8, -1)
        copy[-key - 1] = key
    assert original.items() == items and len(copy) == length + 8


def main(argv):
    numbers, checksum = Numbers(), 0
    for length in range(36):
        for letters in [ALPHABET, 'ab', 'aaaaaaaaaaaaaaaaaaaab\n\x80']:
            text, part = numbers.text(length, letters), numbers.text(1 + numbers.below(3), letters)
            checksum = checksum * 31 + check_text(text, part, numbers.below(10)) & 0xffffff
    print checksum
    for length in [0, 1, 2, 5, 6, 7, 8, 9, 15, 16, 17, 21, 22, 24, 33, 100, 300]:
        check_dict_copy(dict_of(length, 0), length)
        check_dict_copy(dict_of(length, 2), length)
        check_sort([numbers.below(20) for _ in range(length)])
        check_sort([abs(at - length // 3) // 2 for at in range(length)])
        check_sort([-at % 37 for at in range(length)])
        assert [argv] * length == [argv for _ in range(length)]
        assert [1, 2, 3] * length == [1 + at % 3 for at in range(3 * length)]
    for prebuilt in PREBUILT:
        check_dict_copy(prebuilt, len(prebuilt))
    for decimal in DECIMALS:
        try:
            print repr(float(decimal))
        except ValueError:
            print 'no float'
    return 0
