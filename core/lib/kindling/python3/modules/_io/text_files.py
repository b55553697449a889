"""`TextIOWrapper`, and the standard files for output."""
import os

from kindling.intrinsics import host
from kindling.python3 import py
from kindling.python3.modules._io import streams
from kindling.python3.modules._io.files import BUFFER_SIZE, BufferedWriter, Channel
from kindling.python3.modules._io.streams import TEXT_BASE, TextBase, stream_type, unsupported
from kindling.python3.text.codecs import decode_utf_8, encode_utf_8
from kindling.python3.text.demand import wants_codecs
from kindling.replies import take_reply


def _variable(variables, opening):
    start = variables.find(opening)
    return '' if start < 0 else variables[start + len(opening):variables.find('\0', start + 1)]


class TextFile(TextBase):
    """`codec` is `encoding` in its usual spelling. `newline` is None for the default."""

    def __init__(self, buffer, errors):
        self.buffer = buffer
        self.encoding = self.codec = u'utf-8'
        self.errors = errors
        self.newline = self.mode = None
        self.is_writable = True
        self.flushes_lines = self.writes_through = False
        # A Reader if the file can be read. A program that only prints has none to translate.
        self.reader = None
        # Whether this is a standard file that has yet to look at the environment.
        self.is_unsettled = False

    def closed(self):
        return self.attached().closed()

    def attached(self):
        if self.buffer is None:
            raise py.error('ValueError', "underlying buffer has been detached")
        return self.buffer

    def can_read(self):
        return self.attached().can_read()

    def can_write(self):
        return self.attached().can_write()

    def can_seek(self):
        return self.attached().can_seek()

    def is_terminal(self):
        return self.attached().is_terminal()

    def file_number(self):
        return self.attached().file_number()

    def settle(self):
        """Gives a standard file the buffering and the error handler that CPython would."""
        if self.is_unsettled:
            self.is_unsettled = False
            variables = '\0' + take_reply(host('environment'))
            self.writes_through = (host('has_listener') != 0
                                   or _variable(variables, '\0PYTHONUNBUFFERED=') != '')
            self.flushes_lines = not self.writes_through and (self is STDERR or self.is_terminal())
            locale = (_variable(variables, '\0LC_ALL=') or _variable(variables, '\0LC_CTYPE=')
                      or _variable(variables, '\0LANG=') or 'C')
            if self is not STDERR and (locale == 'POSIX' or (locale + '.').startswith('C.')):
                self.errors = u'surrogateescape'

    def write(self, value):
        text = py.text_of(value, "write() argument must be str, not %T")
        self._write_text(text)
        return len(text)

    def _write_text(self, text):
        self.check_open()
        if not self.is_writable:
            raise unsupported('not writable')
        if self.is_unsettled:
            self.settle()
        if self.reader is not None:
            self.reader.give_back()
        buffer, data = self.buffer, self._encode(text)
        if type(buffer) is BufferedWriter and buffer.is_plain():
            buffer.channel.write(data)
        else:
            streams.write(buffer, py.Bytes(data))
        if self.writes_through or self.flushes_lines and (u'\n' in text or u'\r' in text):
            streams.flush(buffer)

    def _encode(self, text):
        if self.newline is not None and self.newline.startswith(u'\r'):
            text = text.replace(u'\n', self.newline)
        return self.encoded(text)

    def encoded(self, text):
        if not wants_codecs() or self.codec == u'utf-8':
            return encode_utf_8(text, self.errors)
        data = py.encode(text, self.codec, self.errors)
        self.pass_mark()
        return data

    def decoded(self, data):
        if not wants_codecs() or self.codec == u'utf-8':
            return decode_utf_8(data, self.errors)
        text = py.decode(data, self.codec, self.errors)
        self.pass_mark()
        return text

    def pass_mark(self):
        """Changes to the codec for what follows a byte order mark."""
        if self.codec == u'utf-8-sig':
            self.codec = u'utf-8'
        elif self.codec == u'utf-16' or self.codec == u'utf-32':
            self.codec += u'-le'

    def flush(self):
        self.check_open()
        streams.flush(self.buffer)

    def close(self):
        streams.close(self.attached())

    def _live_reader(self):
        self.check_open()
        if self.reader is None:
            raise unsupported('not readable')
        self.settle()
        return self.reader

    def read(self, size):
        return py.new_str(self._live_reader().read(size))

    def read_line(self, size):
        return py.new_str(self._live_reader().read_line(size))

    def tell(self):
        self.check_open()
        if not self.can_seek():
            raise unsupported('underlying stream is not seekable')
        return self.buffer.tell() - (0 if self.reader is None else self.reader.bytes_ahead())

    def seek(self, offset, whence):
        here = self.tell()
        if whence == os.SEEK_CUR or whence == os.SEEK_END:
            if offset != 0:
                raise unsupported("can't do nonzero cur-relative seeks" if whence == os.SEEK_CUR
                                  else "can't do nonzero end-relative seeks")
        elif whence != os.SEEK_SET:
            raise py.error('ValueError', "invalid whence (%d, should be 0, 1 or 2)", whence)
        elif offset < 0:
            raise py.error('ValueError', "negative seek position %d", offset)
        if whence == os.SEEK_CUR:
            return here
        from kindling.python3.modules._io.text_methods import reposition
        return reposition(self, offset, whence)

    def truncate(self, size):
        return self.attached().truncate(size)

    def repr(self):
        from kindling.python3.modules._io.files import BufferedFile
        buffer, text = self.buffer, u'<_io.TextIOWrapper'
        if isinstance(buffer, BufferedFile):
            text += u' name=' + py.repr(buffer.channel.name)
        if self.mode is not None:
            text += u" mode='" + self.mode + u"'"
        return text + u" encoding='" + self.encoding + u"'>"


TEXT_WRAPPER = stream_type('TextIOWrapper', TextFile, TEXT_BASE)
TEXT_WRAPPER.methods_in('kindling.python3.modules._io.text_methods', '''buffer detach
    encoding errors line_buffering mode name newlines reconfigure write_through''')


def _standard_output(descriptor, name, errors):
    channel = Channel(descriptor, os.O_WRONLY, BUFFER_SIZE, py.Str(name), u'wb')
    file = TextFile(BufferedWriter(channel), errors)
    file.mode, file.is_unsettled = u'w', True
    return file


STDOUT = _standard_output(1, u'<stdout>', u'strict')
STDERR = _standard_output(2, u'<stderr>', u'backslashreplace')
