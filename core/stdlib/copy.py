"""Shallow and deep copies.

An instance is rebuilt from a *recipe*, which is what `__reduce__` gives: a function, its arguments,
the state, the items of a list and the pairs of a dict.
"""

from __future__ import annotations

from _collections import defaultdict, deque  # pyright: ignore

from _model import (
    BuiltinFunctionType,
    FunctionType,
    GeneratorType,
    MethodType,
    ModuleType,
    attribute_items,
    is_mentioned,
    unsupported,
)
from _reflection import layout_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = ["Error", "copy", "deepcopy"]


class Error(Exception):
    pass


error = Error

_IMMUTABLE = frozenset(
    [type(None), int, float, bool, str, bytes, range, property, FunctionType, BuiltinFunctionType]
)
_VIEWS = ("dict_keys", "dict_values", "dict_items", "mappingproxy", "memoryview")


def _is_atomic(value: Any) -> bool:
    is_singleton = value is ... or value is NotImplemented
    return type(value) in _IMMUTABLE or isinstance(value, type) or is_singleton


def _own_method(value: Any, name: str) -> Any:
    """The method `name` of `value`, if it is written in Python."""
    return (
        getattr(value, name) if isinstance(getattr(type(value), name, None), FunctionType) else None
    )


_slot_names: dict[Any, list[str]] = {}


def _slots_of(cls: Any) -> list[str]:
    if cls not in _slot_names:
        _slot_names[cls] = found = []
        for base in cls.__mro__:
            names = base.__dict__.get("__slots__", ())
            for name in [names] if isinstance(names, str) else names:
                if name.startswith("__") and not name.endswith("__"):
                    found.append(f"_{base.__name__.lstrip('_')}{name}")
                elif name not in ("__dict__", "__weakref__"):
                    found.append(name)
    return _slot_names[cls]


def _is_plain(cls: Any) -> bool:
    """Whether an instance is no more than its attributes, and has no say in how it is copied."""
    if is_mentioned("__reduce__") or is_mentioned("__reduce_ex__"):
        return False
    if is_mentioned("__getstate__") or is_mentioned("__setstate__"):
        return False
    is_plain = layout_of(cls) is object and cls.__module__ != "typing"
    return is_plain and cls.__new__ is object.__new__ and not _slots_of(cls)


def _construction(value: Any) -> tuple[Any, Any]:
    """The function and the arguments that make an instance like `value`, less its state."""
    cls: Any = type(value)
    if is_mentioned("__getnewargs_ex__") and hasattr(cls, "__getnewargs_ex__"):
        return lambda args, named: cls.__new__(cls, *args, **named), value.__getnewargs_ex__()
    if _own_method(value, "__getnewargs__"):
        return cls.__new__, (cls, *value.__getnewargs__())
    if isinstance(value, BaseException):
        return cls, value.args
    if isinstance(value, (set, frozenset)):
        return cls, (list(value),)
    if isinstance(value, slice):
        return cls, (value.start, value.stop, value.step)
    if is_mentioned("bytearray") and isinstance(value, bytearray):
        return cls, (bytes(value),)
    if is_mentioned("deque") and isinstance(value, deque):
        return cls, () if value.maxlen is None else ((), value.maxlen)
    if is_mentioned("defaultdict") and isinstance(value, defaultdict):
        return cls, (value.default_factory,)
    if isinstance(value, str):
        return cls.__new__, (cls, str.__str__(value))
    bases: Any = (tuple, int, float, bytes)
    for base in bases:
        if issubclass(cls, base):
            return cls.__new__, (cls, base(value))
    if repr(cls) == "<class 'complex'>":
        # Naming the class would make every program that copies carry it.
        return lambda: value, ()
    if isinstance(value, (GeneratorType, ModuleType)) or cls.__name__ in _VIEWS:
        raise TypeError(f"cannot pickle {cls.__name__!r} object")
    if layout_of(cls) is not object and not isinstance(value, (list, dict)):
        unsupported(f"copying a {cls.__name__!r} object")
    return cls.__new__, (cls,)


def _recipe(value: Any) -> Any:
    if is_mentioned("__reduce_ex__") and _own_method(value, "__reduce_ex__"):
        return value.__reduce_ex__(4)
    if _own_method(value, "__reduce__"):
        return value.__reduce__()
    if _own_method(value, "__getstate__"):
        state = value.__getstate__()
    else:
        names = _slots_of(type(value))
        slots = {name: getattr(value, name) for name in names if hasattr(value, name)}
        state = dict(attribute_items(value)) or None
        state = (state, slots) if slots else state
    has_items = isinstance(value, list)
    if is_mentioned("deque"):
        has_items = has_items or isinstance(value, deque)
    pairs = value.items() if isinstance(value, dict) else None
    return (*_construction(value), state, value if has_items else None, pairs)


def _set_state(made: Any, state: Any) -> None:
    if hasattr(made, "__setstate__") and not isinstance(made, BaseException):
        made.__setstate__(state)
        return
    parts: Any = state if isinstance(state, tuple) and len(state) == 2 else (state,)
    for part in parts:
        for name, item in (part or {}).items():
            object.__setattr__(made, name, item)


def _rebuild(value: Any, duplicate: Any, memo: Any) -> Any:
    if _is_plain(type(value)):
        made = memo[id(value)] = object.__new__(type(value))
        for name, item in attribute_items(value):
            object.__setattr__(made, name, duplicate(item))
        return made
    recipe = _recipe(value)
    if isinstance(recipe, str):
        return value
    make, args = recipe[:2]
    state, items, pairs = [*recipe[2:], None, None, None][:3]
    made = memo[id(value)] = make(*[duplicate(each) for each in args])
    if state is not None:
        _set_state(made, duplicate(state))
    for item in () if items is None else items:
        made.append(duplicate(item))
    for key, item in () if pairs is None else pairs:
        made[duplicate(key)] = duplicate(item)
    return made


def copy(x: Any) -> Any:
    cls = type(x)
    if cls is list or cls is dict or cls is set:
        return x.copy()
    if cls is tuple or cls is frozenset or cls is slice or cls is MethodType or _is_atomic(x):
        return x
    if getattr(cls, "__copy__", None) is not None:
        return cls.__copy__(x)
    return _rebuild(x, lambda part: part, {})


def deepcopy(x: Any, memo: Any = None) -> Any:
    if _is_atomic(x):
        return x
    if memo is None:
        memo = {}
    key = id(x)
    if key in memo:
        return memo[key]
    cls = type(x)
    made: Any
    if cls is list:
        made = memo[key] = []
        for item in x:
            made.append(deepcopy(item, memo))
    elif cls is dict:
        made = memo[key] = {}
        for name, item in x.items():
            made[deepcopy(name, memo)] = deepcopy(item, memo)
    elif cls is tuple:
        items = [deepcopy(item, memo) for item in x]
        if all([new is old for new, old in zip(items, x)]):
            return x
        # A cycle through a mutable item has copied the tuple already.
        made = memo.get(key, tuple(items))
    elif cls is MethodType:
        made = MethodType(x.__func__, deepcopy(x.__self__, memo))
    elif getattr(x, "__deepcopy__", None) is not None:
        made = x.__deepcopy__(memo)
    else:
        made = _rebuild(x, lambda part: deepcopy(part, memo), memo)
    if made is not x:
        memo[key] = made
        # The original must outlive the memo, or another object could take its id.
        memo.setdefault(id(memo), []).append(x)
    return made
