"""Mappings that keep their items in other mappings."""

from __future__ import annotations

from reprlib import recursive_repr

from _model import attribute_items

from .abc import Mapping, MutableMapping

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def _clone(original: Any) -> Any:
    """An instance with the attributes of `original`, made without `__init__`."""
    cls: Any = type(original)
    clone = cls.__new__(cls)
    for name, value in attribute_items(original):
        object.__setattr__(clone, name, value)
    return clone


class ChainMap(MutableMapping):
    __module__ = "collections"

    def __init__(self, *maps: Any) -> None:
        self.maps = list(maps) if maps else [{}]

    def __missing__(self, key: Any) -> Any:
        raise KeyError(key)

    def __getitem__(self, key: Any) -> Any:
        for layer in self.maps:
            if type(layer) is dict:
                if key in layer:
                    return layer[key]
                continue
            try:
                return layer[key]
            except KeyError:
                continue
        return self.__missing__(key)

    def __contains__(self, key: object) -> bool:
        for layer in self.maps:
            if key in layer:
                return True
        return False

    def get(self, key: Any, default: Any = None) -> Any:
        return default if key not in self else self[key]  # noqa: SIM401

    def _merged_keys(self) -> Any:
        return {key: None for layer in self.maps[::-1] for key in layer}

    def __iter__(self) -> Any:
        return iter(self._merged_keys())

    def __len__(self) -> int:
        return len(self._merged_keys())

    def __bool__(self) -> bool:
        return any(self.maps)

    @recursive_repr()
    def __repr__(self) -> str:
        return f"{type(self).__name__}({repr(list(self.maps))[1:-1]})"

    @classmethod
    def fromkeys(cls, iterable: Any, value: Any = None, /) -> Any:
        return cls(dict.fromkeys(iterable, value))

    def copy(self) -> Any:
        first, *rest = self.maps
        return type(self)(first.copy(), *rest)

    def __copy__(self) -> Any:
        return ChainMap.copy(self)

    def new_child(self, m: Any = None, **kwargs: Any) -> Any:
        if m is not None and kwargs:
            m.update(kwargs)
        return type(self)(kwargs if m is None else m, *self.maps)

    @property
    def parents(self) -> Any:
        return type(self)(*self.maps[1:])

    def __setitem__(self, key: Any, value: Any) -> None:
        self.maps[0][key] = value

    def _require_in_first(self, key: Any) -> None:
        if key not in self.maps[0]:
            raise KeyError(f"Key not found in the first mapping: {key!r}")

    def __delitem__(self, key: Any) -> None:
        self._require_in_first(key)
        del self.maps[0][key]

    def pop(self, key: Any, *default: Any) -> Any:
        if not default:
            self._require_in_first(key)
        return self.maps[0].pop(key, *default)

    def popitem(self) -> Any:
        if not self.maps[0]:
            raise KeyError("No keys found in the first mapping.")
        return self.maps[0].popitem()

    def clear(self) -> None:
        self.maps[0].clear()

    def __ior__(self, other: Any) -> Any:
        self.maps[0].update(other)
        return self

    def __or__(self, other: Any) -> Any:
        return self.copy().__ior__(other) if isinstance(other, Mapping) else NotImplemented

    def __ror__(self, other: Any) -> Any:
        return type(self)({**other, **self}) if isinstance(other, Mapping) else NotImplemented


def _plain_dict(mapping: Any) -> Any:
    return mapping.data if isinstance(mapping, UserDict) else mapping


class UserDict(MutableMapping):
    __module__ = "collections"

    def __init__(self, dict: Any = None, /, **kwargs: Any) -> None:
        self.data = {}
        for source in (dict, kwargs or None):
            if source is not None:
                self.update(source)

    def __getitem__(self: Any, key: Any) -> Any:
        if key not in self.data and hasattr(type(self), "__missing__"):
            return self.__missing__(key)
        return self.data[key]

    def __setitem__(self, key: Any, item: Any) -> None:
        self.data[key] = item

    def __delitem__(self, key: Any) -> None:
        del self.data[key]

    def __contains__(self, key: object) -> bool:
        return key in self.data

    def __iter__(self) -> Any:
        return iter(self.data)

    def __len__(self) -> int:
        return len(self.data)

    def __repr__(self) -> str:
        return repr(self.data)

    def __or__(self, other: Any) -> Any:
        other = _plain_dict(other)
        return type(self)(self.data | other) if isinstance(other, dict) else NotImplemented

    def __ror__(self, other: Any) -> Any:
        other = _plain_dict(other)
        return type(self)(other | self.data) if isinstance(other, dict) else NotImplemented

    def __ior__(self, other: Any) -> Any:
        self.data |= _plain_dict(other)
        return self

    def __copy__(self) -> Any:
        clone = _clone(self)
        clone.data = self.data.copy()
        return clone

    def copy(self) -> Any:
        clone = _clone(self)
        clone.data = {}
        clone.update(self)
        return clone

    @classmethod
    def fromkeys(cls, iterable: Any, value: Any = None) -> Any:
        made = cls()
        made.update([(key, value) for key in iterable])
        return made
