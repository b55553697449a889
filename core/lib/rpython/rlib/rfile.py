"""What `open` gives at run time. Writes are not buffered, so none is lost when the run ends."""
import errno
import os

from rpython.rlib.streamio import BufferedFile, StreamError, open_descriptor

_DIRECTORY = 0o40000


def _io_error(number):
    return IOError(number, os.strerror(number))


def _check_mode(mode):
    if not mode:
        raise ValueError("empty mode string")
    if mode[0] not in 'rwaU':
        raise ValueError("mode string must begin with one of 'r', 'w', 'a' or 'U', not '%s'" % mode)
    if 'U' in mode and mode[0] in 'wa':
        raise ValueError("universal newline mode can only be used with modes starting with 'r'")


def create_file(filename, mode='r', buffering=-1):
    _check_mode(mode)
    try:
        fd = open_descriptor(filename, mode)
    except OSError as error:
        raise _io_error(error.errno)
    return create_fdopen_rfile(fd, mode)


def create_fdopen_rfile(fd, mode='r', buffering=-1):
    _check_mode(mode)
    result = RFile(fd, mode)
    if fd > 2 and os.fstat(fd).st_mode & _DIRECTORY:
        result.close()
        raise _io_error(errno.EISDIR)
    return result


def create_stdio():
    return RFile(0, 'r'), RFile(1, 'w'), RFile(2, 'w')


def _on_stream(method):
    """Calls a method of the file's stream, with a file's errors."""
    def call(file, *args):
        try:
            return method(file._open_stream(), *args)
        except OSError as error:
            raise _io_error(error.errno)
        except StreamError:
            raise _io_error(errno.EINVAL)
    return call


_take, _write, _seek, _tell, _flush = [
    _on_stream(BufferedFile.__dict__[name])
    for name in ('take', 'write', 'seek', 'tell', 'flush_buffers')]


class RFile(object):
    def __init__(self, fd, mode):
        self._stream = BufferedFile(fd, 0, 'U' in mode)
        # A finalizer may not rely on other objects. The standard streams stay open.
        self._owned = fd if fd > 2 else -1

    def _open_stream(self):
        if self._stream is None:
            raise ValueError("I/O operation on closed file")
        return self._stream

    def read(self, size=-1):
        return _take(self, size, False)

    def readline(self, size=-1):
        return _take(self, size, True)

    def write(self, value):
        _write(self, value)

    def seek(self, pos, whence=0):
        _seek(self, pos, whence)

    def tell(self):
        return _tell(self)

    def flush(self):
        _flush(self)

    def fileno(self):
        return self._open_stream().fd

    def isatty(self):
        return os.isatty(self.fileno())

    def close(self):
        fd = self._owned
        self._cleanup_()
        if fd >= 0:
            try:
                os.close(fd)
            except OSError as error:
                raise _io_error(error.errno)
        return 0

    def _cleanup_(self):
        self._stream, self._owned = None, -1

    def __del__(self):
        try:
            self.close()
        except IOError:
            pass

    def __enter__(self):
        return self

    def __exit__(self, kind, value, traceback):
        self.close()
