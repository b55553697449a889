"""Matches names against a shell's wildcards."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = ["filter", "fnmatch", "fnmatchcase"]


def _is_in_set(character: str, members: str) -> bool:
    at = 0
    while at < len(members):
        is_range = members[at + 1 : at + 2] == "-" and at + 2 < len(members)
        if members[at] <= character <= members[at + 2 * is_range]:
            return True
        at += 3 if is_range else 1
    return False


def _step(pattern: str, at: int, character: str) -> int:
    """Where the pattern goes on if its part at `at` matches `character`, or else 0."""
    if pattern[at] == "[":
        is_negated = pattern[at + 1 : at + 2] == "!"
        start = at + 1 + is_negated
        end = pattern.find("]", start + 1)
        if end >= 0:
            return end + 1 if _is_in_set(character, pattern[start:end]) != is_negated else 0
    return at + 1 if pattern[at] in ("?", character) else 0


def fnmatchcase(name: Any, pat: Any) -> bool:
    if isinstance(name, str) != isinstance(pat, str):
        given, other = (
            ("string", "bytes-like") if isinstance(pat, str) else ("bytes", "string-like")
        )
        raise TypeError(f"cannot use a {given} pattern on a {other} object")
    if not isinstance(pat, str):
        name, pat = name.decode("latin-1"), pat.decode("latin-1")
    at = taken = 0
    # The places just after the last `*` and after what it has taken so far.
    retry = None
    while taken < len(name):
        if pat[at : at + 1] == "*":
            at += 1
            retry = (at, taken)
            continue
        at = at < len(pat) and _step(pat, at, name[taken])
        taken += 1
        if not at:
            if retry is None:
                return False
            at, taken = retry = (retry[0], retry[1] + 1)
    return not pat[at:].strip("*")


def fnmatch(name: Any, pat: Any) -> bool:
    from os import fspath

    return fnmatchcase(fspath(name), fspath(pat))


def filter(names: Any, pat: str) -> list[str]:
    return [name for name in names if fnmatch(name, pat)]
