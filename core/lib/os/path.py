"""Python's `os.path` for POSIX, at import time and at run time."""
import os

sep, pathsep, curdir, pardir, extsep = '/', ':', '.', '..', '.'

_KIND = 0o170000
_DIRECTORY = 0o040000


def isabs(path):
    return path.startswith('/')


def join(path, *parts):
    if len(parts) == 0:
        return path
    return join(_join(path, parts[0]), *parts[1:])
join._annspecialcase_ = 'specialize:argtypes'


def _join(path, part):
    if isabs(part):
        return part
    if path == '' or path.endswith('/'):
        return path + part
    return path + '/' + part


def split(path):
    return dirname(path), basename(path)


def basename(path):
    return path[path.rfind('/') + 1:]


def dirname(path):
    head = path[:path.rfind('/') + 1]
    return head.rstrip('/') or head


def splitext(path):
    name = basename(path).lstrip('.')
    if '.' not in name:
        return path, ''
    dot = path.rfind('.')
    return path[:dot], path[dot:]


def normpath(path):
    root = '/' if isabs(path) else ''
    parts = []
    for part in path.split('/'):
        if part != '..':
            if part != '' and part != '.':
                parts.append(part)
        elif parts and parts[-1] != '..':
            parts.pop()
        elif not root:
            parts.append(part)
    return root + '/'.join(parts) or '.'


def abspath(path):
    return normpath(_join(os.getcwd(), path))


def relpath(path, start='.'):
    parts = [part for part in abspath(path).split('/') if part]
    left = [part for part in abspath(start).split('/') if part]
    while parts and left and parts[0] == left[0]:
        del parts[0], left[0]
    return '/'.join(['..'] * len(left) + parts) or '.'


def islink(path):
    """A program is not told which names are links."""
    return False


realpath = abspath


def expanduser(path):
    home = os.environ.get('HOME')
    if home is None or not (path == '~' or path.startswith('~/')):
        return path
    return home.rstrip('/') + path[1:]


def _kind(path):
    try:
        return os.stat(path).st_mode & _KIND
    except OSError:
        return 0


def exists(path):
    return _kind(path) != 0


def isdir(path):
    return _kind(path) == _DIRECTORY


def isfile(path):
    kind = _kind(path)
    return kind != 0 and kind != _DIRECTORY


def getsize(path):
    return os.stat(path).st_size


def getmtime(path):
    return os.stat(path).st_mtime
