"""`Counter`, a dict from each element to its count."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def _is_mapping(source: Any) -> bool:
    return hasattr(source, "keys") and hasattr(source, "items")


def _combine(left: Any, right: Any, combine: Any) -> Any:
    """The positive counts that `combine` gives for the elements of two counters."""
    if not isinstance(right, Counter):
        return NotImplemented
    result = Counter()
    for element in [*left, *right]:
        count = combine(left[element], right[element])
        if count > 0:
            result[element] = count
    return result


def _combine_in_place(left: Any, right: Any, elements: Any, combine: Any) -> Any:
    for element in list(elements):
        left[element] = combine(left[element], right[element])
    for element in [element for element in left if not left[element] > 0]:
        del left[element]
    return left


def _holds_for_all(left: Any, right: Any, holds: Any) -> Any:
    if not isinstance(right, Counter):
        return NotImplemented
    return all([holds(left[element], right[element]) for element in [*left, *right]])


class Counter(dict):
    __module__ = "collections"

    def __init__(self, iterable: Any = None, /, **kwds: Any) -> None:
        self.update(iterable, **kwds)

    def __missing__(self, key: Any) -> int:
        return 0

    def update(self, iterable: Any = None, /, **kwds: Any) -> None:
        if _is_mapping(iterable):
            for element, count in iterable.items():
                self[element] = count + self[element] if element in self else count
        elif iterable is not None:
            for element in iterable:
                self[element] = self.get(element, 0) + 1
        if kwds:
            self.update(kwds)

    def subtract(self, iterable: Any = None, /, **kwds: Any) -> None:
        if _is_mapping(iterable):
            for element, count in iterable.items():
                self[element] = self.get(element, 0) - count
        elif iterable is not None:
            for element in iterable:
                self[element] = self.get(element, 0) - 1
        if kwds:
            self.subtract(kwds)

    def total(self) -> Any:
        return sum(self.values())

    def most_common(self, n: int | None = None) -> list[Any]:
        ranked = sorted(self.items(), key=lambda pair: pair[1], reverse=True)
        return ranked if n is None else ranked[: max(n, 0)]

    def elements(self) -> Any:
        return (element for element, count in self.items() for _ in range(count))

    def copy(self) -> Any:
        return type(self)(self)

    @classmethod
    def fromkeys(cls, iterable: Any, v: Any = None) -> Any:
        raise NotImplementedError(
            "Counter.fromkeys() is undefined.  Use Counter(iterable) instead."
        )

    def __delitem__(self, element: Any) -> None:
        dict.pop(self, element, None)

    def __repr__(self) -> str:
        try:
            shown = dict(self.most_common())
        except TypeError:
            shown = dict(self)
        return f"{type(self).__name__}({shown or ''})"

    def __eq__(self, other: object) -> Any:
        return _holds_for_all(self, other, lambda a, b: a == b)

    def __ne__(self, other: object) -> Any:
        return not self == other if isinstance(other, Counter) else NotImplemented

    def __le__(self, other: Any) -> Any:
        return _holds_for_all(self, other, lambda a, b: a <= b)

    def __ge__(self, other: Any) -> Any:
        return _holds_for_all(self, other, lambda a, b: a >= b)

    def __lt__(self, other: Any) -> Any:
        return self <= other and self != other if isinstance(other, Counter) else NotImplemented

    def __gt__(self, other: Any) -> Any:
        return self >= other and self != other if isinstance(other, Counter) else NotImplemented

    def __add__(self, other: Any) -> Any:
        return _combine(self, other, lambda a, b: a + b)

    def __sub__(self, other: Any) -> Any:
        return _combine(self, other, lambda a, b: a - b)

    def __or__(self, other: Any) -> Any:
        return _combine(self, other, max)

    def __and__(self, other: Any) -> Any:
        return _combine(self, other, min)

    def __pos__(self) -> Any:
        return self + Counter()

    def __neg__(self) -> Any:
        return Counter() - self

    def __iadd__(self, other: Any) -> Any:
        return _combine_in_place(self, other, other.keys(), lambda a, b: a + b)

    def __isub__(self, other: Any) -> Any:
        return _combine_in_place(self, other, other.keys(), lambda a, b: a - b)

    def __ior__(self, other: Any) -> Any:
        return _combine_in_place(self, other, other.keys(), max)

    def __iand__(self, other: Any) -> Any:
        return _combine_in_place(self, other, self, min)
