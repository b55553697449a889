"""Writes JSON."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_ESCAPES = {
    '"': '\\"',
    "\\": "\\\\",
    "\b": "\\b",
    "\f": "\\f",
    "\n": "\\n",
    "\r": "\\r",
    "\t": "\\t",
}
_NOT_FINITE = {"nan": "NaN", "inf": "Infinity", "-inf": "-Infinity"}


def _escape(character: str) -> str:
    code = ord(character)
    if code > 0xFFFF:
        high, low = divmod(code - 0x10000, 0x400)
        return f"\\u{0xD800 + high:04x}\\u{0xDC00 + low:04x}"
    return _ESCAPES.get(character) or f"\\u{code:04x}"


def _quote(text: str, highest: str) -> str:
    parts = [c if " " <= c <= highest and c != '"' and c != "\\" else _escape(c) for c in text]
    return '"' + "".join(parts) + '"'


class JSONEncoder:
    item_separator = ", "
    key_separator = ": "

    def __init__(
        self,
        *,
        skipkeys: bool = False,
        ensure_ascii: bool = True,
        check_circular: bool = True,
        allow_nan: bool = True,
        sort_keys: bool = False,
        indent: Any = None,
        separators: Any = None,
        default: Any = None,
    ) -> None:
        self.skipkeys = skipkeys
        self.ensure_ascii = ensure_ascii
        self.check_circular = check_circular
        self.allow_nan = allow_nan
        self.sort_keys = sort_keys
        self.indent = indent
        if separators is not None:
            self.item_separator, self.key_separator = separators
        elif indent is not None:
            self.item_separator = ","
        if default is not None:
            self.default = default

    def default(self, o: Any) -> Any:
        raise TypeError(f"Object of type {type(o).__name__} is not JSON serializable")

    def encode(self, o: Any) -> str:
        return "".join(self.iterencode(o))

    def iterencode(self, o: Any, _one_shot: bool = False) -> Any:
        chunks = []
        self._write(o, chunks, "" if self.indent is None else "\n", set())
        return iter(chunks)

    def _scalar(self, value: Any) -> str | None:
        """The text of None, a truth value or a number."""
        if value is None:
            return "null"
        if isinstance(value, int):
            return "true" if value is True else "false" if value is False else int.__repr__(value)
        if not isinstance(value, float):
            return None
        text = float.__repr__(value)
        if text in _NOT_FINITE and not self.allow_nan:
            detail = "" if self.indent is None else ": " + text
            raise ValueError("Out of range float values are not JSON compliant" + detail)
        return _NOT_FINITE.get(text, text)

    def _string(self, text: str) -> str:
        return _quote(text, "~" if self.ensure_ascii else "\U0010ffff")

    def _labelled(self, mapping: Any) -> list[tuple[str, Any]]:
        entries = []
        for key, value in sorted(mapping.items()) if self.sort_keys else mapping.items():
            name = key if isinstance(key, str) else self._scalar(key)
            if name is not None:
                entries.append((self._string(name) + self.key_separator, value))
            elif not self.skipkeys:
                raise TypeError(
                    f"keys must be str, int, float, bool or None, not {type(key).__name__}"
                )
        return entries

    def _write(self, value: Any, chunks: list[str], margin: str, enclosing: set[int]) -> None:
        text = self._string(value) if isinstance(value, str) else self._scalar(value)
        if text is not None:
            chunks.append(text)
            return
        if self.check_circular and id(value) in enclosing:
            raise ValueError("Circular reference detected")
        enclosing.add(id(value))
        if isinstance(value, (list, tuple, dict)):
            is_object = isinstance(value, dict)
            entries = self._labelled(value) if is_object else [("", item) for item in value]
            inner = margin and margin + (
                self.indent if isinstance(self.indent, str) else " " * self.indent
            )
            chunks.append(("{" if is_object else "[") + (inner if value else ""))
            separator = ""
            for label, item in entries:
                chunks.append(separator + label)
                self._write(item, chunks, inner, enclosing)
                separator = self.item_separator + inner
            chunks.append((margin if value else "") + ("}" if is_object else "]"))
        else:
            self._write(self.default(value), chunks, margin, enclosing)
        enclosing.discard(id(value))
