"""Finds the paths that match a shell's wildcards."""

from __future__ import annotations

import os
import os.path
from fnmatch import fnmatchcase

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = ["escape", "glob", "iglob"]


def _has_wildcard(text: str) -> bool:
    return "*" in text or "?" in text or "[" in text


def _entries(folder: str, pattern: str) -> list[str]:
    try:
        names = os.listdir(folder or ".")
    except OSError:
        return []
    visible = [name for name in names if pattern.startswith(".") or not name.startswith(".")]
    return [os.path.join(folder, name) for name in visible if fnmatchcase(name, pattern)]


def _below(folder: str) -> list[str]:
    return [path for entry in _entries(folder, "*") for path in (entry, *_below(entry))]


def _expand(pattern: str, recursive: bool) -> list[str]:
    if not _has_wildcard(pattern):
        return [pattern] if os.path.lexists(pattern) else []
    head, name = os.path.split(pattern)
    found = []
    for folder in _expand(head, recursive) if _has_wildcard(head) else [head]:
        if not os.path.isdir(folder or "."):
            continue
        if recursive and name == "**":
            found += [os.path.join(folder, ""), *_below(folder)]
        elif _has_wildcard(name):
            found += _entries(folder, name)
        elif os.path.lexists(os.path.join(folder, name)):
            found.append(os.path.join(folder, name))
    return found


def glob(pathname: str, *, recursive: bool = False) -> list[str]:
    return [path for path in _expand(pathname, recursive) if path]


def iglob(pathname: str, *, recursive: bool = False) -> Any:
    yield from glob(pathname, recursive=recursive)


def escape(pathname: str) -> str:
    return "".join([f"[{c}]" if c in "*?[" else c for c in pathname])
