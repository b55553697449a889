"""The ABCs of sets."""

from __future__ import annotations

from abc import _registering, abstractmethod  # pyright: ignore

from ._basics import Collection, Iterable

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def _is_within(inner: Any, outer: Any) -> bool:
    return len(inner) <= len(outer) and all(item in outer for item in inner)


@_registering(frozenset, set, type({}.keys()), type({}.items()))
class Set(Collection):
    __module__ = "collections.abc"
    __slots__ = ()

    @classmethod
    def _from_iterable(cls: Any, it: Any) -> Any:
        return cls(it)

    def _as_set(self, other: Any) -> Any:
        return other if isinstance(other, Set) else self._from_iterable(other)

    def __le__(self, other: Any) -> Any:
        return _is_within(self, other) if isinstance(other, Set) else NotImplemented

    def __ge__(self, other: Any) -> Any:
        return _is_within(other, self) if isinstance(other, Set) else NotImplemented

    def __lt__(self, other: Any) -> Any:
        return (
            len(self) < len(other) and self <= other if isinstance(other, Set) else NotImplemented
        )

    def __gt__(self, other: Any) -> Any:
        return (
            len(self) > len(other) and self >= other if isinstance(other, Set) else NotImplemented
        )

    def __eq__(self, other: object) -> Any:
        if not isinstance(other, Set):
            return NotImplemented
        return len(self) == len(other) and self.__le__(other)

    def __and__(self, other: Any) -> Any:
        if not isinstance(other, Iterable):
            return NotImplemented
        return self._from_iterable(item for item in other if item in self)

    def __or__(self, other: Any) -> Any:
        if not isinstance(other, Iterable):
            return NotImplemented
        return self._from_iterable(iter([*self, *other]))

    def __sub__(self, other: Any) -> Any:
        if not isinstance(other, Iterable):
            return NotImplemented
        removed = self._as_set(other)
        return self._from_iterable(item for item in self if item not in removed)

    def __rsub__(self, other: Any) -> Any:
        if not isinstance(other, Iterable):
            return NotImplemented
        return self._from_iterable(item for item in self._as_set(other) if item not in self)

    def __xor__(self, other: Any) -> Any:
        if not isinstance(other, Iterable):
            return NotImplemented
        others = self._as_set(other)
        return (self - others) | (others - self)

    __rand__ = __and__
    __ror__ = __or__
    __rxor__ = __xor__

    def isdisjoint(self, other: Any) -> bool:
        return not any(item in self for item in other)

    def _hash(self) -> int:
        return hash(frozenset(self))


@_registering(set)
class MutableSet(Set):
    __module__ = "collections.abc"
    __slots__ = ()

    @abstractmethod
    def add(self, value: Any) -> None:
        raise NotImplementedError

    @abstractmethod
    def discard(self, value: Any) -> None:
        raise NotImplementedError

    def remove(self, value: Any) -> None:
        if value not in self:
            raise KeyError(value)
        self.discard(value)

    def pop(self) -> Any:
        for item in self:
            self.discard(item)
            return item
        raise KeyError

    def clear(self) -> None:
        while len(self):
            self.pop()

    def __ior__(self, other: Any) -> Any:
        for item in other:
            self.add(item)
        return self

    def __isub__(self, other: Any) -> Any:
        for item in list(other):
            self.discard(item)
        return self

    def __iand__(self, other: Any) -> Any:
        return MutableSet.__isub__(self, self - other)

    def __ixor__(self, other: Any) -> Any:
        for item in list(self._as_set(other)):
            (self.discard if item in self else self.add)(item)
        return self
