"""Files, folders and the environment."""

from __future__ import annotations

import posix
from io import open as _open_file
from os import path as path
from os._entries import DirEntry as DirEntry
from os._entries import Entries
from os._status import stat_result as stat_result
from os._status import status_of
from posix import *  # pyright: ignore
from posix import _exit as _exit

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from typing import Any

name = "posix"
sep = "/"
altsep = None
extsep = "."
pathsep = ":"
linesep = "\n"
curdir = "."
pardir = ".."
devnull = "/dev/null"
error = OSError

_host: Any = posix


class _Environ(dict):
    """No other process can be started, so a change need not reach the host."""

    def __getitem__(self, key: str) -> str:
        return dict.__getitem__(self, _checked_text(key))

    def __setitem__(self, key: str, value: str) -> None:
        if "\0" in _checked_text(key) + _checked_text(value):
            raise ValueError("embedded null byte")
        if "=" in key:
            raise ValueError("illegal environment variable name")
        dict.__setitem__(self, key, value)

    def __delitem__(self, key: str) -> None:
        dict.__delitem__(self, _checked_text(key))

    def get(self, key: str, default: Any = None) -> Any:
        return dict.get(self, _checked_text(key), default)

    def setdefault(self, key: str, value: Any) -> str:
        if _checked_text(key) not in self:
            self[key] = value
        return self[key]

    def update(self, other: Any = (), /, **more: str) -> None:
        for key, value in dict(other, **more).items():
            self[key] = value

    def __repr__(self) -> str:
        return f"environ({dict.__repr__(self)})"


def _checked_text(value: Any) -> str:
    if not isinstance(value, str):
        raise TypeError(f"str expected, not {type(value).__name__}")
    return value


environ: Any = _Environ(_host._variables())


def getenv(key: str, default: Any = None) -> Any:
    return environ.get(key, default)


class _PathLikeType(type):
    def __instancecheck__(cls, instance: Any) -> bool:
        return cls.__subclasscheck__(type(instance))

    def __subclasscheck__(cls, subclass: type) -> bool:
        if cls is PathLike:
            return getattr(subclass, "__fspath__", None) is not None
        return cls in subclass.__mro__


class PathLike(metaclass=_PathLikeType):
    __slots__ = ()

    def __class_getitem__(cls, item: Any) -> Any:
        alias: Any = type(list[int])
        return alias(cls, item)


def fsencode(filename: Any) -> bytes:
    given = posix.fspath(filename)
    return given.encode("utf-8", "surrogateescape") if isinstance(given, str) else given


def fsdecode(filename: Any) -> str:
    given = posix.fspath(filename)
    return given if isinstance(given, str) else given.decode("utf-8", "surrogateescape")


def urandom(size: int, /) -> bytes:
    if size < 0:
        raise ValueError("negative argument not allowed")
    with _open_file("/dev/urandom", "rb") as source:  # noqa: UP020
        return source.read(size)


def fdopen(fd: int, *arguments: Any, **options: Any) -> Any:
    if not isinstance(fd, int):
        raise TypeError(f"invalid fd type ({type(fd)}, expected integer)")
    return _open_file(fd, *arguments, **options)  # noqa: UP020


def stat(path: Any, *, follow_symlinks: bool = True) -> Any:
    return status_of(path, follow_symlinks)


def lstat(path: Any) -> Any:
    return stat(path, follow_symlinks=False)


def fstat(fd: int) -> Any:
    return stat(fd)


def utime(path: Any, times: tuple[float, float] | None = None) -> None:
    import time

    _host._set_times(path, *((time.time(),) * 2 if times is None else times))


def makedirs(name: Any, mode: int = 0o777, exist_ok: bool = False) -> None:
    parent, last = path.split(name)
    if not last:
        parent, last = path.split(parent)
    if parent and last and not path.exists(parent):
        makedirs(parent, exist_ok=True)
        if last in (".", b"."):
            return
    try:
        posix.mkdir(name, mode)
    except OSError:
        if not (exist_ok and path.isdir(name)):
            raise


def scandir(path: Any = None) -> Any:
    return Entries("." if path is None else posix.fspath(path))


def walk(
    top: Any,
    topdown: bool = True,
    onerror: Callable[[OSError], Any] | None = None,
    followlinks: bool = False,
) -> Iterator[tuple[Any, list[Any], list[Any]]]:
    top = posix.fspath(top)
    try:
        names = posix.listdir(top)
    except OSError as failure:
        if onerror is not None:
            onerror(failure)
        return
    folders: list[Any] = []
    files: list[Any] = []
    for each in names:
        (folders if path.isdir(path.join(top, each)) else files).append(each)
    if topdown:
        yield top, folders, files
    for each in folders:
        below = path.join(top, each)
        if followlinks or not path.islink(below):
            yield from walk(below, topdown, onerror, followlinks)
    if not topdown:
        yield top, folders, files
