"""Python's `os.path` for POSIX, at import time and at run time."""
import os

sep, pathsep, curdir, pardir, extsep = '/', ':', '.', '..', '.'

_DIRECTORY, _FILE, _LINK = 0o040000, 0o100000, 0o120000
# Linux takes a longer chain of links for a loop.
_MOST_LINKS = 40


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
    # POSIX gives exactly two slashes at the start a meaning of their own.
    slashes = len(path) - len(path.lstrip('/'))
    root = '//' if slashes == 2 else '/' if slashes else ''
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
    return normpath(path if isabs(path) else _join(os.getcwd(), path))


def relpath(path, start='.'):
    parts = [part for part in abspath(path).split('/') if part]
    left = [part for part in abspath(start).split('/') if part]
    while parts and left and parts[0] == left[0]:
        del parts[0], left[0]
    return '/'.join(['..'] * len(left) + parts) or '.'


def realpath(path):
    found = '/' if isabs(path) else os.getcwd()
    left, links = path.split('/'), 0
    left.reverse()
    while left:
        step = normpath(_join(found, left.pop()))
        if links < _MOST_LINKS and islink(step):
            target = os.readlink(step)
            links += 1
            parts = target.split('/')
            parts.reverse()
            left.extend(parts)
            step = '/' if isabs(target) else found
        found = step
    return found


def expanduser(path):
    home = os.environ.get('HOME')
    if home is None or not (path == '~' or path.startswith('~/')):
        return path
    return home.rstrip('/') + path[1:]


def exists(path):
    return os._kind(os._PATH, path) >= 0


def lexists(path):
    return os._kind(os._LINK, path) >= 0


def isdir(path):
    return os._kind(os._PATH, path) == _DIRECTORY


def isfile(path):
    return os._kind(os._PATH, path) == _FILE


def islink(path):
    return os._kind(os._LINK, path) == _LINK


def samefile(first, second):
    a, b = os.stat(first), os.stat(second)
    return a.st_ino == b.st_ino and a.st_dev == b.st_dev


def getsize(path):
    return os.stat(path).st_size


def getatime(path):
    return os.stat(path).st_atime


def getctime(path):
    return os.stat(path).st_ctime


def getmtime(path):
    return os.stat(path).st_mtime
