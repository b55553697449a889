"""The options of `dataclass` that few programs use."""

from __future__ import annotations

from _operator import ge, gt, le, lt

from ._fields import MISSING

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def _make_comparison(names: Any, holds: Any) -> Any:
    def compare(self: Any, other: Any) -> Any:
        if other.__class__ is not self.__class__:
            return NotImplemented
        for name in names:
            mine = getattr(self, name)
            theirs = getattr(other, name)
            if mine is not theirs and not mine == theirs:
                return holds(mine, theirs)
        return holds(0, 0)

    return compare


def _add_order(cls: Any, names: Any, has_eq: bool) -> None:
    if not has_eq:
        raise ValueError("eq must be true if order is true")
    for name, holds in (("__lt__", lt), ("__le__", le), ("__gt__", gt), ("__ge__", ge)):
        if name in cls.__dict__:
            raise TypeError(
                f"Cannot overwrite attribute {name} in class {cls.__name__}. "
                "Consider using functools.total_ordering"
            )
        setattr(cls, name, _make_comparison(names, holds))


def _with_slots(cls: Any, names: list[str], has_slots: bool, has_weakref: bool) -> Any:
    """A new class like `cls` with a slot for each field: slots can't be added to a class."""
    if not has_slots:
        raise TypeError("weakref_slot is True but slots is False")
    if "__slots__" in cls.__dict__:
        raise TypeError(f"{cls.__name__} already specifies __slots__")
    inherited = []
    for base in cls.__mro__[1:]:
        declared = base.__dict__.get("__slots__", ())
        inherited += [declared] if isinstance(declared, str) else declared
    left_out = [*names, "__dict__", "__weakref__"]
    namespace = {name: value for name, value in cls.__dict__.items() if name not in left_out}
    wanted = [*names, "__weakref__"] if has_weakref else names
    namespace["__slots__"] = tuple([name for name in wanted if name not in inherited])
    namespace["__qualname__"] = cls.__qualname__
    return type(cls)(cls.__name__, cls.__bases__, namespace)


def _describe_parameter(field: Any) -> str:
    if not isinstance(field.type, type):
        annotation = repr(field.type).replace("typing.", "")
    elif field.type.__module__ == "builtins":
        annotation = field.type.__qualname__
    else:
        annotation = f"{field.type.__module__}.{field.type.__qualname__}"
    text = f"{field.name}: {annotation}"
    if field.default_factory is not MISSING:
        return text + " = <factory>"
    return text if field.default is MISSING else f"{text} = {field.default!r}"


def _describe(cls: Any, fields: Any) -> str:
    """The `__doc__` of a class that has none: its signature."""
    positional = [_describe_parameter(each) for each in fields if each.init and not each.kw_only]
    keywords = [_describe_parameter(each) for each in fields if each.init and each.kw_only]
    return f"{cls.__name__}({', '.join(positional + ['*'] * bool(keywords) + keywords)})"
