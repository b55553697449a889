"""`literal_eval`. With no parser of Python, it can name only the commonest mistakes."""

from __future__ import annotations

from keyword import iskeyword

from _model import unsupported

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = ["literal_eval"]

_CONSTANTS = {"None": None, "True": True, "False": False}
_ESCAPES = {
    "\n": "", "\\": "\\", "'": "'", '"': '"', "a": "\a", "b": "\b", "f": "\f", "n": "\n",
    "r": "\r", "t": "\t", "v": "\v",
}  # fmt: skip
_HEX_WIDTHS = {"x": 2, "u": 4, "U": 8}
_PREFIXES = ("", "r", "u", "b", "br", "rb")
_MOST_BRACKETS = 200


def _syntax_error(message: str, line: int, column: int, text: str) -> SyntaxError:
    return SyntaxError(message, ("<unknown>", line, column, text, line, column))


class _Reader:
    def __init__(self, text: str) -> None:
        self.text = text
        self.at = 0
        self.depth = 0
        # An unhashable key is an error only if all of the text is well formed.
        self.failure: Any = None

    def give_up(self) -> Any:
        unsupported(f"`ast.literal_eval` of {self.text[:60]!r}")

    def peek(self) -> str:
        """The next character that is no space and in no comment."""
        while True:
            char = self.text[self.at : self.at + 1]
            if char == "#":
                self.at += len(self.text[self.at :].partition("\n")[0])
            elif char in (" ", "\t") or (char == "\n" and self.depth):
                self.at += 1
            else:
                return char

    def takes(self, char: str) -> bool:
        is_next = self.peek() == char
        self.at += is_next
        return is_next

    def word(self) -> str:
        """The letters, digits and underscores that come next. They are not taken."""
        end = self.at
        while end < len(self.text) and (self.text[end].isalnum() or self.text[end] == "_"):
            end += 1
        return self.text[self.at : end]

    def whole(self) -> Any:
        while self.text.startswith("\n", self.at):
            self.at += 1
        if self.text.startswith((" ", "\t"), self.at):
            self.give_up()
        value = self.value()
        if self.takes(","):
            value = (value, *self.items(("", "\n")))
        while self.takes("\n"):
            pass
        # CPython takes spaces on a last line of their own for an indent.
        is_indented = self.text.endswith((" ", "\t")) and self.text.rstrip(" \t").endswith("\n")
        return self.give_up() if self.peek() or is_indented else value

    def items(self, closers: Any) -> list[Any]:
        found = []
        while self.peek() not in closers:
            found.append(self.value())
            if not self.takes(","):
                break
        return found

    def value(self) -> Any:
        char = self.peek()
        if char == "":
            self.give_up()
        if char in "([{":
            return self.display(char)
        if char in "+-.0123456789" and not self.text.startswith("...", self.at):
            return self.sum()
        if self.is_at_string():
            return self.strings()
        for spelling in ("...", "set()"):
            if self.text.startswith(spelling, self.at):
                self.at += len(spelling)
                return ... if spelling == "..." else set()
        word = self.word()
        self.at += len(word)
        return _CONSTANTS[word] if word in _CONSTANTS else self.give_up()

    def as_key(self, value: Any) -> Any:
        try:
            hash(value)
        except TypeError as error:
            self.failure = self.failure or error
            return None
        return value

    def display(self, opener: str) -> Any:
        self.at += 1
        self.depth += 1
        if self.depth >= _MOST_BRACKETS:
            self.give_up()
        closer = ")]}"["([{".index(opener)]
        if opener == "[":
            made = self.items((closer,))
        elif self.peek() == closer:
            made = () if opener == "(" else {}
        else:
            made = self.value()
            if opener == "{" and self.peek() == ":":
                made = self.pairs(made)
            elif self.takes(","):
                made = (made, *self.items((closer,)))
                made = made if opener == "(" else {self.as_key(it) for it in made}
            elif opener == "{":
                made = {self.as_key(made)}
        if not self.takes(closer):
            self.give_up()
        self.depth -= 1
        return made

    def pairs(self, key: Any) -> Any:
        made = {}
        while self.takes(":"):
            made[self.as_key(key)] = self.value()
            if not self.takes(",") or self.peek() == "}":
                return made
            key = self.value()
        self.give_up()

    def sum(self) -> Any:
        """A number with its sign, or a real one and an imaginary one."""
        is_negative = self.takes("-")
        if not is_negative:
            self.takes("+")
        left = -self.number() if is_negative else self.number()
        sign = self.peek()
        if sign not in ("+", "-") or isinstance(left, complex):
            return left
        self.at += 1
        right = self.number()
        if not isinstance(right, complex):
            self.give_up()
        return left + right if sign == "+" else left - right

    def number(self) -> Any:
        self.peek()
        start = self.at
        self.at += len(self.word())
        is_based = self.text[start : start + 2].lower() in ("0x", "0o", "0b")
        if not is_based and self.text.startswith(".", self.at):
            self.at += 1
            self.at += len(self.word())
        if not is_based and self.text[self.at - 1 : self.at + 1].lower() in ("e+", "e-"):
            self.at += 1
            self.at += len(self.word())
        digits = self.text[start : self.at].lower()
        if not digits.isascii() or not digits.lstrip(".")[:1].isdigit():
            self.give_up()
        try:
            if digits.endswith("j"):
                return complex(0, float(digits[:-1]))
            is_float = not is_based and ("." in digits or "e" in digits)
            return float(digits) if is_float else int(digits, 0)
        except ValueError:
            self.give_up()

    def is_at_string(self) -> bool:
        self.peek()
        prefix = self.word()
        return prefix.lower() in _PREFIXES and self.text.startswith(
            ("'", '"'), self.at + len(prefix)
        )

    def strings(self) -> Any:
        joined = self.string()
        while self.is_at_string():
            part = self.string()
            joined += part if type(part) is type(joined) else self.give_up()
        return joined

    def string(self) -> Any:
        text, start, prefix = self.text, self.at, self.word().lower()
        self.at += len(prefix)
        quote = text[self.at]
        if text.startswith(quote * 3, self.at):
            quote *= 3
        self.at += len(quote)
        pieces = []
        while not text.startswith(quote, self.at):
            if self.at >= len(text) or (text[self.at] == "\n" and len(quote) == 1):
                if "\n" in text or len(quote) > 1:
                    self.give_up()
                message = "unterminated string literal (detected at line 1)"
                raise _syntax_error(message, 1, start + 1, text)
            piece = text[self.at]
            self.at += 1
            if piece == "\\" and self.at < len(text):
                piece = self.escape(prefix)
            pieces.append(piece)
        self.at += len(quote)
        if "b" not in prefix:
            return "".join(pieces)
        if not text[start : self.at].isascii():
            self.give_up()
        return bytes([ord(char) & 0xFF for char in "".join(pieces)])

    def escape(self, prefix: str) -> str:
        start, char = self.at, self.text[self.at]
        self.at += 1
        if "r" in prefix or ("b" in prefix and char in "uUN"):
            return "\\" + char
        if char in "01234567":
            digits = self.text[start : start + 3]
            self.at = start + len(digits) - len(digits.lstrip("01234567"))
            return chr(int(self.text[start : self.at], 8))
        if char in _HEX_WIDTHS:
            self.at += _HEX_WIDTHS[char]
            digits = self.text[start + 1 : self.at].lower()
            if self.at > len(self.text) or digits.strip("0123456789abcdef"):
                self.give_up()
            return chr(int(digits, 16)) if int(digits, 16) <= 0x10FFFF else self.give_up()
        return self.give_up() if char == "N" else _ESCAPES.get(char, "\\" + char)


def literal_eval(node_or_string: Any) -> Any:
    if not isinstance(node_or_string, str):
        raise ValueError(f"malformed node or string: {node_or_string!r}")
    text = node_or_string.lstrip(" \t").replace("\r\n", "\n").replace("\r", "\n")
    reader = _Reader(text)
    if not text:
        raise _syntax_error("invalid syntax", 0, 0, "")
    if "\0" in text:
        raise SyntaxError("source code string cannot contain null bytes")
    if text.isidentifier() and not iskeyword(text):
        name = f"<ast.Name object at {id(reader):#x}>"
        raise ValueError(f"malformed node or string on line 1: {name}")
    value = reader.whole()
    if reader.failure is not None:
        raise reader.failure
    return value
