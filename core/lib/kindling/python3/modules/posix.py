"""`posix`: the host's services for files and the process, on which `os` is built."""
from __future__ import absolute_import

import os

from kindling.intrinsics import host
from kindling.python3 import py
from kindling.python3.model.names import Mentions
from kindling.python3.model.os_errors import checked, os_error
from kindling.python3.modules._io.files import UNFLUSHED
from kindling.python3.modules._io.paths import decode_name, path_bytes, to_path
from kindling.replies import split_names, strerror as error_text, take_reply

MODULE = py.builtin_module('posix')
# How a service is told of its file: by a path, a path whose last link counts, or a descriptor.
_PATH, _LINK, _DESCRIPTOR = range(3)

for _name in dir(os):
    if _name.startswith(('O_', 'SEEK_', 'EX_')) or _name.endswith('_OK'):
        MODULE.constant(_name, lambda: py.Int(getattr(os, _name)))


def _path(value, function):
    """A path as the host takes it. What is still to be written goes first, so that it is seen."""
    if not (isinstance(value, py.Str) or isinstance(value, py.Bytes)):
        if py.find_special(value, u'__fspath__') is None:
            raise py.error('TypeError', "%s: path should be string, bytes%s, not %T", function,
                           ', os.PathLike or integer' if function == 'stat' else ' or os.PathLike',
                           value)
    UNFLUSHED.flush(False)
    return path_bytes(value)


def _checked_on(status, path, other_path=None):
    if status < 0:
        raise os_error(-status, path if py.is_index(path) else to_path(path),
                       None if other_path is None else to_path(other_path))
    return status


def _name_like(path, data):
    return py.Bytes(data) if isinstance(to_path(path), py.Bytes) else decode_name(data)


def _mode(given):
    return 0o777 if given is None else py.to_index(given)


def _define_on_path(name, service):
    @MODULE.function('path', name=name)
    def function(path):
        _checked_on(host(service, _path(path, name)), path)


def _define_on_two_paths(name, service):
    @MODULE.function('src, dst', name=name)
    def function(source, target):
        _checked_on(host(service, _path(source, name), _path(target, name)), source, target)


def _define_identity(name, which):
    MODULE.function(name=name)(lambda: py.Int(host('identity', which)))


_define_on_path('rmdir', 'remove_directory')
_define_on_path('remove', 'remove_file')
_define_on_path('unlink', 'remove_file')
_define_on_two_paths('rename', 'rename')
_define_on_two_paths('replace', 'rename')
_define_on_two_paths('link', 'hard_link')
_define_on_two_paths('symlink', 'symbolic_link')
for _which, _name in enumerate('getpid getppid getuid geteuid getgid getegid'.split()):
    _define_identity(_name, _which)


@MODULE.function('path')
def fspath(path):
    return to_path(path)


@MODULE.function
def getcwd():
    return decode_name(take_reply(checked(host('current_directory'))))


@MODULE.function
def getcwdb():
    return py.Bytes(take_reply(checked(host('current_directory'))))


@MODULE.function
def _as_bytes(path):
    return py.Bytes(path_bytes(path))


@MODULE.function('path')
def chdir(path):
    _checked_on(host('change_directory', _PATH, _path(path, 'chdir')), path)


@MODULE.function('path=')
def listdir(path):
    if path is None or path is py.NONE:
        path = py.Str(u'.')
    names = take_reply(_checked_on(host('list_directory', _path(path, 'listdir')), path))
    return py.List([_name_like(path, name) for name in split_names(names)])


@MODULE.function('path, mode=')
def mkdir(path, mode):
    _checked_on(host('make_directory', _path(path, 'mkdir'), _mode(mode)), path)


@MODULE.function('path')
def readlink(path):
    target = take_reply(_checked_on(host('read_link', _path(path, 'readlink')), path))
    return _name_like(path, target)


@MODULE.function('path, mode')
def access(path, mode):
    return py.new_bool(host('check_access', _path(path, 'access'), py.to_index(mode)) == 0)


