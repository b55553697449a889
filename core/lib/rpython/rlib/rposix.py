"""The functions of `os`, under RPython's names for them. A path may be an object with `as_bytes`."""
import os
from os import (
    close, closerange, dup, dup2, fchdir, fchmod, fsync, ftruncate, getcwd, isatty, lseek, major,
    makedev, minor, read, strerror, umask, write)

from kindling.intrinsics import generic, inline


@inline
def _as_bytes(path):
    return path if isinstance(path, (str, unicode)) else path.as_bytes()


def _with_path(function):
    return generic(lambda path, *rest: function(_as_bytes(path), *rest))


def _with_two_paths(function):
    return generic(lambda first, second: function(_as_bytes(first), _as_bytes(second)))


for _name in 'access chdir chmod listdir mkdir open readlink rmdir unlink unsetenv utime'.split():
    globals()[_name] = _with_path(getattr(os, _name))
for _name in 'link putenv rename symlink'.split():
    globals()[_name] = _with_two_paths(getattr(os, _name))
replace = rename

# Any other name imports too, and is refused where it is called.
_absent_ = False
