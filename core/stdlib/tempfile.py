"""Files and folders with fresh names."""

from __future__ import annotations

import _random
import os
import os.path
from shutil import rmtree

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = ["NamedTemporaryFile", "TemporaryDirectory", "gettempdir", "mkdtemp", "mkstemp"]

_LETTERS = "abcdefghijklmnopqrstuvwxyz0123456789_"
_names = _random.Random()


def gettempdir() -> str:
    chosen = [os.environ.get(name) for name in ("TMPDIR", "TEMP", "TMP")]
    for folder in [*chosen, "/tmp", "/var/tmp", "/usr/tmp"]:
        if folder and os.path.isdir(folder) and os.access(folder, os.W_OK):
            return os.path.abspath(folder)
    return os.getcwd()


def _create(make: Any, suffix: Any, prefix: Any, folder: Any) -> tuple[Any, str]:
    folder = gettempdir() if folder is None else folder
    while True:
        middle = "".join([_LETTERS[int(_names.random() * len(_LETTERS))] for _ in range(8)])
        path = os.path.join(folder, ("tmp" if prefix is None else prefix) + middle + (suffix or ""))
        try:
            return make(path), path
        except FileExistsError:
            pass


def mkstemp(suffix=None, prefix=None, dir=None, text=False) -> tuple[int, str]:
    flags = os.O_RDWR | os.O_CREAT | os.O_EXCL
    descriptor, path = _create(lambda path: os.open(path, flags, 0o600), suffix, prefix, dir)
    return descriptor, os.path.abspath(path)


def mkdtemp(suffix: Any = None, prefix: Any = None, dir: Any = None) -> str:
    return _create(lambda path: os.mkdir(path, 0o700), suffix, prefix, dir)[1]


class NamedTemporaryFile:
    def __init__(
        self,
        mode="w+b",
        buffering=-1,
        encoding=None,
        newline=None,
        suffix=None,
        prefix=None,
        dir=None,
        delete=True,
        *,
        errors=None,
    ) -> None:
        descriptor, self.name = mkstemp(suffix, prefix, dir)
        self.file = os.fdopen(descriptor, mode, buffering, encoding, errors, newline)
        self.delete = delete

    def __getattr__(self, name: str) -> Any:
        return getattr(self.file, name)

    def __iter__(self) -> Any:
        return iter(self.file)

    def close(self) -> None:
        if not self.file.closed:
            self.file.close()
            if self.delete:
                os.unlink(self.name)

    def __enter__(self) -> Any:
        return self

    def __exit__(self, *details: object) -> None:
        self.close()


class TemporaryDirectory:
    def __init__(self, suffix: Any = None, prefix: Any = None, dir: Any = None) -> None:
        self.name = mkdtemp(suffix, prefix, dir)

    def cleanup(self) -> None:
        if os.path.exists(self.name):
            rmtree(self.name)

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.name!r}>"

    def __enter__(self) -> str:
        return self.name

    def __exit__(self, *details: object) -> None:
        self.cleanup()
