"""Evaluates an annotation that is text. It has names, attributes, subscripts, lists and `|`."""

from __future__ import annotations

from _model import unsupported
from _reflection import global_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_CONSTANTS = {"None": None, "True": True, "False": False, "...": ...}


def _tokens(text: str) -> list[str]:
    tokens = []
    at = 0
    while at < len(text):
        end = at + (3 if text.startswith("...", at) else 1)
        if text[at] in "'\"":
            end = text.find(text[at], end) + 1 or len(text)
        elif text[at].isalnum() or text[at] in "_-":
            while text[end : end + 1].isalnum() or text[end : end + 1] == "_":
                end += 1
        tokens += [] if text[at].isspace() else [text[at:end]]
        at = end
    return tokens


class _Reader:
    def __init__(self, text: str, owner: Any, local: Any) -> None:
        self.text = text
        self.pending = ["", *_tokens(text)[::-1]]
        self.owner = owner
        self.local = local

    def takes(self, token: str) -> bool:
        is_next = self.pending[-1] == token
        if is_next:
            self.pending.pop()
        return is_next

    def expect(self, token: str) -> None:
        if not self.takes(token):
            unsupported(f"the annotation {self.text!r}, which would need eval")

    def union(self) -> Any:
        value = self.operand()
        while self.takes("|"):
            value = value | self.operand()
        return value

    def items(self, closer: str) -> list[Any]:
        items = []
        while not self.takes(closer):
            items.append(self.union())
            if not self.takes(","):
                self.expect(closer)
                break
        return items

    def operand(self) -> Any:
        value = self.atom()
        while True:
            if self.takes("."):
                value = getattr(value, self.pending.pop())
            elif self.takes("["):
                items = self.items("]")
                value = value[items[0] if len(items) == 1 else tuple(items)]
            else:
                return value

    def atom(self) -> Any:
        if self.takes("["):
            return self.items("]")
        if self.takes("("):
            items = self.items(")")
            return items[0] if len(items) == 1 else tuple(items)
        token = self.pending[-1]
        is_text = token[:1] in ("'", '"') and "\\" not in token
        is_number = token.lstrip("-").isdecimal()
        is_known = is_text or is_number or token in _CONSTANTS or token.isidentifier()
        self.expect(token if is_known else "]")
        if is_text or is_number:
            return token[1:-1] if is_text else int(token)
        if token in _CONSTANTS:
            return _CONSTANTS[token]
        return self.local[token] if token in self.local else global_of(self.owner, token)


def evaluate(hint: Any, owner: Any, local: Any = ()) -> Any:
    """`hint` with the names of `local`, and then those of the module or the function `owner`."""
    while isinstance(hint, str):
        reader = _Reader(hint, owner, local)
        hint = reader.union()
        reader.expect("")
    return type(None) if hint is None else hint
