"""Prints nested values over several lines when they don't fit on one."""

from __future__ import annotations

import sys

from _model import attribute_items

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = ["PrettyPrinter", "isreadable", "isrecursive", "pformat", "pp", "pprint", "saferepr"]


class _AnyOrder:
    """A sort key under which values that can't be compared go by the name of their type."""

    def __init__(self, value: Any) -> None:
        self.value = value

    def __lt__(self, other: _AnyOrder) -> bool:
        try:
            return self.value < other.value
        except TypeError:
            return str(type(self.value)) < str(type(other.value))


class _Elided:
    def __repr__(self) -> str:
        return "..."


def _layout_of(value: Any) -> str:
    """The name of the library class whose `repr` the value has, or "" if it has another."""
    for cls in type(value).__mro__:
        if "__repr__" in cls.__dict__:
            if hasattr(cls.__dict__["__repr__"], "_shows_fields"):
                return "dataclass"
            if cls.__name__ in ("_Wrapper", "UserDict"):
                return "wrapper"
            return cls.__name__ if cls.__module__ in ("builtins", "collections", "types") else ""
    return ""


def _recursion(value: Any) -> str:
    return f"<Recursion on {type(value).__name__} with id={id(value)}>"


def _words(line: str) -> list[str]:
    """Each word of `line` with the space after it."""
    words = [""]
    for character in line:
        if not character.isspace() and words[-1][-1:].isspace():
            words.append("")
        words[-1] += character
    return words


class _Place:
    """Where a value is written: its column, the room kept after it, and what encloses it."""

    def __init__(self, column: int, kept: int, enclosing: tuple[int, ...]) -> None:
        self.column = column
        self.kept = kept
        self.enclosing = enclosing

    def moved(self, columns: int, kept: int = 0) -> _Place:
        return _Place(self.column + columns, self.kept + kept, self.enclosing)

    def of_item(self, columns: int, is_last: bool) -> _Place:
        return _Place(self.column + columns, self.kept if is_last else 1, self.enclosing)

    def new_line(self) -> str:
        return "\n" + " " * self.column


