"""Copying, moving and removing files and folders."""

from __future__ import annotations

import os
from collections import namedtuple
from stat import S_IMODE

from _model import unsupported

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = [
    "Error",
    "SameFileError",
    "copy",
    "copyfile",
    "copyfileobj",
    "copymode",
    "get_terminal_size",
    "move",
    "rmtree",
    "which",
]


class Error(OSError):
    pass


class SameFileError(Error):
    pass


def copyfileobj(fsrc: Any, fdst: Any, length: int = 0) -> None:
    while chunk := fsrc.read(length or 64 * 1024):
        fdst.write(chunk)


def _are_same(src: Any, dst: Any) -> bool:
    return os.path.exists(src) and os.path.exists(dst) and os.path.samefile(src, dst)


def copyfile(src: Any, dst: Any, *, follow_symlinks: bool = True) -> Any:
    if _are_same(src, dst):
        raise SameFileError(f"{src!r} and {dst!r} are the same file")
    if not follow_symlinks and os.path.islink(src):
        os.symlink(os.readlink(src), dst)
    else:
        with open(src, "rb") as source, open(dst, "wb") as target:
            copyfileobj(source, target)
    return dst


def copymode(src: Any, dst: Any, *, follow_symlinks: bool = True) -> None:
    if follow_symlinks or not (os.path.islink(src) and os.path.islink(dst)):
        os.chmod(dst, S_IMODE(os.stat(src).st_mode))


def copy(src: Any, dst: Any, *, follow_symlinks: bool = True) -> Any:
    if os.path.isdir(dst):
        dst = os.path.join(dst, os.path.basename(src))
    copyfile(src, dst, follow_symlinks=follow_symlinks)
    copymode(src, dst, follow_symlinks=follow_symlinks)
    return dst


def move(src: Any, dst: Any) -> Any:
    if os.path.isdir(dst) and not _are_same(src, dst):
        dst = os.path.join(dst, os.path.basename(os.fspath(src).rstrip("/")))
        if os.path.exists(dst):
            raise Error(f"Destination path '{dst}' already exists")
    try:
        os.rename(src, dst)
    except OSError:
        if os.path.isdir(src) or os.path.islink(src):
            unsupported("moving a folder or a link that can't be renamed")
        copyfile(src, dst)
        status = os.stat(src)
        os.utime(dst, (status.st_atime, status.st_mtime))
        copymode(src, dst)
        os.unlink(src)
    return dst


def rmtree(path: Any, ignore_errors: bool = False, onerror: Any = None) -> None:
    def attempt(action: Any, target: Any) -> Any:
        try:
            return action(target)
        except OSError as failure:
            if onerror is not None and not ignore_errors:
                unsupported(f"`onerror` of `rmtree`, for: {failure}")
            if not ignore_errors:
                raise

    def refuse(link: Any) -> None:
        raise OSError("Cannot call rmtree on a symbolic link")

    if os.path.islink(path):
        return attempt(refuse, path)
    for name in attempt(os.listdir, path) or ():
        below = os.path.join(path, name)
        if os.path.isdir(below) and not os.path.islink(below):
            rmtree(below, ignore_errors, onerror)
        else:
            attempt(os.unlink, below)
    attempt(os.rmdir, path)


def which(cmd: Any, mode: int = os.X_OK, path: Any = None) -> Any:
    candidates = [cmd]
    if not os.path.dirname(cmd):
        folders = os.environ.get("PATH", "/bin:/usr/bin") if path is None else os.fspath(path)
        candidates = [os.path.join(it, cmd) for it in folders.split(":")] if folders else []
    for each in candidates:
        if os.access(each, mode) and not os.path.isdir(each):
            return each
    return None


class _TerminalSize(namedtuple("terminal_size", "columns lines")):
    def __repr__(self) -> str:
        return f"os.terminal_size(columns={self[0]!r}, lines={self[1]!r})"


def _size_from(variable: str, fallback: int) -> int:
    try:
        size = int(os.environ.get(variable, "0"))
    except ValueError:
        size = 0
    if size <= 0 and os.isatty(1):
        unsupported(f"the size of a terminal, unless the variable {variable} has it")
    return size if size > 0 else fallback


def get_terminal_size(fallback: Any = (80, 24)) -> Any:
    return _TerminalSize(_size_from("COLUMNS", fallback[0]), _size_from("LINES", fallback[1]))
