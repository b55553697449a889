"""Python's `os`, at import time and at run time: descriptors, files and the environment."""
from kindling.intrinsics import (
    expect_text as _expect_text, host as _host, inline as _inline, is_a as _is_a, prim as _prim,
    we_are_translated as _translated)
from kindling.replies import (
    checked as _checked, split_names as _split_names, strerror, take_reply as _take_reply)
from kindling.strings import widen as _widen

name = 'posix'
sep, pathsep, linesep, extsep, altsep = '/', ':', '\n', '.', None
curdir, pardir, devnull = '.', '..', '/dev/null'
error = OSError

O_RDONLY, O_WRONLY, O_RDWR, O_ACCMODE = 0, 1, 2, 3
O_CREAT, O_EXCL, O_TRUNC, O_APPEND = 0o100, 0o200, 0o1000, 0o2000
O_NOCTTY, O_DIRECTORY, O_NOFOLLOW, O_CLOEXEC = 0o400, 0o200000, 0o400000, 0o2000000
SEEK_SET, SEEK_CUR, SEEK_END = 0, 1, 2
EX_OK, EX_USAGE, EX_DATAERR, EX_NOINPUT, EX_SOFTWARE, EX_IOERR = 0, 64, 65, 66, 70, 74
F_OK, X_OK, W_OK, R_OK = 0, 1, 2, 4

# How a service is told of its file: by a path, by a path whose last link counts, or by a descriptor.
_PATH, _LINK, _DESCRIPTOR = 0, 1, 2


@_inline
def _text(value):
    """The value as a str and never a char, as the host needs."""
    _expect_text('', value)
    return _widen(value) if _translated() else str(value)


@_inline
def _path(value):
    """As in RPython, a path may also be unicode, or an object with `as_bytes`."""
    if _is_a(value, 'instance') if _translated() else hasattr(value, 'as_bytes'):
        return _text(value.as_bytes())
    if _is_a(value, 'unicode') if _translated() else isinstance(value, unicode):
        return _text(value.encode('utf-8'))
    return _text(value)


def _reply(status):
    return _take_reply(_checked(status))


def _exit(status):
    _host('exit', status)


def _identity(which):
    return lambda: _host('identity', which)


getpid, getppid, getuid, geteuid, getgid, getegid = [_identity(_n) for _n in range(6)]


def umask(mask):
    return _host('umask', mask)


def open(path, flags, mode=0o777):
    return _checked(_host('open_file', _path(path), flags, mode))


def fdopen(descriptor, mode='r', buffering=-1):
    if _translated():
        from rpython.rlib.rfile import create_fdopen_rfile
        return create_fdopen_rfile(descriptor, mode, buffering)
    import _file
    return _file.fdopen(descriptor, mode, buffering)


def tmpfile():
    from rpython.rlib.rfile import create_temp_rfile
    return create_temp_rfile()


def close(descriptor):
    _checked(_host('close_descriptor', descriptor))


def closerange(low, high):
    for descriptor in range(low, high):
        _host('close_descriptor', descriptor)


def dup(descriptor):
    return _checked(_host('duplicate', descriptor))


def dup2(descriptor, copy):
    _checked(_host('duplicate_to', descriptor, copy))


def pipe():
    ends = _checked(_host('pipe'))
    return ends >> 32, ends & 0xffffffff


def fsync(descriptor):
    _checked(_host('sync', descriptor))


fdatasync = fsync


def ftruncate(descriptor, size):
    _checked(_host('truncate', descriptor, size))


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


def getcwdu():
    return getcwd().decode('utf-8')


def chdir(path):
    _checked(_host('change_directory', _PATH, _path(path)))


def fchdir(descriptor):
    _checked(_host('change_directory', _DESCRIPTOR, descriptor))


def listdir(path):
    return _split_names(_reply(_host('list_directory', _path(path))))


def walk(top, topdown=True, onerror=None, followlinks=False):
    "NOT_RPYTHON"
    try:
        names = listdir(top)
    except OSError as failure:
        if onerror:
            onerror(failure)
        return
    folders, files = [], []
    for name in names:
        (folders if path.isdir(path.join(top, name)) else files).append(name)
    if topdown:
        yield top, folders, files
    for below in [path.join(top, name) for name in folders]:
        if followlinks or not path.islink(below):
            for found in walk(below, topdown, onerror, followlinks):
                yield found
    if not topdown:
        yield top, folders, files


