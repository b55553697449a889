"""Buffered files, at import time and at run time. The host keeps their buffers."""
import os

from kindling.intrinsics import expect_text, host, inline, we_are_translated
from kindling.replies import strerror, take_reply
from kindling.strings import widen

# Options of a stream, beside the flags of `os.open`.
UNIVERSAL, LIKE_C = 1 << 32, 1 << 33
_LAST_STANDARD = 2
_EISDIR = 21
# The host gives no more than this at once.
_LONGEST_READ = 64 << 20


def flags_of(mode):
    """The flags of `os.open` for a mode that starts with one of 'rwaU'."""
    flags = os.O_RDWR if '+' in mode else os.O_RDONLY if mode[0] in 'rU' else os.O_WRONLY
    if mode[0] == 'w':
        flags |= os.O_CREAT | os.O_TRUNC
    elif mode[0] == 'a':
        flags |= os.O_CREAT | os.O_APPEND
    return flags | (UNIVERSAL if 'U' in mode else 0)


def open_descriptor(path, flags):
    descriptor = os.open(path, flags, 0o666)
    if flags & os.O_APPEND and flags & os.O_WRONLY:
        # A pipe has no end to go to, which is no error here.
        host('seek', descriptor, 0, os.SEEK_END)
    return descriptor


def check_mode(mode):
    if not mode:
        raise ValueError("empty mode string")
    if mode[0] not in 'rwaU':
        raise ValueError("mode string must begin with one of 'r', 'w', 'a' or 'U', not '%s'" % mode)
    if 'U' in mode and ('w' in mode or 'a' in mode):
        raise ValueError("universal newline mode can only be used with modes starting with 'r'")


def io_checked(status):
    if status < 0:
        raise IOError(-status, strerror(-status))
    return status


@inline
def read_stream(check, stream, limit, one_line):
    """Reads up to `limit` bytes, or all if that is negative. `check` raises the caller's kind of
    error."""
    text = take_reply(check(host('stream_read', stream, limit, int(one_line))))
    if len(text) < _LONGEST_READ:
        return text
    pieces = [text]
    while len(pieces[-1]) == _LONGEST_READ and not (one_line and pieces[-1].endswith('\n')):
        limit -= _LONGEST_READ
        pieces.append(take_reply(check(host('stream_read', stream, limit, int(one_line)))))
    return ''.join(pieces)


class File(object):
    """What Python's `file` and RPython's `RFile` have in common."""
    _descriptor = _stream = -1

    def _attach(self, descriptor, stream):
        self._descriptor, self._stream = descriptor, stream

    def _adopt(self, descriptor, mode, buffering):
        """Opens a stream on the descriptor. After a failure the caller still has to close that."""
        stream = host('stream_open', descriptor, flags_of(mode) | LIKE_C, buffering)
        if stream < 0 and stream != -_EISDIR:
            raise OSError(-stream, strerror(-stream))
        self._attach(descriptor, io_checked(stream))

    def _open(self, path, mode, buffering):
        check_mode(mode)
        try:
            descriptor = open_descriptor(path, flags_of(mode))
        except OSError as error:
            raise IOError(error.errno, strerror(error.errno))
        try:
            self._adopt(descriptor, mode, buffering)
        except EnvironmentError as error:
            os.close(descriptor)
            raise IOError(error.errno, strerror(error.errno))

    @property
    def closed(self):
        return self._stream < 0

    def _live(self):
        if self._stream < 0:
            raise ValueError("I/O operation on closed file")
        return self._stream

    def _take(self, size, one_line):
        return read_stream(io_checked, self._live(), size, one_line)

    def read(self, size=-1):
        return self._take(size, False)

    def readline(self, size=-1):
        return self._take(size, True)

    def readlines(self, hint=0):
        return [line for line in self]

    def __iter__(self):
        return self

    def next(self):
        line = self.readline()
        if not line:
            raise StopIteration
        return line

    def write(self, value):
        expect_text('', value)
        text = widen(value) if we_are_translated() else str(value)
        io_checked(host('stream_write', self._live(), text))

    def writelines(self, lines):
        for line in lines:
            self.write(line)

    def flush(self):
        io_checked(host('stream_flush', self._live()))

    def seek(self, pos, whence=0):
        io_checked(host('stream_seek', self._live(), pos, whence))

    def tell(self):
        return io_checked(host('stream_tell', self._live()))

    def truncate(self, size=-1):
        self.flush()
        io_checked(host('truncate', self._descriptor, self.tell() if size == -1 else size))

    def fileno(self):
        self._live()
        return self._descriptor

    def isatty(self):
        return os.isatty(self.fileno())

    def _release(self, listens):
        """Closes the stream, unless it is a standard one. Gives 0, or minus an error number."""
        stream, self._stream = self._stream, -1
        if stream <= _LAST_STANDARD:
            return 0
        flushed = host('stream_close', stream, int(listens))
        if not listens and self._descriptor <= _LAST_STANDARD:
            return flushed
        closed = host('close_descriptor', self._descriptor)
        return flushed or closed

    def __enter__(self):
        return self

    def __exit__(self, kind, value, traceback):
        io_checked(self._release(True))
