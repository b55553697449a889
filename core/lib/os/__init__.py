"""Python's `os`, at import time and at run time: descriptors, files and the environment."""
from kindling.intrinsics import (
    expect_text as _expect_text, host as _host, inline as _inline, prim as _prim,
    we_are_translated as _translated)
from kindling.replies import split_names as _split_names, take_reply as _take_reply
from kindling.strings import widen as _widen

name = 'posix'
sep, pathsep, linesep, extsep, altsep = '/', ':', '\n', '.', None
curdir, pardir, devnull = '.', '..', '/dev/null'
error = OSError

O_RDONLY, O_WRONLY, O_RDWR = 0, 1, 2
O_CREAT, O_EXCL, O_TRUNC, O_APPEND = 0o100, 0o200, 0o1000, 0o2000
SEEK_SET, SEEK_CUR, SEEK_END = 0, 1, 2
EX_OK, EX_USAGE, EX_DATAERR, EX_NOINPUT, EX_SOFTWARE, EX_IOERR = 0, 64, 65, 66, 70, 74
F_OK, X_OK, W_OK, R_OK = 0, 1, 2, 4


def _checked(status):
    if status < 0:
        raise OSError(-status, 'system call failed' if _translated() else strerror(-status))
    return status


@_inline
def _text(value):
    """Exactly a str, as the host needs."""
    _expect_text('', value)
    return _widen(value) if _translated() else str(value)


def _reply(status):
    return _take_reply(_checked(status))


def strerror(number):
    from errno import _messages
    return _messages.get(number, 'Unknown error %d' % number)


def _exit(status):
    _host('exit', status)


def open(path, flags, mode=0o777):
    """A new file gets the host's default permissions."""
    return _checked(_host('open', _text(path), flags))


def fdopen(descriptor, mode='r', buffering=-1):
    if _translated():
        from rpython.rlib.rfile import create_fdopen_rfile
        return create_fdopen_rfile(descriptor, mode)
    return object.__new__(file)._attach(descriptor, '<fdopen>', mode)


def close(descriptor):
    _checked(_host('close', descriptor))


def read(descriptor, count):
    return _reply(_host('read', descriptor, count))


def write(descriptor, data):
    return _checked(_host('write', descriptor, _text(data)))


def lseek(descriptor, offset, whence):
    return _checked(_host('seek', descriptor, offset, whence))


def isatty(descriptor):
    return _host('is_terminal', descriptor) > 0


def getcwd():
    return _reply(_host('current_directory'))


def listdir(path):
    return _split_names(_reply(_host('list_directory', _text(path))))


def walk(top):
    "NOT_RPYTHON"
    names = listdir(top)
    folders = [name for name in names if path.isdir(path.join(top, name))]
    yield top, folders, [name for name in names if name not in folders]
    for folder in folders:
        for found in walk(path.join(top, folder)):
            yield found


def mkdir(path, mode=0o777):
    _checked(_host('create_directory', _text(path)))


def makedirs(name, mode=0o777):
    parent = path.dirname(name.rstrip('/'))
    if parent and not path.exists(parent):
        makedirs(parent, mode)
    mkdir(name, mode)


def rmdir(path):
    _checked(_host('remove_directory', _text(path)))


def unlink(path):
    _checked(_host('remove_file', _text(path)))


remove = unlink


def rename(source, target):
    _checked(_host('rename', _text(source), _text(target)))


class stat_result(object):
    """What every host knows of a file. The mode tells only a directory from a file."""

    def __init__(self, reply):
        self.st_mode = _int_at(reply, 0)
        self.st_size = _int_at(reply, 8)
        self.st_mtime = _prim('bits_to_float', _int_at(reply, 16))

    def __getitem__(self, index):
        if index == 0:
            return self.st_mode
        if index == 6:
            return self.st_size
        if index == 8:
            return int(self.st_mtime)
        raise IndexError("a stat_result has only the mode, the size and the time of change")


def _int_at(data, start):
    value = (ord(data[start + 7]) ^ 0x80) - 0x80
    for i in range(6, -1, -1):
        value = value << 8 | ord(data[start + i])
    return value


def stat(path):
    return stat_result(_reply(_host('status', _text(path))))


def fstat(descriptor):
    return stat_result(_reply(_host('descriptor_status', descriptor)))


class _Environment(object):
    """The run reads the host's variables afresh: it does not see what import time changed."""

    def __init__(self):
        self._at_run_time = None

    def _variables(self):
        if not _translated():
            if not _at_import_time:
                _at_import_time.append(_read_environment())
            return _at_import_time[0]
        if self._at_run_time is None:
            self._at_run_time = _read_environment()
        return self._at_run_time

    def __getitem__(self, name):
        return self._variables()[name]

    def __setitem__(self, name, value):
        self._variables()[name] = value

    def __delitem__(self, name):
        del self._variables()[name]

    def __contains__(self, name):
        return name in self._variables()

    def __iter__(self):
        return iter(self.keys())

    def get(self, name, default=None):
        return self._variables().get(name, default)

    def keys(self):
        return self._variables().keys()

    def items(self):
        return self._variables().items()

    def copy(self):
        return self._variables().copy()

    has_key = __contains__


def _read_environment():
    variables = {}
    for entry in _split_names(_reply(_host('environment'))):
        equals = entry.find('=')
        variables[entry[:equals]] = entry[equals + 1:]
    return variables


_at_import_time = []
environ = _Environment()


def getenv(name, default=None):
    return environ.get(name, default)


from os import path
