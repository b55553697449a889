"""Paths as POSIX writes them. Each function takes text, bytes or a path-like object."""

from __future__ import annotations

import posix

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

sep = "/"
altsep = None
extsep = "."
pathsep = ":"
curdir = "."
pardir = ".."
devnull = "/dev/null"

_host: Any = posix
_FOLDER, _FILE, _LINK = 0o040000, 0o100000, 0o120000
# Linux gives up on a path after so many symbolic links.
_MOST_LINKS = 40


def _like(path: Any, text: str) -> Any:
    """The text as a value of the path's own type, which is `str` or `bytes`."""
    return text if isinstance(path, str) else _host._as_bytes(text)


def normcase(s: Any) -> Any:
    return posix.fspath(s)


def isabs(s: Any) -> bool:
    s = posix.fspath(s)
    return s[:1] == _like(s, "/")


def join(a: Any, *p: Any) -> Any:
    joined = posix.fspath(a)
    slash = _like(joined, "/")
    for given in p:
        if not hasattr(given, "__fspath__") and not hasattr(given, "startswith"):
            raise TypeError(
                "join() argument must be str, bytes, or os.PathLike object, "
                f"not {type(given).__name__!r}"
            )
        part = posix.fspath(given)
        if isinstance(part, str) != isinstance(joined, str):
            raise TypeError("Can't mix strings and bytes in path components")
        if part[:1] == slash:
            joined = part
        else:
            joined += part if not joined or joined[-1:] == slash else slash + part
    return joined


def split(p: Any) -> tuple[Any, Any]:
    p = posix.fspath(p)
    slash = _like(p, "/")
    start = p.rfind(slash) + 1
    return p[:start].rstrip(slash) or p[:start], p[start:]


def dirname(p: Any) -> Any:
    return split(p)[0]


def basename(p: Any) -> Any:
    return split(p)[1]


def splitext(p: Any) -> tuple[Any, Any]:
    p = posix.fspath(p)
    dot = _like(p, ".")
    at = p.rfind(dot) if dot in basename(p).lstrip(dot) else len(p)
    return p[:at], p[at:]


def splitdrive(p: Any) -> tuple[Any, Any]:
    p = posix.fspath(p)
    return p[:0], p


def _names(path: Any) -> list[Any]:
    return [each for each in path.split(_like(path, "/")) if each and each != _like(path, ".")]


def normpath(path: Any) -> Any:
    path = posix.fspath(path)
    slash, up = _like(path, "/"), _like(path, "..")
    slashes = len(path) - len(path.lstrip(slash))
    root = path[: 2 if slashes == 2 else 1] if slashes else path[:0]
    kept: list[Any] = []
    for name in _names(path):
        if name == up and kept and kept[-1] != up:
            del kept[-1]
        elif name != up or not root:
            kept.append(name)
    return root + slash.join(kept) or _like(path, ".")


def _from_current(path: Any) -> Any:
    if isabs(path):
        return path
    return join(posix.getcwd() if isinstance(path, str) else posix.getcwdb(), path)


def abspath(path: Any) -> Any:
    return normpath(_from_current(posix.fspath(path)))


def realpath(filename: Any, *, strict: bool = False) -> Any:
    filename = posix.fspath(filename)
    resolved = root = _like(filename, "/")
    pending = _names(_from_current(filename))[::-1]
    links = 0
    while pending:
        name = pending.pop()
        here = dirname(resolved) if name == _like(name, "..") else join(resolved, name)
        if strict:
            _host._status(here, links >= _MOST_LINKS)
        if links < _MOST_LINKS and islink(here):
            links += 1
            target = posix.readlink(here)
            pending += _names(target)[::-1]
            here = root if isabs(target) else resolved
        resolved = here
    return resolved


def commonprefix(m: Sequence[Any]) -> Any:
    if not m:
        return ""
    items = [each if isinstance(each, (list, tuple)) else posix.fspath(each) for each in m]
    length = 0
    while all(length < len(each) and each[length] == items[0][length] for each in items):
        length += 1
    return items[0][:length]


def commonpath(paths: Sequence[Any]) -> Any:
    if not paths:
        raise ValueError("commonpath() arg is an empty sequence")
    given = [posix.fspath(each) for each in paths]
    slash = _like(given[0], "/")
    for each in given:
        join(given[0], each)
        if isabs(each) != isabs(given[0]):
            raise ValueError("Can't mix absolute and relative paths")
    shared = slash.join(commonprefix([_names(each) for each in given]))
    return slash + shared if isabs(given[0]) else shared


def relpath(path: Any, start: Any = None) -> Any:
    if not path:
        raise ValueError("no path specified")
    path = posix.fspath(path)
    start = _like(path, ".") if start is None else start
    join(path, start)
    target, origin = _names(abspath(path)), _names(abspath(start))
    shared = len(commonprefix([target, origin]))
    steps = [_like(path, "..")] * (len(origin) - shared) + target[shared:]
    return _like(path, "/").join(steps) or _like(path, ".")


def expanduser(path: Any) -> Any:
    import os

    path = posix.fspath(path)
    if not isinstance(path, str):
        return os.fsencode(expanduser(os.fsdecode(path)))
    if path[:1] != "~":
        return path
    user, slash, rest = path[1:].partition("/")
    home = None if user else os.environ.get("HOME")
    if home is None:
        home = _home_of(user)
    return path if home is None else home.rstrip("/") + slash + rest or "/"


def _home_of(user: str) -> str | None:
    """From the table of users, and for an empty name that of the current one."""
    if not isfile("/etc/passwd"):
        return None
    with open("/etc/passwd") as table:
        for fields in [line.split(":") for line in table]:
            if len(fields) > 5 and fields[0 if user else 2] == (user or str(posix.getuid())):
                return fields[5]
    return None


def exists(path: Any) -> bool:
    return _host._file_kind(path, True) != 0


def lexists(path: Any) -> bool:
    return _host._file_kind(path, False) != 0


def isfile(path: Any) -> bool:
    return _host._file_kind(path, True) == _FILE


def isdir(s: Any) -> bool:
    return _host._file_kind(s, True) == _FOLDER


def islink(path: Any) -> bool:
    return _host._file_kind(path, False) == _LINK


def getsize(filename: Any) -> int:
    return _host._status(filename, True)[6]


def getatime(filename: Any) -> float:
    return _host._status(filename, True)[10]


def getmtime(filename: Any) -> float:
    return _host._status(filename, True)[11]


def getctime(filename: Any) -> float:
    return _host._status(filename, True)[12]


def samefile(f1: Any, f2: Any) -> bool:
    return _host._status(f1, True)[1:3] == _host._status(f2, True)[1:3]