def mkdir(path, mode=0o777):
    _checked(_host('make_directory', _path(path), mode))


def makedirs(name, mode=0o777):
    parent = path.dirname(name.rstrip('/'))
    if parent and not path.exists(parent):
        makedirs(parent, mode)
    mkdir(name, mode)


def rmdir(path):
    _checked(_host('remove_directory', _path(path)))


def unlink(path):
    _checked(_host('remove_file', _path(path)))


remove = unlink


def rename(source, target):
    _checked(_host('rename', _path(source), _path(target)))


def link(target, path):
    _checked(_host('hard_link', _path(target), _path(path)))


def symlink(target, path):
    _checked(_host('symbolic_link', _path(target), _path(path)))


def readlink(path):
    return _reply(_host('read_link', _path(path)))


def access(path, mode):
    return _host('check_access', _path(path), mode) == 0


def chmod(path, mode):
    _checked(_host('set_permissions', _PATH, _path(path), mode))


def fchmod(descriptor, mode):
    _checked(_host('set_permissions', _DESCRIPTOR, descriptor, mode))


def chown(path, user, group):
    _checked(_host('set_owner', _PATH, _path(path), user, group))


def lchown(path, user, group):
    _checked(_host('set_owner', _LINK, _path(path), user, group))


def fchown(descriptor, user, group):
    _checked(_host('set_owner', _DESCRIPTOR, descriptor, user, group))


@_inline
def utime(path, times):
    if _is_a(times, 'none') if _translated() else times is None:
        accessed = modified = _prim('bits_to_float', _host('time'))
    else:
        accessed, modified = float(times[0]), float(times[1])
    _checked(_host('set_times', _PATH, _path(path), accessed, modified))


def major(device):
    return device >> 8 & 0xfff | device >> 32 & 0xfffff000


def minor(device):
    return device & 0xff | device >> 12 & 0xffffff00


def makedev(major, minor):
    return minor & 0xff | (major & 0xfff) << 8 | (minor & ~0xff) << 12 | (major & ~0xfff) << 32


def WEXITSTATUS(status):
    return status >> 8 & 0xff


def WTERMSIG(status):
    return status & 0x7f


def WCOREDUMP(status):
    return status & 0x80 != 0


def WIFEXITED(status):
    return WTERMSIG(status) == 0


def WIFSIGNALED(status):
    return 0 < WTERMSIG(status) < 0x7f


def WIFSTOPPED(status):
    return status & 0xff == 0x7f


def WIFCONTINUED(status):
    return status == 0xffff


WSTOPSIG = WEXITSTATUS


class stat_result(object):
    def __init__(self, reply):
        self._reply = reply

    def __len__(self):
        return 10

    def __getitem__(self, index):
        if not -10 <= index < 10:
            raise IndexError("tuple index out of range")
        index %= 10
        return int(self._time(index)) if index >= 7 else _int_at(self._reply, 8 * index)

    def _time(self, index):
        return _prim('bits_to_float', _int_at(self._reply, 8 * index))


def _field(index):
    if 7 <= index < 10:
        return property(lambda self: self._time(index))
    return property(lambda self: _int_at(self._reply, 8 * index))


for _n, _name in enumerate(
        'mode ino dev nlink uid gid size atime mtime ctime blksize blocks rdev'.split()):
    setattr(stat_result, 'st_' + _name, _field(_n))


def _int_at(data, start):
    value = (ord(data[start + 7]) ^ 0x80) - 0x80
    for i in range(6, -1, -1):
        value = value << 8 | ord(data[start + i])
    return value


def stat(path):
    return stat_result(_reply(_host('file_status', _PATH, _path(path))))


def lstat(path):
    return stat_result(_reply(_host('file_status', _LINK, _path(path))))


def fstat(descriptor):
    return stat_result(_reply(_host('file_status', _DESCRIPTOR, descriptor)))


def _kind(how, path):
    """The bits of the mode that tell the kind of file, or a negative number."""
    return _host('file_kind', how, _path(path))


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

    def values(self):
        return self._variables().values()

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


def putenv(name, value):
    environ[name] = value


def unsetenv(name):
    if name in environ:
        del environ[name]


from os import path
