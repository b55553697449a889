"""The ABCs of sequences."""

from __future__ import annotations

from _collections import deque  # pyright: ignore
from abc import _matched_like, _registering, abstractmethod  # pyright: ignore

from _model import is_mentioned

from ._basics import Collection, Reversible

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def _mutable_sequences() -> list[Any]:
    """The built-in mutable sequences that the program can make."""
    classes: list[Any] = [list]
    if is_mentioned("bytearray"):
        classes.append(bytearray)
    if is_mentioned("deque"):
        classes.append(deque)
    return classes


@_matched_like(list)
@_registering(tuple, str, range, bytes, *_mutable_sequences())
class Sequence(Reversible, Collection):
    __module__ = "collections.abc"
    __slots__ = ()

    @abstractmethod
    def __getitem__(self, index: Any) -> Any:
        raise IndexError

    def __iter__(self) -> Any:
        position = 0
        while True:
            try:
                item = self[position]
            except IndexError:
                return
            yield item
            position += 1

    def __contains__(self, value: Any) -> bool:
        return value in iter(self)

    def __reversed__(self) -> Any:
        return (self[position] for position in range(len(self) - 1, -1, -1))

    def index(self, value: Any, start: int = 0, stop: int | None = None) -> int:
        for position in range(len(self))[start:stop]:
            if value in (self[position],):
                return position
        raise ValueError

    def count(self, value: Any) -> int:
        return list(self).count(value)


@_registering(bytes, bytearray)
class ByteString(Sequence):
    __module__ = "collections.abc"
    __slots__ = ()


@_registering(*_mutable_sequences())
class MutableSequence(Sequence):
    __module__ = "collections.abc"
    __slots__ = ()

    @abstractmethod
    def __setitem__(self, index: Any, value: Any) -> None:
        raise IndexError

    @abstractmethod
    def __delitem__(self, index: Any) -> None:
        raise IndexError

    @abstractmethod
    def insert(self, index: int, value: Any) -> None:
        raise IndexError

    def append(self, value: Any) -> None:
        self.insert(len(self), value)

    def extend(self, values: Any) -> None:
        for value in list(values) if values is self else values:
            self.append(value)

    def pop(self, index: int = -1) -> Any:
        item = self[index]
        del self[index]
        return item

    def remove(self, value: Any) -> None:
        del self[self.index(value)]

    def clear(self) -> None:
        while len(self):
            self.pop()

    def reverse(self) -> None:
        low, high = 0, len(self) - 1
        while low < high:
            self[low], self[high] = self[high], self[low]
            low, high = low + 1, high - 1

    def __iadd__(self, values: Any) -> Any:
        self.extend(values)
        return self
