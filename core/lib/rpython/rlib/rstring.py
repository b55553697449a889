"""Building strings piece by piece, string methods as functions, and the digits of numbers."""
from kindling.intrinsics import (
    call_if, check, copy_items, expect_text, generic, inline, is_a, is_virtual, new_like, set_item,
    we_are_translated)
from kindling.strings import clamp, copy_as, widen

END = 0x7fffffffffffffff
INIT_SIZE = 100
# A search in what is no string starts with a copy of this many characters, beside room for the part.
_FIRST_WINDOW = 32


def _builder_class(name, empty):
    def grow(builder, needed):
        buffer = new_like(empty, 2 * needed)
        copy_items(builder._buffer, buffer, 0, 0, builder._length)
        builder._buffer = buffer

    class Builder(object):
        """The buffer is a string that only the builder holds, and each of its characters is written
        once. Import time keeps a list of pieces, and a prebuilt builder starts with their join as
        its buffer. That has no spare room, so a prebuilt string is never written."""

        def __init__(self, init_size=INIT_SIZE):
            self._buffer = empty
            self._length = 0
            if we_are_translated():
                self._buffer = new_like(empty, min(max(init_size, 0), 1 << 24))
            else:
                self._pieces, self._pieces_length = [], 0

        def _cleanup_(self):
            self._buffer += empty.join(self._pieces)
            self._length = len(self._buffer)
            self._pieces, self._pieces_length = [], 0

        def _reserve(self, count):
            """Makes the text longer, and tells where the new part starts."""
            start = self._length
            is_full = start + count > len(self._buffer)
            if is_virtual(self):
                if is_full:
                    grow(self, start + count)
            else:
                call_if(is_full, grow, self, start + count)
            self._length = start + count
            return start
        _reserve._always_inline_ = True

        @generic
        def append(self, s):
            expect_text(empty, s)
            if not we_are_translated():
                self.append_slice(s, 0, len(s))
            elif is_a(s, 'char', 'unichar'):
                position = self._reserve(1)
                set_item(self._buffer, position, ord(s))
            else:
                self._append_part(s, 0, len(s))

        def append_slice(self, s, start, end):
            expect_text(empty, s)
            check('slice', (0 <= start) & (start <= end) & (end <= len(s)))
            self._append_part(s, start, end - start)

        @generic
        def _append_part(self, s, start, count):
            if not we_are_translated():
                self._pieces.append(empty + s[start:start + count])
                self._pieces_length += len(self._pieces[-1])
                return
            text = widen(s)
            position = self._reserve(count)
            copy_items(text, self._buffer, start, position, count)

        def append_multiple_char(self, c, times):
            self.append(c * times)

        @generic
        def append_charpsize(self, s, size):
            for i in range(size):
                self.append(s[i])

        def getlength(self):
            if not we_are_translated():
                return self._length + self._pieces_length
            return self._length

        def build(self):
            if not we_are_translated():
                self._cleanup_()
                return self._buffer
            return copy_as(empty, self._buffer, 0, self._length)

    Builder.__name__ = name
    return Builder


StringBuilder = _builder_class('StringBuilder', '')
UnicodeBuilder = _builder_class('UnicodeBuilder', u'')


class ByteListBuilder(object):
    def __init__(self, init_size=INIT_SIZE):
        self._characters = []

    @generic
    def append(self, s):
        self._characters.extend(s)

    @generic
    def append_slice(self, s, start, end):
        self.append(s[start:end])

    def append_multiple_char(self, c, times):
        self.append(c * times)

    @generic
    def append_charpsize(self, s, size):
        self.append([s[i] for i in range(size)])

    def getlength(self):
        return len(self._characters)

    def build(self):
        return self._characters


@inline
def split(value, by=None, maxsplit=-1):
    return value.split(by, maxsplit)


@inline
def rsplit(value, by=None, maxsplit=-1):
    return value.rsplit(by, maxsplit)


@inline
def replace(input, sub, by, maxsplit=-1, maxcount=-1):
    """RPython has had both names for the limit."""
    return input.replace(sub, by, max(maxsplit, maxcount))


@inline
def replace_count(input, sub, by, maxcount=-1):
    found = input.count(sub)
    return input.replace(sub, by, maxcount), found if maxcount < 0 else min(found, maxcount)


@inline
def startswith(u_self, prefix, start=0, end=END):
    return u_self.startswith(prefix, start, end)


@inline
def endswith(u_self, suffix, start=0, end=END):
    return u_self.endswith(suffix, start, end)


