"""Streams over file descriptors. One class does all the buffering, where RPython stacks several."""
import errno
import os

_CHUNK = 8192
_END = 0x7fffffffffffffff
_CR, _LF, _CRLF = 1, 2, 4


class StreamError(Exception):
    def __init__(self, message):
        self.message = message


class MyNotImplementedError(Exception):
    """The stream does not have this operation."""


StreamErrors = (OSError, StreamError)


class Stream(object):
    def read(self, n):
        raise MyNotImplementedError

    def write(self, data):
        raise MyNotImplementedError

    def tell(self):
        raise MyNotImplementedError

    def seek(self, offset, whence):
        raise MyNotImplementedError

    def truncate(self, size):
        raise MyNotImplementedError

    def readall(self):
        pieces = [self.read(_CHUNK)]
        while pieces[-1]:
            pieces.append(self.read(_CHUNK))
        return ''.join(pieces)

    def readline(self):
        pieces = []
        while True:
            start, ahead = self.peek()
            end = ahead.find('\n', start)
            piece = self.read((len(ahead) if end < 0 else end) - start + 1)
            pieces.append(piece)
            if not piece or piece[-1] == '\n':
                return ''.join(pieces)

    def peek(self):
        """A position and a text: from there on, the text is what will be read next."""
        return 0, ''

    def count_buffered_bytes(self):
        start, ahead = self.peek()
        return len(ahead) - start

    def flush_buffers(self):
        pass

    def flush(self):
        self.flush_buffers()

    def flushable(self):
        return False

    def close(self):
        self.close1(True)

    def close1(self, closefileno):
        pass

    def try_to_find_file_descriptor(self):
        return -1

    def getnewlines(self):
        return 0


class DiskFile(Stream):
    def __init__(self, fd, signal_checker=None):
        self.fd = fd

    def read(self, n):
        return os.read(self.fd, n)

    def write(self, data):
        while data:
            data = data[os.write(self.fd, data):]

    def tell(self):
        return os.lseek(self.fd, 0, os.SEEK_CUR)

    def seek(self, offset, whence):
        os.lseek(self.fd, offset, whence)

    def close1(self, closefileno):
        if closefileno:
            os.close(self.fd)

    def try_to_find_file_descriptor(self):
        return self.fd


class BufferedFile(DiskFile):
    """It holds either what was read ahead or what is still to be written, never both.

    `buffering` is 0 to write at once, 1 to write whole lines, or else a size."""

    def __init__(self, fd, buffering, universal):
        self.fd = fd
        self._buffering = _CHUNK if buffering < 0 else buffering
        self._universal = universal
        self._newlines = 0
        self._ahead, self._start = '', 0
        self._unwritten, self._unwritten_size = [], 0

    def _has_more(self):
        if self._start == len(self._ahead):
            self._write_out()
            self._ahead, self._start = os.read(self.fd, _CHUNK), 0
        return self._start < len(self._ahead)

    def _take_newline(self):
        kind = _LF if self._ahead[self._start] == '\n' else _CR
        self._start += 1
        if kind == _CR and self._has_more() and self._ahead[self._start] == '\n':
            kind = _CRLF
            self._start += 1
        self._newlines |= kind

    def take(self, limit, one_line):
        """At most `limit` bytes, if that is not negative."""
        left = _END if limit < 0 else limit
        pieces = []
        while left > 0 and self._has_more():
            ahead, start = self._ahead, self._start
            stop = end = start + min(left, len(ahead) - start)
            if self._universal:
                end = start
                while end < stop and ahead[end] != '\n' and ahead[end] != '\r':
                    end += 1
            elif one_line:
                end = ahead.find('\n', start, stop) + 1 or stop
            pieces.append(ahead[start:end])
            left -= end - start
            self._start = end
            if self._universal and end < stop:
                self._take_newline()
                pieces.append('\n')
                left -= 1
            if one_line and pieces[-1].endswith('\n'):
                break
        return ''.join(pieces)

    def read(self, n=-1):
        return self.take(n, False)

    def readall(self):
        return self.take(-1, False)

    def readline(self):
        return self.take(-1, True)

    def peek(self):
        return (0, '') if self._universal else (self._start, self._ahead)

    def getnewlines(self):
        return self._newlines

    def write(self, data):
        self._unread()
        lines = data.rfind('\n') + 1 if self._buffering == 1 else 0
        if lines > 0:
            self._unwritten.append(data[:lines])
            self._write_out()
            data = data[lines:]
        self._unwritten.append(data)
        self._unwritten_size += len(data)
        if self._buffering != 1 and self._unwritten_size >= self._buffering:
            self._write_out()

    def _write_out(self):
        if self._unwritten:
            data = ''.join(self._unwritten)
            self._unwritten, self._unwritten_size = [], 0
            DiskFile.write(self, data)

    def _unread(self):
        if self._start < len(self._ahead):
            try:
                os.lseek(self.fd, self._start - len(self._ahead), os.SEEK_CUR)
            except OSError as error:
                if error.errno != errno.ESPIPE:
                    raise
            else:
                self._ahead, self._start = '', 0

    def flush_buffers(self):
        self._write_out()
        self._unread()

    def flushable(self):
        return True

    def tell(self):
        return DiskFile.tell(self) + self._unwritten_size + self._start - len(self._ahead)

    def seek(self, offset, whence):
        if not 0 <= whence <= 2:
            raise StreamError("whence should be 0, 1 or 2")
        self.flush_buffers()
        os.lseek(self.fd, offset, whence)

    def close1(self, closefileno):
        try:
            self._write_out()
        finally:
            DiskFile.close1(self, closefileno)


def open_descriptor(path, mode):
    flags = os.O_RDWR if '+' in mode else os.O_RDONLY if mode[0] in 'rU' else os.O_WRONLY
    if mode[0] == 'w':
        flags |= os.O_CREAT | os.O_TRUNC
    elif mode[0] == 'a':
        flags |= os.O_CREAT | os.O_APPEND
    elif mode[0] not in 'rU':
        raise OSError(errno.EINVAL, 'Invalid argument')
    fd = os.open(path, flags, 0o666)
    if mode[0] == 'a':
        try:
            os.lseek(fd, 0, os.SEEK_END)
        except OSError:
            pass  # A pipe has no end to go to.
    return fd


def fdopen_as_stream(fd, mode, buffering=-1, signal_checker=None):
    if buffering == 0 and 'U' not in mode:
        return DiskFile(fd)
    return BufferedFile(fd, buffering, 'U' in mode)


def open_file_as_stream(path, mode='r', buffering=-1, signal_checker=None):
    return fdopen_as_stream(open_descriptor(path, mode), mode, buffering)
