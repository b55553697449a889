"""File objects, for import time."""
import sys

import _host

_FLAGS = {'r': 0, 'w': 0o1101, 'a': 0o2101}
_READ_WRITE = 2
_CHUNK = 1 << 16


class file(object):
    _run_time_call_ = ('rpython.rlib.rfile', 'create_file')
    softspace = 0
    encoding = None

    def __init__(self, name, mode='r', buffering=-1):
        flags = _FLAGS.get(mode.replace('U', 'r')[:1])
        if flags is None:
            raise ValueError("mode string must begin with one of 'r', 'w', 'a' or 'U'")
        try:
            descriptor = _host.open(name, flags & ~1 | _READ_WRITE if '+' in mode else flags)
        except OSError as error:
            raise IOError(error.errno, error.strerror, name)
        self._attach(descriptor, name, mode)

    def _attach(self, descriptor, name, mode):
        self._descriptor, self.name, self.mode = descriptor, name, mode
        self._buffer, self._consumed = '', 0
        self.closed = False
        return self

    def _call(self, function, *args):
        if self.closed:
            raise ValueError("I/O operation on closed file")
        try:
            return function(self._descriptor, *args)
        except OSError as error:
            raise IOError(error.errno, error.strerror)

    def _unread(self):
        return len(self._buffer) - self._consumed

    def _fill(self):
        """Reads on, and says whether there was more."""
        more = self._call(_host.read, max(_CHUNK, self._unread()))
        self._buffer, self._consumed = self._buffer[self._consumed:] + more, 0
        return more != ''

    def read(self, size=-1):
        while (size < 0 or self._unread() < size) and self._fill():
            pass
        data = self._buffer[self._consumed:None if size < 0 else self._consumed + size]
        self._consumed += len(data)
        return data.replace('\r\n', '\n') if 'U' in self.mode else data

    def readline(self, size=-1):
        while self._buffer.find('\n', self._consumed) < 0 and self._fill():
            pass
        length = (self._buffer.find('\n', self._consumed) + 1 or len(self._buffer)) - self._consumed
        return self.read(length if size < 0 else min(size, length))

    def readlines(self, hint=None):
        return list(self)

    def __iter__(self):
        return self

    def next(self):
        line = self.readline()
        if not line:
            raise StopIteration
        return line

    def write(self, data):
        if self._unread():
            self.seek(0, 1)
        self.softspace = 0
        self._call(_host.write, data.encode('utf-8') if isinstance(data, unicode) else data)

    def writelines(self, lines):
        map(self.write, lines)

    def seek(self, offset, whence=0):
        self._call(_host.lseek, offset - self._unread() if whence == 1 else offset, whence)
        self._buffer, self._consumed = '', 0

    def tell(self):
        return self._call(_host.lseek, 0, 1) - self._unread()

    def flush(self):
        """Writes are not buffered here."""

    def fileno(self):
        return self._call(int)

    def isatty(self):
        return self._call(_host.isatty)

    def close(self):
        # The translated program needs the standard streams after import time.
        if not self.closed and self._descriptor > 2:
            self._call(_host.close)
        self._buffer, self._consumed, self.closed = '', 0, True

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self.close()

    def __repr__(self):
        return '<%s file %r, mode %r>' % ('closed' if self.closed else 'open', self.name, self.mode)


open = file
stdin = __stdin__ = object.__new__(file)._attach(0, '<stdin>', 'r')
stdout = __stdout__ = object.__new__(file)._attach(1, '<stdout>', 'w')
stderr = __stderr__ = object.__new__(file)._attach(2, '<stderr>', 'w')


def raw_input(prompt=''):
    sys.stdout.write(str(prompt))
    line = sys.stdin.readline()
    if not line:
        raise EOFError("EOF when reading a line")
    return line.rstrip('\n')


def execfile(path, globals=None, locals=None):
    if globals is None:
        caller = sys._getframe(1)
        globals, locals = caller.f_globals, caller.f_locals
    with open(path) as source:
        code = compile(source.read(), path, 'exec')
    exec code in globals, locals
