"""Sequences that wrap a list or a string in their attribute `data`."""

from __future__ import annotations

from ._mappings import _clone
from .abc import MutableSequence, Sequence

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def _unwrap(value: Any) -> Any:
    return value.data if isinstance(value, _Wrapper) else value


class _Wrapper:
    data: Any

    def __repr__(self) -> str:
        return repr(self.data)

    def __len__(self) -> int:
        return len(self.data)

    def __eq__(self, other: object) -> Any:
        return self.data == _unwrap(other)

    def __lt__(self, other: Any) -> Any:
        return self.data < _unwrap(other)

    def __le__(self, other: Any) -> Any:
        return self.data <= _unwrap(other)

    def __gt__(self, other: Any) -> Any:
        return self.data > _unwrap(other)

    def __ge__(self, other: Any) -> Any:
        return self.data >= _unwrap(other)

    def __mul__(self: Any, times: int) -> Any:
        return type(self)(self.data * times)

    __rmul__ = __mul__


class UserList(_Wrapper, MutableSequence):
    __module__ = "collections"

    def __init__(self, initlist: Any = None) -> None:
        self.data = [] if initlist is None else list(_unwrap(initlist))

    def __contains__(self, item: object) -> bool:
        return item in self.data

    def __getitem__(self, index: Any) -> Any:
        found = self.data[index]
        return type(self)(found) if isinstance(index, slice) else found

    def __setitem__(self, index: Any, item: Any) -> None:
        self.data[index] = item

    def __delitem__(self, index: Any) -> None:
        del self.data[index]

    def __add__(self, other: Any) -> Any:
        return type(self)([*self.data, *_unwrap(other)])

    def __radd__(self, other: Any) -> Any:
        return type(self)([*_unwrap(other), *self.data])

    def __iadd__(self, other: Any) -> Any:
        self.data += _unwrap(other)
        return self

    def __imul__(self, times: int) -> Any:
        self.data *= times
        return self

    def __copy__(self) -> Any:
        clone = _clone(self)
        clone.data = self.data[:]
        return clone

    def append(self, item: Any) -> None:
        self.data.append(item)

    def insert(self, i: int, item: Any) -> None:
        self.data.insert(i, item)

    def pop(self, i: int = -1) -> Any:
        return self.data.pop(i)

    def remove(self, item: Any) -> None:
        self.data.remove(item)

    def clear(self) -> None:
        self.data.clear()

    def copy(self) -> Any:
        return type(self)(self)

    def count(self, item: Any) -> int:
        return self.data.count(item)

    def index(self, item: Any, *bounds: int) -> int:
        return self.data.index(item, *bounds)

    def reverse(self) -> None:
        self.data.reverse()

    def sort(self, /, **options: Any) -> None:
        self.data.sort(**options)

    def extend(self, other: Any) -> None:
        self.data.extend(_unwrap(other))


# The methods of `str` whose result a `UserString` wraps in its own class.
_REWRAPPED = """capitalize casefold center expandtabs ljust lower lstrip removeprefix removesuffix
    replace rjust rstrip strip swapcase title translate upper zfill"""


class UserString(_Wrapper, Sequence):
    __module__ = "collections"

    def __init__(self, seq: Any) -> None:
        self.data = seq if isinstance(seq, str) else str(_unwrap(seq))

    def __str__(self) -> str:
        return str(self.data)

    def __int__(self) -> int:
        return int(self.data)

    def __float__(self) -> float:
        return float(self.data)

    def __hash__(self) -> int:
        return hash(self.data)

    def __getnewargs__(self) -> Any:
        return (self.data,)

    def __contains__(self, part: Any) -> bool:
        return _unwrap(part) in self.data

    def __getitem__(self, index: Any) -> Any:
        return type(self)(self.data[index])

    def __add__(self, other: Any) -> Any:
        return type(self)(self.data + str(_unwrap(other)))

    def __radd__(self, other: Any) -> Any:
        return type(self)(str(other) + self.data)

    def __mod__(self, args: Any) -> Any:
        return type(self)(self.data % args)

    def __rmod__(self, template: Any) -> Any:
        return type(self)(str(template) % self)

    def count(self, sub: Any, *bounds: int) -> int:
        return self.data.count(_unwrap(sub), *bounds)

    def index(self, sub: Any, *bounds: int) -> int:
        return self.data.index(_unwrap(sub), *bounds)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or not hasattr(str, name):
            raise AttributeError(f"{type(self).__name__!r} object has no attribute {name!r}")

        def method(*args: Any, **kwargs: Any) -> Any:
            result = getattr(self.data, name)(*[_unwrap(each) for each in args], **kwargs)
            return type(self)(result) if name in _REWRAPPED.split() else result

        return method
