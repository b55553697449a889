"""RPython's names for parts of `os.path`."""
from os import path as _path, sep
from os.path import isabs as risabs, isdir as risdir, normpath as rnormpath


def rjoin(a, b):
    return _path.join(a, b)


def rabspath(path):
    try:
        return _path.abspath(path)
    except OSError:
        return path


_posix_risabs, _posix_rnormpath, _posix_rjoin, _posix_rabspath = risabs, rnormpath, rjoin, rabspath
