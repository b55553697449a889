"""Orders made from one comparison."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def _derive(name: str, root: str) -> Any:
    """The comparison `name` in terms of the comparison `root` and equality."""
    is_opposite = name[2] != root[2]
    root_admits_equal = root[3] == "e"
    # The answer of `root`, negated if it faces the other way, may be wrong for equal operands.
    for_equal = name[3] == "e"
    is_exact = (root_admits_equal != is_opposite) == for_equal

    def compare(self: Any, other: Any) -> Any:
        answer = getattr(type(self), root)(self, other)
        if answer is NotImplemented:
            return answer
        if is_opposite:
            answer = not answer
        if is_exact:
            return answer
        return (answer or self == other) if for_equal else (answer and self != other)

    compare.__name__ = name
    return compare


def total_ordering(cls: Any) -> Any:
    names = ("__lt__", "__le__", "__gt__", "__ge__")
    defined = [
        name for name in names if getattr(cls, name, None) is not getattr(object, name, None)
    ]
    if not defined:
        raise ValueError("must define at least one ordering operation: < > <= >=")
    for name in names:
        if name not in defined:
            setattr(cls, name, _derive(name, defined[0]))
    return cls


class KeyWrapper:
    __module__ = "functools"

    def __init__(self, compare: Any, obj: Any) -> None:
        self._compare = compare
        self.obj = obj

    def _against(self, other: Any) -> Any:
        if type(other) is not KeyWrapper:
            raise TypeError("other argument must be K instance")
        return self._compare(self.obj, other.obj)

    def __lt__(self, other: Any) -> Any:
        return self._against(other) < 0

    def __le__(self, other: Any) -> Any:
        return self._against(other) <= 0

    def __gt__(self, other: Any) -> Any:
        return self._against(other) > 0

    def __ge__(self, other: Any) -> Any:
        return self._against(other) >= 0

    def __eq__(self, other: object) -> Any:
        return self._against(other) == 0


def cmp_to_key(mycmp: Any) -> Any:
    return lambda obj: KeyWrapper(mycmp, obj)
