"""Functions on data classes and their instances."""

from __future__ import annotations

from ._decorator import dataclass
from ._fields import _CLASS_VARIABLE, _INIT_ONLY, _STORED, MISSING

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def fields(class_or_instance: Any) -> tuple[Any, ...]:
    collected = getattr(class_or_instance, "__dataclass_fields__", None)
    if collected is None:
        raise TypeError("must be called with a dataclass type or instance")
    return tuple([each for each in collected.values() if each._field_type == _STORED])


def is_dataclass(obj: Any) -> bool:
    return hasattr(obj if isinstance(obj, type) else type(obj), "__dataclass_fields__")


def _require_instance(obj: Any, caller: str) -> None:
    if not hasattr(type(obj), "__dataclass_fields__"):
        raise TypeError(f"{caller}() should be called on dataclass instances")


def _unpack(value: Any, build: Any) -> Any:
    """A deep copy of `value`, with `build(pairs)` in place of each instance of a data class."""
    from copy import deepcopy

    cls: Any = type(value)
    if hasattr(cls, "__dataclass_fields__"):
        return build([(f.name, _unpack(getattr(value, f.name), build)) for f in fields(value)])
    if isinstance(value, (list, tuple)):
        items = [_unpack(item, build) for item in value]
        return cls(*items) if isinstance(value, tuple) and hasattr(cls, "_fields") else cls(items)
    if isinstance(value, dict):
        return cls([(_unpack(key, build), _unpack(item, build)) for key, item in value.items()])
    return deepcopy(value)


def asdict(obj: Any, *, dict_factory: Any = dict) -> Any:
    _require_instance(obj, "asdict")
    return _unpack(obj, dict_factory)


def astuple(obj: Any, *, tuple_factory: Any = tuple) -> Any:
    _require_instance(obj, "astuple")
    return _unpack(obj, lambda pairs: tuple_factory([value for _, value in pairs]))


def replace(obj: Any, /, **changes: Any) -> Any:
    _require_instance(obj, "replace")
    for name, each in obj.__dataclass_fields__.items():
        if each._field_type == _CLASS_VARIABLE:
            continue
        if name in changes:
            if not each.init:
                raise ValueError(
                    f"field {name} is declared with init=False, "
                    "it cannot be specified with replace()"
                )
        elif each.init:
            if each._field_type == _INIT_ONLY and each.default is MISSING:
                raise ValueError(f"InitVar {name!r} must be specified with replace()")
            changes[name] = getattr(obj, name)
    return obj.__class__(**changes)


def make_dataclass(
    cls_name: str, fields: Any, *, bases: Any = (), namespace: Any = None, **options: Any
) -> Any:
    from keyword import iskeyword
    from types import new_class

    annotations = {}
    body = {"__module__": "types", **(namespace or {}), "__annotations__": annotations}
    for item in fields:
        if isinstance(item, str):
            item = (item, "typing.Any")
        if len(item) not in (2, 3):
            raise TypeError(f"Invalid field: {item!r}")
        name = item[0]
        if not isinstance(name, str) or not name.isidentifier():
            raise TypeError(f"Field names must be valid identifiers: {name!r}")
        if iskeyword(name):
            raise TypeError(f"Field names must not be keywords: {name!r}")
        if name in annotations:
            raise TypeError(f"Field name duplicated: {name!r}")
        annotations[name] = item[1]
        if len(item) == 3:
            body[name] = item[2]
    return dataclass(new_class(cls_name, bases, {}, lambda empty: empty.update(body)), **options)
