"""Streams over file descriptors."""
import errno
import os

from kindling.files import UNIVERSAL, flags_of, read_stream
from kindling.intrinsics import host
from kindling.replies import checked, strerror, take_reply

from .base import Stream, StreamError


class DiskFile(Stream):
    def __init__(self, fd, signal_checker=None):
        self.fd = fd

    def read(self, n):
        return os.read(self.fd, n)

    def write(self, data):
        os.write(self.fd, data)

    def tell(self):
        return os.lseek(self.fd, 0, os.SEEK_CUR)

    def seek(self, offset, whence):
        os.lseek(self.fd, offset, whence)

    def truncate(self, size):
        self.flush()
        os.ftruncate(self.fd, size)

    def close1(self, closefileno):
        if closefileno:
            os.close(self.fd)

    def try_to_find_file_descriptor(self):
        return self.fd


def _checked(status):
    return checked(status)


class _BufferedFile(DiskFile):
    """Where RPython stacks buffers on a DiskFile. The host's are written however the run ends."""

    def __init__(self, fd, stream):
        self.fd, self._stream = fd, stream

    def _take(self, limit, one_line):
        return read_stream(_checked, self._stream, limit, one_line)

    def read(self, n=-1):
        return self._take(n, False)

    def readall(self):
        return self._take(-1, False)

    def readline(self):
        return self._take(-1, True)

    def peek(self):
        return 0, take_reply(checked(host('stream_peek', self._stream)))

    def getnewlines(self):
        return checked(host('stream_newlines', self._stream))

    def write(self, data):
        checked(host('stream_write', self._stream, os._text(data)))

    def flush_buffers(self):
        checked(host('stream_flush', self._stream))

    def flush(self):
        self.flush_buffers()

    def flushable(self):
        return True

    def tell(self):
        return checked(host('stream_tell', self._stream))

    def seek(self, offset, whence):
        if not 0 <= whence <= 2:
            raise StreamError("whence should be 0, 1 or 2")
        checked(host('stream_seek', self._stream, offset, whence))

    def close1(self, closefileno):
        flushed = host('stream_close', self._stream, 1)
        DiskFile.close1(self, closefileno)
        checked(flushed)


def _flags(mode):
    if not mode or mode[0] not in 'rwaU':
        raise OSError(errno.EINVAL, strerror(errno.EINVAL))
    return flags_of(mode)


def decode_mode(mode):
    """The flags, whether newlines are universal, whether it reads and writes, 'r', 'w' or 'a', and
    whether it is binary."""
    flags = _flags(mode)
    access, letter = flags & os.O_ACCMODE, 'r' if mode[0] == 'U' else mode[0]
    return (flags & ~UNIVERSAL, 'U' in mode, access != os.O_WRONLY, access != os.O_RDONLY, letter,
            'b' in mode)


def open_path_helper(path, os_flags, append, signal_checker=None):
    fd = os.open(path, os_flags, 0o666)
    if append:
        # A pipe has no end to go to, which is no error here.
        host('seek', fd, 0, os.SEEK_END)
    return DiskFile(fd)


def fdopen_as_stream(fd, mode, buffering=-1, signal_checker=None):
    stream = _BufferedFile(fd, checked(host('stream_open', fd, _flags(mode), buffering)))
    if buffering != 0 or 'U' in mode:
        return stream
    stream.close1(False)
    return DiskFile(fd)


def open_file_as_stream(path, mode='r', buffering=-1, signal_checker=None):
    return fdopen_as_stream(open_path_helper(path, _flags(mode), mode[0] == 'a').fd, mode, buffering)