class PrettyPrinter:
    def __init__(
        self,
        indent: int = 1,
        width: int = 80,
        depth: int | None = None,
        stream: Any = None,
        *,
        compact: bool = False,
        sort_dicts: bool = True,
        underscore_numbers: bool = False,
    ) -> None:
        if int(indent) < 0:
            raise ValueError("indent must be >= 0")
        if depth is not None and depth <= 0:
            raise ValueError("depth must be > 0")
        if not int(width):
            raise ValueError("width must be != 0")
        self._indent = int(indent)
        self._width = int(width)
        self._depth = depth
        self._stream = sys.stdout if stream is None else stream
        self._compact = compact
        self._sort_dicts = sort_dicts
        self._underscore_numbers = underscore_numbers
        self._is_recursive = False
        self._is_readable = True

    def pprint(self, object: Any) -> None:
        self._stream.write(self.pformat(object) + "\n")

    def pformat(self, object: Any) -> str:
        return self._lay_out(object, _Place(0, 0, ()))

    def isrecursive(self, object: Any) -> bool:
        self._is_recursive = False
        self._one_line(object, ())
        return self._is_recursive

    def isreadable(self, object: Any) -> bool:
        self._is_readable = True
        return not self.isrecursive(object) and self._is_readable

    def _pairs(self, mapping: Any) -> Any:
        if not self._sort_dicts:
            return list(mapping.items())
        return sorted(mapping.items(), key=lambda pair: _AnyOrder(pair[0]))

    def _one_line(self, value: Any, enclosing: tuple[int, ...]) -> str:
        layout = _layout_of(value)
        if layout == "int" and self._underscore_numbers:
            return f"{value:_d}"
        if layout not in ("dict", "list", "tuple") or not value:
            text = repr(value)
            self._is_readable = self._is_readable and text[:1] not in ("", "<")
            return text
        opener, closer = {"dict": "{}", "list": "[]", "tuple": "()"}[layout]
        closer = ",)" if layout == "tuple" and len(value) == 1 else closer
        if self._depth and len(enclosing) >= self._depth:
            return f"{opener}...{closer}"
        if id(value) in enclosing:
            self._is_recursive = True
            return _recursion(value)
        enclosing += (id(value),)
        entries = self._pairs(value) if layout == "dict" else [(item,) for item in value]
        shown = [": ".join([self._one_line(part, enclosing) for part in each]) for each in entries]
        return opener + ", ".join(shown) + closer

    def _lay_out(self, value: Any, place: _Place) -> str:
        if id(value) in place.enclosing:
            return _recursion(value)
        text = self._one_line(value, place.enclosing)
        if len(text) <= self._width - place.column - place.kept:
            return text
        inside = _Place(place.column, place.kept, (*place.enclosing, id(value)))
        return self._break_up(value, _layout_of(value), inside) or text

    def _break_up(self, value: Any, layout: str, place: _Place) -> str | None:
        name = type(value).__name__
        after_name = place.moved(len(name) + 1, 1)
        if layout == "wrapper":
            return self._lay_out(value.data, _Place(place.column, place.kept, place.enclosing[:-1]))
        if layout in ("dataclass", "SimpleNamespace"):
            return self._record(value, layout, place)
        if layout == "mappingproxy":
            return f"{name}({self._lay_out(value.copy(), after_name)})"
        if layout not in _SIZED.split() or not len(value):
            return None
        if layout in ("str", "bytes"):
            return self._pieces(value, place)
        if layout == "dict":
            return self._dict(self._pairs(value), place)
        if layout == "list":
            return f"[{self._items(value, place.moved(0, 1))}]"
        if layout == "tuple":
            closer = ",)" if len(value) == 1 else ")"
            return "(" + self._items(value, place.moved(0, len(closer))) + closer
        if layout in ("set", "frozenset"):
            items = sorted(value, key=_AnyOrder)
            if type(value) is set:
                return "{" + self._items(items, place.moved(0, 1)) + "}"
            return name + "({" + self._items(items, after_name.moved(0, 1)) + "})"
        return f"{name}({self._arguments(value, layout, after_name)})"

    def _arguments(self, value: Any, layout: str, place: _Place) -> str:
        """What stands between the parentheses of a class of `collections`."""
        if layout == "OrderedDict":
            return self._lay_out(list(value.items()), place)
        if layout == "Counter":
            return self._dict(value.most_common(), place)
        if layout == "defaultdict":
            factory = self._one_line(value.default_factory, place.enclosing)
            return f"{factory},{place.new_line()}{self._dict(self._pairs(value), place)}"
        if layout == "ChainMap":
            return self._column([("", each) for each in value.maps], place)
        if value.maxlen is None:
            return f"[{self._items(value, place.moved(0, 1))}]"
        items = self._items(value, _Place(place.column, 2, place.enclosing))
        return f"[{items}],{place.new_line()}maxlen={value.maxlen}"

    def _column(self, entries: Any, place: _Place) -> str:
        """Labelled values, one under the other."""
        return ("," + place.new_line()).join(
            [
                label + self._lay_out(value, place.of_item(len(label), count == len(entries)))
                for count, (label, value) in enumerate(entries, 1)
            ]
        )

    def _record(self, value: Any, layout: str, place: _Place) -> str:
        name = "namespace" if type(value).__name__ == "SimpleNamespace" else type(value).__name__
        if layout == "dataclass":
            fields = value.__dataclass_fields__.values()
            shown = [each.name for each in fields if each.repr and each._field_type == "_FIELD"]
            pairs = [(each, getattr(value, each)) for each in shown]
        else:
            pairs = attribute_items(value)
        entries = [(key + "=", _Elided() if id(v) in place.enclosing else v) for key, v in pairs]
        return f"{name}({self._column(entries, place.moved(len(name) + 1))})"

    def _dict(self, pairs: Any, place: _Place) -> str:
        entries = [(self._one_line(key, place.enclosing) + ": ", value) for key, value in pairs]
        return (
            "{"
            + " " * (self._indent - 1)
            + self._column(entries, place.moved(self._indent, 1))
            + "}"
        )

    def _items(self, items: Any, place: _Place) -> str:
        place = place.moved(self._indent)
        if not self._compact:
            return " " * (self._indent - 1) + self._column([("", item) for item in items], place)
        lines = []
        may_extend = False
        for count, item in enumerate(items, 1):
            own = place.of_item(0, count == len(items))
            room = self._width - place.column - 1 - (place.kept if count == len(items) else 0)
            text = self._one_line(item, place.enclosing)
            if may_extend and len(lines[-1]) + 2 + len(text) <= room:
                lines[-1] += ", " + text
                continue
            may_extend = len(text) <= room
            lines.append(text if may_extend else self._lay_out(item, own))
        return " " * (self._indent - 1) + ("," + place.new_line()).join(lines)

    def _pieces(self, text: Any, place: _Place) -> str | None:
        """A string or bytes as adjacent literals."""
        is_outermost = len(place.enclosing) == 1
        place = place.moved(1, 1) if is_outermost else place
        if isinstance(text, str):
            lines = [_words(line) for line in text.splitlines(True)]
        else:
            lines = [[text[at : at + 4] for at in range(0, len(text), 4)]]
        pieces = []
        for words in lines:
            pieces.append(words[0])
            for count, word in enumerate(words[1:], 2):
                is_last = words is lines[-1] and count == len(words)
                if len(repr(pieces[-1] + word)) > self._width - place.column - place.kept * is_last:
                    pieces.append(word)
                else:
                    pieces[-1] += word
        if len(pieces) == 1 and (isinstance(text, str) or len(text) <= 4):
            return None
        joined = place.new_line().join([repr(piece) for piece in pieces])
        return f"({joined})" if is_outermost else joined


_SIZED = "str bytes dict list tuple set frozenset OrderedDict Counter defaultdict ChainMap deque"


def pformat(
    object: Any, indent: int = 1, width: int = 80, depth: Any = None, **options: Any
) -> str:
    return PrettyPrinter(indent, width, depth, **options).pformat(object)


def pprint(
    object: Any,
    stream: Any = None,
    indent: int = 1,
    width: int = 80,
    depth: Any = None,
    **options: Any,
) -> None:
    PrettyPrinter(indent, width, depth, stream, **options).pprint(object)


def pp(object: Any, *args: Any, sort_dicts: bool = False, **kwargs: Any) -> None:
    pprint(object, *args, sort_dicts=sort_dicts, **kwargs)


def saferepr(object: Any) -> str:
    return PrettyPrinter()._one_line(object, ())


def isreadable(object: Any) -> bool:
    return PrettyPrinter().isreadable(object)


def isrecursive(object: Any) -> bool:
    return PrettyPrinter().isrecursive(object)
