"""Tuples whose items have names."""

from __future__ import annotations

from keyword import iskeyword

from _model import caller_module, is_mentioned, tuple_getter, tuple_new

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def _check_names(typename: str, names: list[str], rename: bool) -> None:
    for name in [typename, *names]:
        if not name.isidentifier():
            raise ValueError(f"Type names and field names must be valid identifiers: {name!r}")
        if iskeyword(name):
            raise ValueError(f"Type names and field names cannot be a keyword: {name!r}")
    for index, name in enumerate(names):
        if name.startswith("_") and not rename:
            raise ValueError(f"Field names cannot start with an underscore: {name!r}")
        if name in names[:index]:
            raise ValueError(f"Encountered duplicate field name: {name!r}")


def _renamed(names: list[str]) -> list[str]:
    return [
        name
        if name.isidentifier() and not (iskeyword(name) or name[0] == "_" or name in names[:index])
        else f"_{index}"
        for index, name in enumerate(names)
    ]


def namedtuple(
    typename: str,
    field_names: Any,
    *,
    rename: bool = False,
    defaults: Any = None,
    module: Any = None,
) -> Any:
    if isinstance(field_names, str):
        field_names = field_names.replace(",", " ").split()
    typename = str(typename)
    names = [str(name) for name in field_names]
    if is_mentioned("rename"):
        names = _renamed(names) if rename else names
    _check_names(typename, names, rename)
    fields = tuple(names)
    values = () if defaults is None else tuple(defaults)
    if len(values) > len(fields):
        raise TypeError("Got more default values than field names")
    field_defaults = dict(zip(fields[len(fields) - len(values) :], values))

    def __repr__(self: Any) -> str:
        shown = [f"{name}={value!r}" for name, value in zip(fields, tuple.__iter__(self))]
        return f"{self.__class__.__name__}({', '.join(shown)})"

    namespace = {
        "__module__": caller_module() if module is None else module,
        "__doc__": f"{typename}({', '.join(fields)}{',' * (len(fields) == 1)})",
        "__slots__": (),
        "__new__": tuple_new(typename + ".__new__", fields, field_defaults),
        "__repr__": __repr__,
        "__getnewargs__": lambda self: tuple(self),
        "__match_args__": fields,
        "_fields": fields,
        "_field_defaults": field_defaults,
    }
    if is_mentioned("_make") or is_mentioned("_replace"):

        def _make(cls: Any, iterable: Any) -> Any:
            made = tuple.__new__(cls, iterable)
            if len(made) != len(fields):
                raise TypeError(f"Expected {len(fields)} arguments, got {len(made)}")
            return made

        def _replace(self: Any, /, **changes: Any) -> Any:
            made = self._make([changes.pop(name, value) for name, value in zip(fields, self)])
            if changes:
                raise ValueError(f"Got unexpected field names: {list(changes)!r}")
            return made

        namespace.update(_make=classmethod(_make), _replace=_replace)
    if is_mentioned("_asdict"):
        namespace["_asdict"] = lambda self: dict(zip(fields, self))
    for index, name in enumerate(fields):
        namespace[name] = tuple_getter(index, f"Alias for field number {index}")
    return type(typename, (tuple,), namespace)
