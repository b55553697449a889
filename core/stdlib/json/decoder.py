"""Reads JSON. A reader takes the text and a position, and gives a value and the next position."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_ESCAPES = {'"': '"', "\\": "\\", "/": "/", "b": "\b", "f": "\f", "n": "\n", "r": "\r", "t": "\t"}
_WORDS = (("null", None), ("true", True), ("false", False))


class JSONDecodeError(ValueError):
    def __init__(self, msg: str, doc: str, pos: int) -> None:
        self.msg = msg
        self.doc = doc
        self.pos = pos
        self.lineno = doc.count("\n", 0, pos) + 1
        self.colno = pos - doc.rfind("\n", 0, pos)
        super().__init__(f"{msg}: line {self.lineno} column {self.colno} (char {pos})")


def _skip(text: str, at: int, characters: str = " \t\n\r") -> int:
    while at < len(text) and text[at] in characters:
        at += 1
    return at


def _read_code_unit(text: str, at: int) -> int:
    """The four digits after the `u` at `at`."""
    if at + 5 >= len(text) or _skip(text, at + 1, "0123456789abcdefABCDEF") < at + 5:
        raise JSONDecodeError("Invalid \\uXXXX escape", text, at)
    return int(text[at + 1 : at + 5], 16)


def _read_escape(text: str, at: int) -> tuple[str, int]:
    if text[at] != "u":
        if text[at] not in _ESCAPES:
            raise JSONDecodeError("Invalid \\escape", text, at - 1)
        return _ESCAPES[text[at]], at + 1
    code = _read_code_unit(text, at)
    if 0xD800 <= code < 0xDC00 and text[at + 5 : at + 7] == "\\u" and at + 11 < len(text):
        low = _read_code_unit(text, at + 6)
        if 0xDC00 <= low < 0xE000:
            return chr(0x10000 + (code - 0xD800) * 0x400 + low - 0xDC00), at + 11
    return chr(code), at + 5


def scanstring(text: str, start: int, strict: bool = True) -> tuple[str, int]:
    parts = []
    plain = at = start
    while at < len(text):
        character = text[at]
        if character == '"':
            parts.append(text[plain:at])
            return "".join(parts), at + 1
        if character == "\\" and at + 1 < len(text):
            parts.append(text[plain:at])
            character, at = _read_escape(text, at + 1)
            parts.append(character)
            plain = at
        elif character < " " and strict:
            raise JSONDecodeError("Invalid control character at", text, at)
        else:
            at += 1
    raise JSONDecodeError("Unterminated string starting at", text, start - 1)


def _skip_digits(text: str, at: int, otherwise: int) -> int:
    end = _skip(text, at, "0123456789")
    return end if end > at else otherwise


class JSONDecoder:
    def __init__(
        self,
        *,
        object_hook: Any = None,
        parse_float: Any = None,
        parse_int: Any = None,
        parse_constant: Any = None,
        strict: bool = True,
        object_pairs_hook: Any = None,
    ) -> None:
        self.object_hook = object_hook
        self.parse_float = parse_float or float
        self.parse_int = parse_int or int
        self.parse_constant = parse_constant or float
        self.strict = strict
        self.object_pairs_hook = object_pairs_hook

    def decode(self, s: str) -> Any:
        value, end = self.raw_decode(s, _skip(s, 0))
        end = _skip(s, end)
        if end < len(s):
            raise JSONDecodeError("Extra data", s, end)
        return value

    def raw_decode(self, s: str, idx: int = 0) -> tuple[Any, int]:
        return self._read_value(s, idx)

    def _read_value(self, text: str, at: int) -> tuple[Any, int]:
        first = text[at : at + 1]
        if first == '"':
            return scanstring(text, at + 1, self.strict)
        if first == "[":
            return self._read_items(text, at, "]", self._read_value)
        if first == "{":
            pairs, end = self._read_items(text, at, "}", self._read_pair)
            if self.object_pairs_hook is not None:
                return self.object_pairs_hook(pairs), end
            return dict(pairs) if self.object_hook is None else self.object_hook(dict(pairs)), end
        digits = at + (first == "-")
        end = digits + 1 if text[digits : digits + 1] == "0" else _skip_digits(text, digits, at)
        if end > at:
            return self._read_number(text, at, end)
        for word, value in _WORDS:
            if text.startswith(word, at):
                return value, at + len(word)
        for word in ("NaN", "Infinity", "-Infinity"):
            if text.startswith(word, at):
                return self.parse_constant(word), at + len(word)
        raise JSONDecodeError("Expecting value", text, at) from None

    def _read_number(self, text: str, start: int, whole_end: int) -> tuple[Any, int]:
        end = whole_end
        if text[end : end + 1] == ".":
            end = _skip_digits(text, end + 1, end)
        if text[end : end + 1] in ("e", "E"):
            end = _skip_digits(text, end + 1 + (text[end + 1 : end + 2] in ("+", "-")), end)
        return (self.parse_int if end == whole_end else self.parse_float)(text[start:end]), end

    def _read_pair(self, text: str, at: int) -> tuple[Any, int]:
        if text[at : at + 1] != '"':
            raise JSONDecodeError("Expecting property name enclosed in double quotes", text, at)
        key, at = scanstring(text, at + 1, self.strict)
        at = _skip(text, at)
        if text[at : at + 1] != ":":
            raise JSONDecodeError("Expecting ':' delimiter", text, at)
        value, at = self._read_value(text, _skip(text, at + 1))
        return (key, value), at

    def _read_items(self, text: str, at: int, closer: str, read: Any) -> tuple[Any, int]:
        items = []
        at = _skip(text, at + 1)
        while text[at : at + 1] != closer:
            if items:
                if text[at : at + 1] != ",":
                    raise JSONDecodeError("Expecting ',' delimiter", text, at)
                at = _skip(text, at + 1)
            item, at = read(text, at)
            items.append(item)
            at = _skip(text, at)
        return items, at + 1
