"""Weak references. A referent dies at a collection, and not as its last reference goes."""

from __future__ import annotations

from _weakref import link_to, target_of  # pyright: ignore
from collections.abc import MutableMapping, MutableSet

from _model import GenericAlias, unsupported
from _reflection import layout_of, named_in_full

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = ["ReferenceType", "WeakKeyDictionary", "WeakSet", "WeakValueDictionary", "ref"]

# The built-in types whose own instances have no room for weak references.
_WITHOUT_ROOM = """ object str list dict float complex bool NoneType range slice bytearray property
    ellipsis NotImplementedType ReferenceType """


def _has_room(cls: Any) -> bool:
    layout = layout_of(cls)
    if issubclass(cls, (int, tuple)) or layout.__name__ == "bytes":
        return False
    for base in cls.__mro__:
        slots = base.__dict__.get("__slots__")
        if layout_of(base) is not base and (slots is None or "__weakref__" in slots):
            return True
    return f" {layout.__name__} " not in _WITHOUT_ROOM.replace("\n", " ")


_rooms: dict[Any, bool] = {}


@named_in_full
class ReferenceType:
    __slots__ = ("_hash", "_link")

    def __init__(self, target: Any, callback: Any = None, /) -> None:
        cls = type(target)
        if cls not in _rooms:
            _rooms[cls] = _has_room(cls)
        if not _rooms[cls]:
            raise TypeError(f"cannot create weak reference to {cls.__name__!r} object")
        if callback is not None:
            unsupported("the callback of a weak reference")
        self._link = link_to(target)
        self._hash = None

    def __call__(self) -> Any:
        return target_of(self._link)

    def __hash__(self) -> int:
        if self._hash is None:
            target = target_of(self._link)
            if target is None:
                raise TypeError("weak object has gone away")
            self._hash = hash(target)
        return self._hash

    def __eq__(self, other: Any) -> Any:
        if not isinstance(other, ReferenceType):
            return NotImplemented
        mine, theirs = target_of(self._link), target_of(other._link)
        return self is other if mine is None or theirs is None else mine == theirs

    def __repr__(self) -> str:
        target = target_of(self._link)
        if target is None:
            return f"<weakref at {id(self):#x}; dead>"
        name = getattr(target, "__name__", None)
        suffix = f" ({name})" if isinstance(name, str) else ""
        return (
            f"<weakref at {id(self):#x}; to {type(target).__name__!r} at {id(target):#x}{suffix}>"
        )

    def __copy__(self, memo: Any = None) -> Any:
        return self

    __deepcopy__ = __copy__

    def __class_getitem__(cls, item: Any) -> Any:
        return GenericAlias(cls, item)


ref = ReferenceType


class _WeakTable:
    """`data` keeps dead entries until it has doubled, or until they would be counted."""

    def __init__(self) -> None:
        self.data: dict[Any, Any] = {}
        self._sweep_at = 8

    def _sweep(self) -> None:
        self.data = {k: v for k, v in self.data.items() if self._weak_part(k, v)() is not None}
        self._sweep_at = 2 * len(self.data) + 8

    def _weak_part(self, key: Any, value: Any) -> Any:
        return key

    def _store(self, key: Any, value: Any) -> None:
        if len(self.data) >= self._sweep_at:
            self._sweep()
        self.data[key] = value

    def __len__(self) -> int:
        return len([k for k, v in self.data.items() if self._weak_part(k, v)() is not None])

    def __iter__(self) -> Any:
        for link in self.data:
            key = link()
            if key is not None:
                yield key

    def __contains__(self, key: Any) -> bool:
        try:
            link = ref(key)
        except TypeError:
            return False
        return link in self.data

    def copy(self: Any) -> Any:
        return type(self)(self)

    __copy__ = copy


class _WeakMapping(_WeakTable, MutableMapping):
    def __init__(self, other: Any = None, /, **more: Any) -> None:
        super().__init__()
        self.update(() if other is None else other, **more)

    def keys(self) -> Any:
        return (key for key, _ in self.items())

    def values(self) -> Any:
        return (value for _, value in self.items())

    def popitem(self) -> Any:
        pairs = list(self.items())
        if not pairs:
            raise KeyError("popitem(): dictionary is empty")
        del self[pairs[-1][0]]
        return pairs[-1]

    def clear(self) -> None:
        self.data.clear()

    def __repr__(self) -> str:
        return f"<{type(self).__name__} at {id(self):#x}>"


class WeakKeyDictionary(_WeakMapping):
    def __getitem__(self, key: Any) -> Any:
        return self.data[ref(key)]

    def __setitem__(self, key: Any, value: Any) -> None:
        self._store(ref(key), value)

    def __delitem__(self, key: Any) -> None:
        del self.data[ref(key)]

    def items(self) -> Any:
        return ((key, self[key]) for key in self)


class WeakValueDictionary(_WeakMapping):
    def _weak_part(self, key: Any, value: Any) -> Any:
        return value

    def __getitem__(self, key: Any) -> Any:
        value = self.data[key]()
        if value is None:
            raise KeyError(key)
        return value

    def __setitem__(self, key: Any, value: Any) -> None:
        link = ref(value)
        if key not in self:
            self.data.pop(key, None)
        self._store(key, link)

    def __delitem__(self, key: Any) -> None:
        if self.data.pop(key)() is None:
            raise KeyError(key)

    def __contains__(self, key: Any) -> bool:
        return key in self.data and self.data[key]() is not None

    def __iter__(self) -> Any:
        return self.keys()

    def items(self) -> Any:
        for key, link in self.data.items():
            value = link()
            if value is not None:
                yield key, value


class WeakSet(_WeakTable, MutableSet):
    __module__ = "_weakrefset"

    def __init__(self, data: Any = None) -> None:
        super().__init__()
        self.update(() if data is None else data)

    def add(self, value: Any) -> None:
        self._store(ref(value), None)

    def discard(self, value: Any) -> None:
        self.data.pop(ref(value), None)

    def update(self, other: Any) -> None:
        for item in other:
            self.add(item)

    def union(self, other: Any) -> Any:
        return type(self)([*self, *other])

    def intersection(self, other: Any) -> Any:
        return type(self)([item for item in other if item in self])

    def difference(self, other: Any) -> Any:
        return self - WeakSet(other)

    def issubset(self, other: Any) -> bool:
        return self <= WeakSet(other)

    def issuperset(self, other: Any) -> bool:
        return self >= WeakSet(other)

    def __repr__(self) -> str:
        return repr({ref(item) for item in self})
