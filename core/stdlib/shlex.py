"""Splits and quotes words as a POSIX shell does."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = ["join", "quote", "split"]


def _escaped(characters: Any) -> str:
    for character in characters:
        return character
    raise ValueError("No escaped character")


def _quoted(characters: Any, closer: str) -> str:
    text = ""
    for character in characters:
        if character == closer:
            return text
        if character == "\\" and closer == '"':
            character = _escaped(characters)
            text += "" if character in '\\"' else "\\"
        text += character
    raise ValueError("No closing quotation")


def split(s: str, comments: bool = False) -> list[str]:
    words = []
    parts = []
    characters = iter(s)
    for character in characters:
        if comments and character == "#":
            while next(characters, "\n") != "\n":
                pass
            character = "\n"
        if character in " \t\r\n":
            words += ["".join(parts)] if parts else []
            parts = []
        elif character in "'\"":
            parts.append(_quoted(characters, character))
        else:
            parts.append(_escaped(characters) if character == "\\" else character)
    return [*words, "".join(parts)] if parts else words


def quote(s: str) -> str:
    if s and s.isascii() and all([c.isalnum() or c in "_@%+=:,./-" for c in s]):
        return s
    return "'" + s.replace("'", "'\"'\"'") + "'"


def join(split_command: Any) -> str:
    return " ".join([quote(word) for word in split_command])
