"""Text that is kept as UTF-8 in a str. Positions count bytes, and indexes count code points."""
from kindling.intrinsics import elidable, generic, intmask
from rpython.rlib import runicode
from rpython.rlib.rstring import END, StringBuilder
from rpython.rtyper.lltypesystem import lltype

MAXUNICODE = runicode.MAXUNICODE


class OutOfRange(Exception):
    def __init__(self, code):
        self.code = code


class CheckError(Exception):
    def __init__(self, pos):
        self.pos = pos


@generic
def unichr_as_utf8(code, allow_surrogates=False):
    number = intmask(code)
    if not 0 <= number <= MAXUNICODE or _is_surrogate(number) and not allow_surrogates:
        raise OutOfRange(number)
    return unichr(number).encode('utf-8')


@generic
def unichr_as_utf8_append(builder, code, allow_surrogates=False):
    builder.append(unichr_as_utf8(code, allow_surrogates))


def _is_surrogate(code):
    return 0xd800 <= code <= 0xdfff


def _is_continuation(byte):
    return ord(byte) & 0xc0 == 0x80


def next_codepoint_pos(code, pos):
    return pos + runicode._sequence_length(ord(code[pos]))


def prev_codepoint_pos(code, pos):
    pos -= 1
    while pos < len(code) and _is_continuation(code[pos]):
        pos -= 1
    return pos


def codepoint_at_pos(code, pos):
    first = ord(code[pos])
    return first if first < 0x80 else _long_codepoint_at(code, pos)


@elidable
def _long_codepoint_at(code, pos):
    return runicode._code_point(code, pos, next_codepoint_pos(code, pos))


def codepoint_before_pos(code, pos):
    return codepoint_at_pos(code, prev_codepoint_pos(code, pos))


@elidable
def first_non_ascii_char(s):
    for i in range(len(s)):
        if ord(s[i]) >= 0x80:
            return i
    return -1


def check_ascii(s):
    position = first_non_ascii_char(s)
    if position >= 0:
        raise CheckError(position)


@elidable
def check_utf8(s, allow_surrogates, start=0, stop=-1):
    """Gives the number of code points."""
    stop, count = len(s) if stop < 0 else stop, 0
    while start < stop:
        end = next_codepoint_pos(s, start)
        if end > stop or runicode._valid_bytes(s, start, end, allow_surrogates) != end - start:
            raise CheckError(start)
        start, count = end, count + 1
    return count


@elidable
def codepoints_in_utf8(value, start=0, end=END):
    count = 0
    for i in range(start, min(end, len(value))):
        count += not _is_continuation(value[i])
    return count


def get_utf8_length(s, start=0, end=-1):
    return codepoints_in_utf8(s, start, END if end < 0 else end)


@elidable
def surrogate_in_utf8(utf8):
    """The index of the first surrogate, or -1."""
    for index, code in enumerate(Utf8StringIterator(utf8)):
        if _is_surrogate(code):
            return index
    return -1


def has_surrogates(utf8):
    return surrogate_in_utf8(utf8) >= 0


def islinebreak(s, pos):
    code = codepoint_at_pos(s, pos)
    return 0xa <= code <= 0xd or 0x1c <= code <= 0x1e or code in (0x85, 0x2028, 0x2029)


def isspace(s, pos):
    code = codepoint_at_pos(s, pos)
    return (islinebreak(s, pos) or 0x2000 <= code <= 0x200a
            or code in (0x9, 0x1f, 0x20, 0xa0, 0x1680, 0x180e, 0x202f, 0x205f, 0x3000))


def utf8_in_chars(value, pos, chars):
    return value[pos:next_codepoint_pos(value, pos)] in chars


def decode_latin_1(s):
    return s.decode('latin-1').encode('utf-8')


# An index storage has the position of every `_STRIDE`th code point.
UTF8_INDEX_STORAGE = lltype.GcArray(lltype.Signed)
_STRIDE = 16


def null_storage():
    return lltype.nullptr(UTF8_INDEX_STORAGE)


def create_utf8_index_storage(utf8, utf8len):
    storage = lltype.malloc(UTF8_INDEX_STORAGE, utf8len // _STRIDE + 1)
    for i in range(1, len(storage)):
        storage[i] = _advance(utf8, storage[i - 1], _STRIDE)
    return storage


@elidable
def _advance(utf8, position, count):
    for _ in range(count):
        position = next_codepoint_pos(utf8, position)
    return position


def codepoint_position_at_index(utf8, storage, index):
    return _advance(utf8, storage[index // _STRIDE], index % _STRIDE)


def codepoint_at_index(utf8, storage, index):
    return codepoint_at_pos(utf8, codepoint_position_at_index(utf8, storage, index))


def codepoint_index_at_byte_position(utf8, storage, bytepos, num_codepoints):
    if bytepos < 0:
        return bytepos
    low, high = 0, len(storage) - 1
    while low < high:
        middle = low + high + 1 >> 1
        low, high = (middle, high) if storage[middle] <= bytepos else (low, middle - 1)
    return low * _STRIDE + codepoints_in_utf8(utf8, storage[low], bytepos)


class Utf8StringBuilder(object):
    """A builder whose length counts code points."""

    def __init__(self, size=0):
        self._bytes, self._length = StringBuilder(size), 0

    def append_utf8(self, utf8, length):
        self._bytes.append(utf8)
        self._length += length

    def append(self, s):
        self.append_utf8(s, codepoints_in_utf8(s))

    def append_char(self, s):
        self.append_utf8(s, 1)

    def append_code(self, code):
        self.append_utf8(unichr_as_utf8(code, True), 1)

    def append_slice(self, s, start, end):
        self.append(s[start:end])

    def append_utf8_slice(self, utf8, start, end, slicelength):
        self.append_utf8(utf8[start:end], slicelength)

    def append_multiple_char(self, utf8, times):
        self.append(utf8 * times)

    def getlength(self):
        return self._length

    def build(self):
        return self._bytes.build()


class Utf8StringIterator(object):
    def __init__(self, utf8s):
        self._text, self._position = utf8s, 0

    def __iter__(self):
        return self

    def get_pos(self):
        return self._position

    def done(self):
        return self._position == len(self._text)

    def next(self):
        if self.done():
            raise StopIteration
        start, self._position = self._position, next_codepoint_pos(self._text, self._position)
        return codepoint_at_pos(self._text, start)


class Utf8StringPosIterator(object):
    """Gives each code point with its position."""

    def __init__(self, utf8s):
        self._codes = Utf8StringIterator(utf8s)

    def __iter__(self):
        return self

    def next(self):
        position = self._codes.get_pos()
        return self._codes.next(), position