@MODULE.function('path, mode')
def chmod(path, mode):
    _checked_on(host('set_permissions', _PATH, _path(path, 'chmod'), py.to_index(mode)), path)


@MODULE.function
def _set_times(path, accessed, modified):
    _checked_on(host('set_times', _PATH, _path(path, 'utime'), py.to_float(accessed),
                     py.to_float(modified)), path)


@MODULE.function
def _status(path, follows_links):
    """The ten fields of `stat_result` as ints, its three times as floats, and its other three."""
    if py.is_index(path):
        UNFLUSHED.flush(False)
        length = host('file_status', _DESCRIPTOR, py.to_index(path))
    else:
        how = _PATH if py.truth(follows_links) else _LINK
        length = host('file_status', how, _path(path, 'stat'))
    status = os.stat_result(take_reply(_checked_on(length, path)))
    return py.Tuple([py.Int(status[i]) for i in range(10)] + [
        py.Float(status.st_atime), py.Float(status.st_mtime), py.Float(status.st_ctime),
        py.Int(status.st_blksize), py.Int(status.st_blocks), py.Int(status.st_rdev)])


@MODULE.function
def _file_kind(path, follows_links):
    """The bits of the mode that tell the kind of file, or 0 if there is no file."""
    if py.is_index(path):
        return py.Int(max(host('file_kind', _DESCRIPTOR, py.to_index(path)), 0))
    try:
        data = _path(path, 'stat')
    except py.Raised as raised:
        if not raised.is_a('ValueError'):
            raise
        return py.Int(0)
    return py.Int(max(host('file_kind', _PATH if py.truth(follows_links) else _LINK, data), 0))


@MODULE.function('path, flags, mode=')
def open_(path, flags, mode):
    descriptor = host('open_file', _path(path, 'open'), py.to_index(flags), _mode(mode))
    return py.Int(_checked_on(descriptor, path))


@MODULE.function('fd')
def close(descriptor):
    checked(host('close_descriptor', py.to_index(descriptor)))


Mentions.has_bytes |= py.is_mentioned('read')


@MODULE.function
def read(descriptor, count):
    UNFLUSHED.flush(False)
    return py.Bytes(take_reply(checked(host('read', py.to_index(descriptor), py.to_index(count)))))


@MODULE.function
def write(descriptor, data):
    return py.Int(checked(host('write', py.to_index(descriptor), py.data_of(data))))


@MODULE.function
def lseek(descriptor, offset, whence):
    return py.Int(checked(
        host('seek', py.to_index(descriptor), py.to_index(offset), py.to_index(whence))))


@MODULE.function
def isatty(descriptor):
    return py.new_bool(os.isatty(py.to_index(descriptor)))


@MODULE.function
def dup(descriptor):
    return py.Int(checked(host('duplicate', py.to_index(descriptor))))


@MODULE.function('fd, fd2')
def dup2(descriptor, copy):
    checked(host('duplicate_to', py.to_index(descriptor), py.to_index(copy)))
    return copy


@MODULE.function
def pipe():
    ends = checked(host('pipe'))
    return py.Tuple([py.Int(ends >> 32), py.Int(ends & 0xffffffff)])


@MODULE.function('fd')
def fsync(descriptor):
    checked(host('sync', py.to_index(descriptor)))


@MODULE.function
def ftruncate(descriptor, size):
    checked(host('truncate', py.to_index(descriptor), py.to_index(size)))


@MODULE.function
def umask(mask):
    return py.Int(host('umask', py.to_index(mask)))


@MODULE.function
def strerror(number):
    return decode_name(error_text(py.to_index(number)))


@MODULE.function('status')
def _exit(status):
    host('exit', py.to_index(status))


@MODULE.function
def _variables():
    """The environment as the run began."""
    variables = py.Dict()
    for entry in split_names(take_reply(checked(host('environment')))):
        equals = entry.find('=')
        if equals >= 0:
            variables.store(decode_name(entry[:equals]), decode_name(entry[equals + 1:]))
    return variables