@inline
def _length(value):
    """A search also takes a bytearray, a list of characters or a `Buffer`."""
    return len(value) if isinstance(value, (list, bytearray)) else value.getlength()


@generic
def _window(value, start, stop):
    if isinstance(value, bytearray):
        return str(value[start:stop])
    if isinstance(value, list):
        return ''.join(value[start:stop])
    return ''.join([value.getitem(i) for i in range(start, stop)])


@inline
def _as_text(value):
    return value if isinstance(value, (str, unicode)) else _window(value, 0, _length(value))


@generic
def _search_windows(value, part, start, end, is_from_left):
    """Copies ever longer windows, so that the cost follows the distance to the match."""
    length = _length(value)
    start, end = clamp(start, length + (start > 0)), clamp(end, length)
    size = len(part) + _FIRST_WINDOW
    while start <= end:
        size = min(size, end - start)
        first = start if is_from_left else end - size
        text = _window(value, first, first + size)
        found = text.find(part) if is_from_left else text.rfind(part)
        if found >= 0:
            return first + found
        if size == end - start:
            break
        size *= 4
    return -1


@inline
def find(value, other, start, end):
    if isinstance(value, (str, unicode)):
        return value.find(_as_text(other), start, end)
    return _search_windows(value, _as_text(other), start, end, True)


@inline
def rfind(value, other, start, end):
    if isinstance(value, (str, unicode)):
        return value.rfind(_as_text(other), start, end)
    return _search_windows(value, _as_text(other), start, end, False)


@inline
def count(value, other, start, end):
    if isinstance(value, (str, unicode)):
        return value.count(_as_text(other), start, end)
    length = _length(value)
    start, end = clamp(start, length + (start > 0)), clamp(end, length)
    return _window(value, start, end).count(_as_text(other)) if start <= end else 0


@inline
def assert_str0(fname):
    assert '\0' not in fname
    return fname


@inline
def check_str0(fname):
    """In RPython this asks translation to prove something. It changes no program."""


def strip_spaces(s):
    return s.strip()


class ParseStringError(Exception):
    def __init__(self, msg):
        self.msg = msg


class InvalidBaseError(ParseStringError):
    pass


class ParseStringOverflowError(Exception):
    def __init__(self, parser):
        self.parser = parser


class MaxDigitsError(Exception):
    def __init__(self, digits):
        self.digits = digits


class NumberStringParser(object):
    """Takes the sign and the prefix off an integer's text, and then gives its digits in turn."""

    def __init__(self, s, literal, base, fname, allow_underscores=False, no_implicit_octal=False,
                 start=0, end=-1, max_str_digits=0, disallow_whitespace_after_sign=False):
        s = strip_spaces(s[start:] if end == -1 else s[start:end])
        if base != 0 and not 2 <= base <= 36:
            raise InvalidBaseError("%s() base must be >= 2 and <= 36" % fname)
        self.fname = fname
        self.original_base = base
        self.sign = -1 if s.startswith('-') else 1
        if s.startswith('-') or s.startswith('+'):
            s = s[1:] if disallow_whitespace_after_sign else strip_spaces(s[1:])
        if s.startswith('_'):
            self.error()
        announced = _announced_base(s)
        if announced != 0 and (base == 0 or base == announced):
            base = announced
            s = s[2:]
        elif base == 0:
            base = 8 if s.startswith('0') else 10
            if base == 8 and no_implicit_octal and s.strip('0_'):
                self.error()
        if allow_underscores and '__' not in s and not s.endswith('_'):
            s = s.replace('_', '')
        self.base = base
        self.s = s
        self.n = len(s)
        self.i = 0
        if not s:
            self.error()
        if 0 < max_str_digits < len(s):
            raise MaxDigitsError(len(s))

    def error(self):
        raise ParseStringError(
            "invalid literal for %s() with base %d" % (self.fname, self.original_base))

    def rewind(self):
        self.i = 0

    def next_digit(self):
        """The next digit, or -1 after the last."""
        if self.i == self.n:
            return -1
        digit = '0123456789abcdefghijklmnopqrstuvwxyz'.find(self.s[self.i].lower())
        if not 0 <= digit < self.base:
            self.error()
        self.i += 1
        return digit

    def prev_digit(self):
        """Steps back over a digit that `next_digit` gave."""
        self.i -= 1
        digit = self.next_digit()
        self.i -= 1
        return digit


def _announced_base(s):
    if len(s) >= 2 and s[0] == '0':
        letter = s[1].lower()
        if letter == 'x':
            return 16
        if letter == 'o':
            return 8
        if letter == 'b':
            return 2
    return 0
