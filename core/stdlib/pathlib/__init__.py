"""Paths as objects."""

from __future__ import annotations

import posix
from pathlib._pure import PurePath, PurePosixPath, name_matches

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

__all__ = ["Path", "PosixPath", "PurePath", "PurePosixPath"]

_host: Any = posix
_FOLDER, _FILE, _LINK = 0o040000, 0o100000, 0o120000


class Path(PurePath):
    __slots__ = ()

    def __new__(cls, *pieces: Any, **ignored: Any) -> Any:
        return PurePath.__new__(PosixPath if cls is Path else cls, *pieces)

    @classmethod
    def cwd(cls) -> Any:
        return cls(posix.getcwd())

    @classmethod
    def home(cls) -> Any:
        return cls("~").expanduser()

    def expanduser(self) -> Any:
        import os.path

        expanded = os.path.expanduser(self)
        if expanded[:1] == "~":
            raise RuntimeError("Could not determine home directory.")
        return type(self)(expanded)

    def absolute(self) -> Any:
        return self if self._root else posix.getcwd() / self

    def resolve(self, strict: bool = False) -> Any:
        import os.path

        return type(self)(os.path.realpath(self, strict=strict))

    def exists(self) -> bool:
        return _host._file_kind(self, True) != 0

    def is_file(self) -> bool:
        return _host._file_kind(self, True) == _FILE

    def is_dir(self) -> bool:
        return _host._file_kind(self, True) == _FOLDER

    def is_symlink(self) -> bool:
        return _host._file_kind(self, False) == _LINK

    def stat(self, *, follow_symlinks: bool = True) -> Any:
        import os

        return os.stat(self, follow_symlinks=follow_symlinks)

    def lstat(self) -> Any:
        return self.stat(follow_symlinks=False)

    def samefile(self, other_path: Any) -> bool:
        import os.path

        return os.path.samefile(self, other_path)

    def open(
        self,
        mode: str = "r",
        buffering: int = -1,
        encoding: str | None = None,
        errors: str | None = None,
        newline: str | None = None,
    ) -> Any:
        return open(self, mode, buffering, encoding, errors, newline)

    def read_text(self, encoding: str | None = None, errors: str | None = None) -> str:
        with self.open(encoding=encoding, errors=errors) as file:
            return file.read()

    def read_bytes(self) -> bytes:
        with self.open("rb") as file:
            return file.read()

    def write_text(
        self,
        data: str,
        encoding: str | None = None,
        errors: str | None = None,
        newline: str | None = None,
    ) -> int:
        if not isinstance(data, str):
            raise TypeError(f"data must be str, not {type(data).__name__}")
        with self.open("w", encoding=encoding, errors=errors, newline=newline) as file:
            return file.write(data)

    def write_bytes(self, data: Any) -> int:
        # Anything but bytes must fail before the file is emptied.
        checked = b"".join([data])
        with self.open("wb") as file:
            return file.write(checked)

    def touch(self, mode: int = 0o666, exist_ok: bool = True) -> None:
        import os

        if exist_ok and self.exists():
            os.utime(self)
        else:
            posix.close(posix.open(self, posix.O_CREAT | posix.O_WRONLY | posix.O_EXCL, mode))

    def mkdir(self, mode: int = 0o777, parents: bool = False, exist_ok: bool = False) -> None:
        if parents and self._names and not self.parent.exists():
            self.parent.mkdir(parents=True, exist_ok=True)
        if not (exist_ok and self.is_dir()):
            posix.mkdir(self, mode)

    def chmod(self, mode: int) -> None:
        posix.chmod(self, mode)

    def unlink(self, missing_ok: bool = False) -> None:
        try:
            posix.unlink(self)
        except FileNotFoundError:
            if not missing_ok:
                raise

    def rmdir(self) -> None:
        posix.rmdir(self)

    def rename(self, target: Any) -> Any:
        posix.rename(self, target)
        return type(self)(target)

    def replace(self, target: Any) -> Any:
        return self.rename(target)

    def readlink(self) -> Any:
        return type(self)(posix.readlink(self))

    def symlink_to(self, target: Any, target_is_directory: bool = False) -> None:
        posix.symlink(target, self)

    def iterdir(self) -> Iterator[Any]:
        for name in posix.listdir(self):
            yield self._of(self._root, (*self._names, name))

    def glob(self, pattern: str) -> Iterator[Any]:
        if not pattern:
            raise ValueError(f"Unacceptable pattern: {pattern!r}")
        return self._search((), pattern)

    def rglob(self, pattern: str) -> Iterator[Any]:
        return self._search(("**",), pattern)

    def _search(self, first: tuple[str, ...], pattern: str) -> Iterator[Any]:
        if pattern[:1] == "/":
            raise NotImplementedError("Non-relative patterns are unsupported")
        steps = first + PurePath(pattern)._names
        for step in steps:
            if "**" in step and step != "**":
                raise ValueError("Invalid pattern: '**' can only be an entire path component")
        seen = {}
        for found in self._matches(steps):
            if found not in seen and (pattern[-1:] != "/" or found.is_dir()):
                seen[found] = True
                yield found

    def _matches(self, steps: tuple[str, ...]) -> Iterator[Any]:
        if not steps:
            yield self
        elif not self.is_dir():
            return
        elif steps[0] == "**":
            yield from self._matches(steps[1:])
            for child in self._children():
                if child.is_dir() and not child.is_symlink():
                    yield from child._matches(steps)
        elif "*" in steps[0] or "?" in steps[0] or "[" in steps[0]:
            for child in self._children():
                if name_matches(child.name, steps[0]):
                    yield from child._matches(steps[1:])
        elif (self / steps[0]).exists():
            yield from (self / steps[0])._matches(steps[1:])

    def _children(self) -> list[Any]:
        try:
            return list(self.iterdir())
        except PermissionError:
            return []


class PosixPath(Path, PurePosixPath):
    __slots__ = ()
