"""Paths as values, which never look at a file."""

from __future__ import annotations

import posix

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def _parse(pieces: tuple[Any, ...]) -> tuple[str, tuple[str, ...]]:
    root = ""
    names: list[str] = []
    for piece in pieces:
        text = posix.fspath(piece)
        if not isinstance(text, str):
            raise TypeError(
                "argument should be a str object or an os.PathLike object returning str, "
                f"not {type(text)!r}"
            )
        if text[:1] == "/":
            root, names = "//" if text[:2] == "//" and text[:3] != "///" else "/", []
        names += [str(name) for name in text.split("/") if name and name != "."]
    return root, tuple(names)


def name_matches(name: str, pattern: str) -> bool:
    """Whether the name fits a pattern with `*`, `?` and `[...]`."""
    # The lengths of the name's beginnings that the pattern so far can stand for.
    lengths = [0]
    while pattern and lengths:
        end = pattern.find("]", 3 if pattern[1:2] == "!" else 2) if pattern[0] == "[" else -1
        token, pattern = pattern[: end + 1 or 1], pattern[end + 1 or 1 :]
        if token == "*":
            lengths = list(range(lengths[0], len(name) + 1))
        else:
            lengths = [at + 1 for at in lengths if at < len(name) and _admits(token, name[at])]
    return len(name) in lengths


def _admits(token: str, character: str) -> bool:
    if len(token) == 1:
        return token in ("?", character)
    is_negated = token[1] == "!"
    members = token[2 if is_negated else 1 : -1]
    while members:
        length = 3 if len(members) > 2 and members[1] == "-" else 1
        if members[0] <= character <= members[length - 1]:
            return not is_negated
        members = members[length:]
    return is_negated


class PurePath:
    __slots__ = ("_names", "_root")
    __module__ = "pathlib"
    _root: str
    _names: tuple[str, ...]

    def __new__(cls, *pieces: Any, **ignored: Any) -> Any:
        return (PurePosixPath if cls is PurePath else cls)._of(*_parse(pieces))

    @classmethod
    def _of(cls, root: str, names: tuple[str, ...]) -> Any:
        self = object.__new__(cls)
        self._root = root
        self._names = names
        return self

    def __reduce__(self) -> Any:
        return type(self), self.parts

    def __str__(self) -> str:
        return self._root + "/".join(self._names) or "."

    def __fspath__(self) -> str:
        return str(self)

    def __repr__(self) -> str:
        return f"{type(self).__name__}({str(self)!r})"

    def __hash__(self) -> int:
        return hash(self.parts)

    def __eq__(self, other: object) -> Any:
        return self.parts == other.parts if isinstance(other, PurePath) else NotImplemented

    def __lt__(self, other: object) -> Any:
        return self.parts < other.parts if isinstance(other, PurePath) else NotImplemented

    def __le__(self, other: object) -> Any:
        return self.parts <= other.parts if isinstance(other, PurePath) else NotImplemented

    def __gt__(self, other: object) -> Any:
        return self.parts > other.parts if isinstance(other, PurePath) else NotImplemented

    def __ge__(self, other: object) -> Any:
        return self.parts >= other.parts if isinstance(other, PurePath) else NotImplemented

    def __truediv__(self, other: Any) -> Any:
        try:
            return self._of(*_parse((self, other)))
        except TypeError:
            return NotImplemented

    def __rtruediv__(self, other: Any) -> Any:
        try:
            return self._of(*_parse((other, self)))
        except TypeError:
            return NotImplemented

    def joinpath(self, *pieces: Any) -> Any:
        return self._of(*_parse((self, *pieces)))

    def as_posix(self) -> str:
        return str(self)

    @property
    def parts(self) -> tuple[str, ...]:
        return (self._root, *self._names) if self._root else self._names

    @property
    def drive(self) -> str:
        return ""

    @property
    def root(self) -> str:
        return self._root

    @property
    def anchor(self) -> str:
        return self._root

    @property
    def name(self) -> str:
        return self._names[-1] if self._names else ""

    @property
    def suffix(self) -> str:
        dot = self.name.rfind(".")
        return self.name[dot:] if 0 < dot < len(self.name) - 1 else ""

    @property
    def suffixes(self) -> list[str]:
        if self.name[-1:] == ".":
            return []
        return ["." + each for each in self.name.lstrip(".").split(".")[1:]]

    @property
    def stem(self) -> str:
        return self.name[: len(self.name) - len(self.suffix)]

    @property
    def parent(self) -> Any:
        return self._of(self._root, self._names[:-1])

    @property
    def parents(self) -> _Parents:
        return _Parents(self)

    def with_name(self, name: str) -> Any:
        if not self._names:
            raise ValueError(f"{self!r} has an empty name")
        root, names = _parse((name,))
        if root or len(names) != 1 or name[-1] == "/":
            raise ValueError(f"Invalid name {name!r}")
        return self._of(self._root, self._names[:-1] + names)

    def with_stem(self, stem: str) -> Any:
        return self.with_name(stem + self.suffix)

    def with_suffix(self, suffix: str) -> Any:
        if "/" in suffix or suffix == "." or suffix[:1] not in ("", "."):
            raise ValueError(f"Invalid suffix {suffix!r}")
        return self.with_name(self.stem + suffix)

    def is_absolute(self) -> bool:
        return self._root != ""

    def is_relative_to(self, *other: Any) -> bool:
        if not other:
            raise TypeError("need at least one argument")
        root, names = _parse(other)
        return root == self._root and names == self._names[: len(names)]

    def relative_to(self, *other: Any) -> Any:
        root, names = _parse(other)
        if not self.is_relative_to(*other):
            raise ValueError(
                f"{str(self)!r} is not in the subpath of {root + '/'.join(names)!r} OR one path is "
                "relative and the other is absolute."
            )
        return self._of("", self._names[len(names) :])

    def match(self, path_pattern: str) -> bool:
        root, patterns = _parse((path_pattern,))
        if not root and not patterns:
            raise ValueError("empty pattern")
        if root and (root != self._root or len(patterns) != len(self._names)):
            return False
        pairs = zip(self.parts[::-1], patterns[::-1])
        return len(patterns) <= len(self.parts) and all(name_matches(*pair) for pair in pairs)


class PurePosixPath(PurePath):
    __slots__ = ()
    __module__ = "pathlib"


class _Parents:
    def __init__(self, path: PurePath) -> None:
        self._path = path

    def __len__(self) -> int:
        return len(self._path._names)

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            return tuple([self[each] for each in range(len(self))[index]])
        if not -len(self) <= index < len(self):
            raise IndexError(index)
        return self._path._of(self._path._root, self._path._names[: -1 - index % len(self)])

    def __repr__(self) -> str:
        return f"<{type(self._path).__name__}.parents>"
