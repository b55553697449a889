"""What `os.scandir` gives."""

from __future__ import annotations

import os

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class DirEntry:
    def __init__(self, folder: Any, name: Any) -> None:
        self.name = name
        self.path = os.path.join(folder, name)

    def __fspath__(self) -> Any:
        return self.path

    def __repr__(self) -> str:
        return f"<DirEntry {self.name!r}>"

    def is_dir(self, *, follow_symlinks: bool = True) -> bool:
        return os.path.isdir(self.path) and (follow_symlinks or not self.is_symlink())

    def is_file(self, *, follow_symlinks: bool = True) -> bool:
        return os.path.isfile(self.path) and (follow_symlinks or not self.is_symlink())

    def is_symlink(self) -> bool:
        return os.path.islink(self.path)

    def stat(self, *, follow_symlinks: bool = True) -> Any:
        return os.stat(self.path, follow_symlinks=follow_symlinks)


class Entries:
    def __init__(self, folder: Any) -> None:
        self._left = iter([DirEntry(folder, name) for name in os.listdir(folder)])

    def __iter__(self) -> Entries:
        return self

    def __next__(self) -> DirEntry:
        return next(self._left)

    def close(self) -> None:
        self._left = iter(())

    def __enter__(self) -> Any:
        return self

    def __exit__(self, *details: Any) -> None:
        self.close()
