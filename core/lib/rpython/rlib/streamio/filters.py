"""Streams that translate line endings and encodings."""
import os

from .base import Layer
from .buffers import ReadingAhead

_CR, _LF, _CRLF = 1, 2, 4


def replace_char_with_str(string, c, s):
    return s.join(string.split(c))


def replace_crlf_with_lf(s, first_index=-1):
    """A lone CR becomes LF too."""
    return s.replace('\r\n', '\n').replace('\r', '\n')


class TextInputFilter(ReadingAhead):
    """Reads every kind of line ending as LF, and does not wait to see what follows a CR."""
    _newlines = 0
    _is_after_cr = False

    def _finish_cr(self):
        """Takes the LF that belongs to a CR at the end of the last read."""
        if self._is_after_cr:
            self._is_after_cr = False
            following = self.base.read(1)
            self._newlines |= _CRLF if following == '\n' else _CR
            if following != '\n':
                self._hold(following)

    def _raw(self, n):
        if self._left() > 0:
            return self._take(n)
        data = self.base.read(n)
        if self._is_after_cr and n != 0:
            self._is_after_cr = False
            self._newlines |= _CRLF if data.startswith('\n') else _CR
            if data.startswith('\n'):
                return data[1:] or self.base.read(n)
        return data

    def read(self, n):
        data = self._raw(n)
        if data:
            self._is_after_cr = data.endswith('\r')
        pairs = data.count('\r\n')
        if pairs > 0:
            self._newlines |= _CRLF
        if data.count('\n') > pairs:
            self._newlines |= _LF
        if data.count('\r') > pairs + int(data.endswith('\r')):
            self._newlines |= _CR
        return replace_crlf_with_lf(data)

    def getnewlines(self):
        return self._newlines

    def tell(self):
        self._finish_cr()
        return ReadingAhead.tell(self)

    def flush_buffers(self):
        self._finish_cr()
        ReadingAhead.flush_buffers(self)

    def seek(self, offset, whence):
        if whence == 1:
            self._finish_cr()
        self._is_after_cr = False
        ReadingAhead.seek(self, offset, whence)


class CRLFFilter(TextInputFilter):
    """RPython's lighter filter for the same job."""


class TextCRLFFilter(ReadingAhead):
    """Text as Windows has it: CRLF in the base is LF here, and a lone CR stays."""

    def read(self, n=-1):
        if n < 0:
            return self.readall()
        data = self._take(n)
        if len(data) < n:
            data += self.base.read(n - len(data))
        if data.endswith('\r'):
            following = self.base.read(1)
            if following == '\n':
                data += following
            else:
                self._hold(following)
        return data.replace('\r\n', '\n')

    def write(self, data):
        Layer.write(self, data.replace('\n', '\r\n'))


class TextOutputFilter(Layer):
    def __init__(self, base, linesep=os.linesep):
        assert linesep in ['\n', '\r\n', '\r']
        self.base, self.linesep = base, linesep

    def write(self, data):
        self.base.write(data.replace('\n', self.linesep))


class DecodingInputFilter(Layer):
    """For import time, as in RPython."""
    _LONGEST_CHARACTER = 8

    def __init__(self, base, encoding='utf8', errors='strict'):
        self.base, self.encoding, self.errors = base, encoding, errors

    def read(self, n):
        """Reads on to the end of a character."""
        data = self.base.read(n)
        for _ in range(self._LONGEST_CHARACTER):
            try:
                return data.decode(self.encoding, self.errors)
            except UnicodeDecodeError:
                data += self.base.read(1)
        return data.decode(self.encoding, self.errors)


class EncodingOutputFilter(Layer):
    """For import time, as in RPython."""

    def __init__(self, base, encoding='utf8', errors='strict'):
        self.base, self.encoding, self.errors = base, encoding, errors

    def write(self, chars):
        self.base.write(unicode(chars).encode(self.encoding, self.errors))
