"""The ABCs of mappings and of their views."""

from __future__ import annotations

from abc import _matched_like, _registering, abstractmethod  # pyright: ignore

from _model import GenericAlias, MappingProxyType

from ._basics import Collection, Sized
from ._sets import Set

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_ABSENT: Any = object()


def _lookup(mapping: Any, key: Any, default: Any) -> Any:
    try:
        return mapping[key]
    except KeyError:
        return default


@_matched_like(dict)
@_registering(dict, MappingProxyType)
class Mapping(Collection):
    __module__ = "collections.abc"
    __slots__ = ()
    __reversed__ = None

    @abstractmethod
    def __getitem__(self, key: Any) -> Any:
        raise KeyError

    def get(self, key: Any, default: Any = None) -> Any:
        return _lookup(self, key, default)

    def __contains__(self, key: Any) -> bool:
        return _lookup(self, key, _ABSENT) is not _ABSENT

    def keys(self) -> Any:
        return KeysView(self)

    def items(self) -> Any:
        return ItemsView(self)

    def values(self) -> Any:
        return ValuesView(self)

    def __eq__(self, other: object) -> Any:
        if not isinstance(other, Mapping):
            return NotImplemented
        return dict(self.items()) == dict(other.items())


class MappingView(Sized):
    __module__ = "collections.abc"
    __slots__ = ("_mapping",)
    __class_getitem__ = classmethod(GenericAlias)

    def __init__(self, mapping: Any) -> None:
        self._mapping = mapping

    def __len__(self) -> int:
        return len(self._mapping)

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self._mapping!r})"


@_registering(type({}.keys()))
class KeysView(MappingView, Set):
    __module__ = "collections.abc"
    __slots__ = ()
    _from_iterable: Any = set

    def __contains__(self, key: Any) -> bool:
        return key in self._mapping

    def __iter__(self) -> Any:
        return iter(self._mapping)


@_registering(type({}.items()))
class ItemsView(MappingView, Set):
    __module__ = "collections.abc"
    __slots__ = ()
    _from_iterable: Any = set

    def __contains__(self, item: Any) -> bool:
        key, value = item
        found = _lookup(self._mapping, key, _ABSENT)
        return found is not _ABSENT and value in (found,)

    def __iter__(self) -> Any:
        return ((key, self._mapping[key]) for key in self._mapping)


@_registering(type({}.values()))
class ValuesView(MappingView, Collection):
    __module__ = "collections.abc"
    __slots__ = ()

    def __contains__(self, value: Any) -> bool:
        return value in iter(self)

    def __iter__(self) -> Any:
        return (self._mapping[key] for key in self._mapping)


@_registering(dict)
class MutableMapping(Mapping):
    __module__ = "collections.abc"
    __slots__ = ()

    @abstractmethod
    def __setitem__(self, key: Any, value: Any) -> None:
        raise KeyError

    @abstractmethod
    def __delitem__(self, key: Any) -> None:
        raise KeyError

    def pop(self, key: Any, default: Any = _ABSENT) -> Any:
        value = self[key] if default is _ABSENT else _lookup(self, key, _ABSENT)
        if value is _ABSENT:
            return default
        del self[key]
        return value

    def popitem(self) -> Any:
        for key in self:
            return key, MutableMapping.pop(self, key)
        raise KeyError

    def clear(self) -> None:
        while len(self):
            self.popitem()

    def update(self, other: Any = (), /, **kwds: Any) -> None:
        pairs = ((key, other[key]) for key in other.keys()) if hasattr(other, "keys") else other
        for source in (pairs, kwds.items()):
            for key, value in source:
                self[key] = value

    def setdefault(self, key: Any, default: Any = None) -> Any:
        value = _lookup(self, key, _ABSENT)
        if value is _ABSENT:
            value = self[key] = default
        return value
