"""`OrderedDict`, which keeps its order in the dict that it is."""

from __future__ import annotations

from reprlib import recursive_repr

from _reflection import named_in_full

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_ABSENT: Any = object()


def _pairs_of(source: Any) -> Any:
    """The pairs that `update` takes from a mapping or an iterable."""
    return [(key, source[key]) for key in source.keys()] if hasattr(source, "keys") else source


def _walk(items: Any, count: int) -> Any:
    """Unlike a dict, an OrderedDict may change once its last item has been taken."""
    try:
        for _ in range(count):
            yield next(items)
    except RuntimeError:
        raise RuntimeError("OrderedDict mutated during iteration") from None


class _View:
    """A view of the dict, which is shown under its own class's name."""

    def __init__(self, view: Any) -> None:
        self._view = view

    def __iter__(self) -> Any:
        return _walk(iter(self._view), len(self._view))

    def __reversed__(self) -> Any:
        return _walk(reversed(self._view), len(self._view))

    def __len__(self) -> int:
        return len(self._view)

    def __contains__(self, item: Any) -> bool:
        return item in self._view

    @recursive_repr()
    def __repr__(self) -> str:
        return f"{type(self).__name__}({list(self._view)!r})"


def _forward(name: str) -> Any:
    def method(self: Any, other: Any) -> Any:
        return getattr(self._view, name)(other._view if isinstance(other, _View) else other)

    return method


class _SetView(_View):
    __eq__ = _forward("__eq__")
    __lt__ = _forward("__lt__")
    __le__ = _forward("__le__")
    __gt__ = _forward("__gt__")
    __ge__ = _forward("__ge__")
    __and__ = __rand__ = _forward("__and__")
    __or__ = __ror__ = _forward("__or__")
    __xor__ = __rxor__ = _forward("__xor__")
    __sub__ = _forward("__sub__")
    __rsub__ = _forward("__rsub__")

    def isdisjoint(self, other: Any) -> bool:
        return self._view.isdisjoint(other)


class odict_keys(_SetView):
    __module__ = "builtins"


class odict_items(_SetView):
    __module__ = "builtins"


class odict_values(_View):
    __module__ = "builtins"


@named_in_full
class OrderedDict(dict):
    __module__ = "collections"

    def __init__(self, other: Any = (), /, **kwds: Any) -> None:
        OrderedDict.update(self, other, **kwds)

    def update(self, other: Any = (), /, **kwds: Any) -> None:
        for key, value in _pairs_of(other):
            self[key] = value
        for key, value in kwds.items():
            self[key] = value

    def __iter__(self) -> Any:
        return _walk(dict.__iter__(self), dict.__len__(self))

    def keys(self) -> Any:
        return odict_keys(dict.keys(self))

    def items(self) -> Any:
        return odict_items(dict.items(self))

    def values(self) -> Any:
        return odict_values(dict.values(self))

    def move_to_end(self, key: Any, last: bool = True) -> None:
        value = dict.pop(self, key)
        if last:
            dict.__setitem__(self, key, value)
            return
        others = list(dict.items(self))
        dict.clear(self)
        dict.update(self, [(key, value), *others])

    def popitem(self, last: bool = True) -> Any:
        if not dict.__len__(self):
            raise KeyError("dictionary is empty")
        if last:
            return dict.popitem(self)
        key = next(dict.__iter__(self))
        return key, dict.pop(self, key)

    def pop(self, key: Any, default: Any = _ABSENT) -> Any:
        return dict.pop(self, key) if default is _ABSENT else dict.pop(self, key, default)

    def setdefault(self, key: Any, default: Any = None) -> Any:
        if key in self:
            return self[key]
        self[key] = default
        return default

    def copy(self) -> Any:
        return type(self)(self)

    @classmethod
    def fromkeys(cls, iterable: Any, value: Any = None) -> Any:
        made = cls()
        for key in iterable:
            made[key] = value
        return made

    def __eq__(self, other: Any) -> Any:
        are_equal = dict.__eq__(self, other)
        if are_equal is True and isinstance(other, OrderedDict):
            return list(self) == list(other)
        return are_equal

    def __ne__(self, other: object) -> Any:
        are_equal = OrderedDict.__eq__(self, other)
        return are_equal if are_equal is NotImplemented else not are_equal

    def __or__(self, other: Any) -> Any:
        return type(self)(self).__ior__(other) if isinstance(other, dict) else NotImplemented

    def __ror__(self, other: Any) -> Any:
        return type(self)(other).__ior__(self) if isinstance(other, dict) else NotImplemented

    def __ior__(self, other: Any) -> Any:
        OrderedDict.update(self, other)
        return self

    @recursive_repr()
    def __repr__(self) -> str:
        return f"{type(self).__name__}({list(self.items()) if self else ''})"
