"""`StringIO` and `BytesIO`."""
import os

from kindling.python3 import py
from kindling.python3.modules._io.readers import line_end, with_line_feeds
from kindling.python3.modules._io.streams import (
    BUFFERED_BASE, TEXT_BASE, BufferedBase, TextBase, stream_type)


def _memory_class(base, empty, zero, closed_message):
    class Memory(base):
        """The contents are `value` and then `added`, which writes at the end collect."""

        def __init__(self):
            self.replace(empty)
            self.position = 0

        def replace(self, value):
            self.value, self.added, self.size = value, [], len(value)

        def contents(self):
            self.check_open()
            if self.added:
                self.replace(self.value + empty.join(self.added))
            return self.value

        def check_open(self):
            if self.is_closed:
                raise py.error('ValueError', "%s", closed_message)

        def can_read(self):
            self.check_open()
            return True

        def can_write(self):
            return self.can_read()

        def can_seek(self):
            return self.can_read()

        def take(self, size, stop):
            """Reads up to `stop`, or to the end if that is negative."""
            value, start = self.contents(), self.position
            stop = max(len(value) if stop < 0 else stop, start)
            self.position = start + size if 0 <= size < stop - start else stop
            return value[start:self.position]

        def put(self, piece):
            self.check_open()
            if not piece:
                return
            if self.position >= self.size:
                if self.position > self.size:
                    self.added.append(zero * (self.position - self.size))
                self.added.append(piece)
                self.size = self.position + len(piece)
            else:
                value = self.contents()
                self.replace(value[:self.position] + piece + value[self.position + len(piece):])
            self.position += len(piece)

        def tell(self):
            self.check_open()
            return self.position

        def cut(self, size):
            self.replace(self.contents()[:size])
            return size

        def close(self):
            self.is_closed = True

    return Memory


class StringIO(_memory_class(TextBase, u'', u'\0', "I/O operation on closed file")):
    newline = u'\n'

    def read(self, size):
        return py.new_str(self.take(size, -1))

    def read_line(self, size):
        start = min(self.position, self.size)
        return py.new_str(self.take(size, line_end(self.contents(), start, self.newline)))

    def write(self, value):
        text = py.text_of(value, "string argument expected, got '%T'")
        if self.newline is None:
            self.put(with_line_feeds(text))
        else:
            self.put(text.replace(u'\n', self.newline) if self.newline.startswith(u'\r') else text)
        return len(text)

    def flush(self):
        pass

    def seek(self, offset, whence):
        self.check_open()
        if not 0 <= whence <= 2:
            raise py.error('ValueError', "Invalid whence (%d, should be 0, 1 or 2)", whence)
        if whence == os.SEEK_SET:
            if offset < 0:
                raise py.error('ValueError', "Negative seek position %d", offset)
            self.position = offset
        elif offset != 0:
            raise py.error('OSError', "Can't do nonzero cur-relative seeks")
        elif whence == os.SEEK_END:
            self.position = self.size
        return self.position

    def truncate(self, size):
        if size < 0:
            raise py.error('ValueError', "Negative size value %d", size)
        return self.cut(size)


class BytesIO(_memory_class(BufferedBase, '', '\0', "I/O operation on closed file.")):
    def read(self, size):
        return py.Bytes(self.take(size, -1))

    def read_line(self, size):
        feed = self.contents().find('\n', min(self.position, self.size))
        return py.Bytes(self.take(size, feed if feed < 0 else feed + 1))

    def write(self, value):
        data = py.data_of(value)
        self.put(data)
        return len(data)

    def seek(self, offset, whence):
        self.check_open()
        if not 0 <= whence <= 2:
            raise py.error('ValueError', "invalid whence (%d, should be 0, 1 or 2)", whence)
        if whence != os.SEEK_SET:
            offset = max(offset + (self.size if whence == os.SEEK_END else self.position), 0)
        elif offset < 0:
            raise py.error('ValueError', "negative seek value %d", offset)
        self.position = offset
        return offset

    def truncate(self, size):
        if size < 0:
            raise py.error('ValueError', "negative size value %d", size)
        return self.cut(size)


STRING_IO = stream_type('StringIO', StringIO, TEXT_BASE)
BYTES_IO = stream_type('BytesIO', BytesIO, BUFFERED_BASE)


@STRING_IO.constructor('cls, /, *rest, **named')
def construct_string_io(cls, rest, named):
    return py.make(StringIO, cls)


@STRING_IO.method('self, /, initial_value=, newline=', name='__init__')
def initialize_string_io(self, initial_value, newline):
    if newline is None or newline is py.NONE:
        self.newline = u'\n' if newline is None else None
    else:
        self.newline = py.text_of(newline, "newline must be str or None, not %T")
        if self.newline not in [u'', u'\n', u'\r', u'\r\n']:
            raise py.error('ValueError', "illegal newline value: %R", newline)
    self.replace(u'')
    self.position, self.is_closed = 0, False
    if initial_value is not None and initial_value is not py.NONE:
        py.text_of(initial_value, "initial_value must be str or None, not %T")
        self.write(initial_value)
        self.position = 0


@STRING_IO.method('self, /', name='getvalue')
def get_text(self):
    return py.new_str(self.contents())


@STRING_IO.getter
def line_buffering(self):
    return py.FALSE


@BYTES_IO.constructor('cls, /, *rest, **named')
def construct_bytes_io(cls, rest, named):
    return py.make(BytesIO, cls)


@BYTES_IO.method('self, /, initial_bytes=', name='__init__')
def initialize_bytes_io(self, initial_bytes):
    is_given = initial_bytes is not None and initial_bytes is not py.NONE
    self.replace(py.data_of(initial_bytes) if is_given else '')
    self.position = 0


@BYTES_IO.method('self, /', name='getvalue')
def get_bytes(self):
    return py.Bytes(self.contents())


@STRING_IO.getter
def newlines(self):
    py.unsupported(u"the attribute `newlines` of a StringIO")
