"""Names for the built-in types that have none, and classes made by a call."""

from __future__ import annotations

from _model import (
    BuiltinFunctionType,
    CodeType,
    FunctionType,
    GeneratorType,
    GenericAlias,
    MappingProxyType,
    MethodType,
    ModuleType,
    TracebackType,
    UnionType,
    attribute_items,
)
from _reflection import named_in_full

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = [
    "BuiltinFunctionType",
    "BuiltinMethodType",
    "CodeType",
    "EllipsisType",
    "FunctionType",
    "GeneratorType",
    "GenericAlias",
    "LambdaType",
    "MappingProxyType",
    "MethodType",
    "ModuleType",
    "NoneType",
    "NotImplementedType",
    "SimpleNamespace",
    "TracebackType",
    "UnionType",
    "new_class",
    "prepare_class",
    "resolve_bases",
]

LambdaType = FunctionType
BuiltinMethodType = BuiltinFunctionType
NoneType = type(None)
EllipsisType = type(...)
NotImplementedType = type(NotImplemented)

_being_shown: set[int] = set()


@named_in_full
class SimpleNamespace:
    def __init__(self, /, **attributes: Any) -> None:
        for name, value in attributes.items():
            object.__setattr__(self, name, value)

    def __repr__(self) -> str:
        title = "namespace" if type(self) is SimpleNamespace else type(self).__name__
        if id(self) in _being_shown:
            return title + "(...)"
        _being_shown.add(id(self))
        try:
            shown = [f"{name}={value!r}" for name, value in attribute_items(self)]
        finally:
            _being_shown.remove(id(self))
        return f"{title}({', '.join(shown)})"

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, SimpleNamespace):
            return NotImplemented
        return dict(attribute_items(self)) == dict(attribute_items(other))


def resolve_bases(bases: Any) -> Any:
    resolved = []
    is_changed = False
    for base in bases:
        if isinstance(base, type) or not hasattr(base, "__mro_entries__"):
            resolved.append(base)
            continue
        entries = base.__mro_entries__(bases)
        if not isinstance(entries, tuple):
            raise TypeError("__mro_entries__ must return a tuple")
        resolved += entries
        is_changed = True
    return tuple(resolved) if is_changed else bases


def prepare_class(name: str, bases: Any = (), kwds: Any = None) -> tuple[Any, Any, Any]:
    keywords = dict(kwds or {})
    metaclass: Any = keywords.pop("metaclass", type(bases[0]) if bases else type)
    for base in bases if isinstance(metaclass, type) else ():
        if issubclass(type(base), metaclass):
            metaclass = type(base)
        elif not issubclass(metaclass, type(base)):
            raise TypeError(
                "metaclass conflict: the metaclass of a derived class must be a (non-strict) "
                "subclass of the metaclasses of all its bases"
            )
    prepare = getattr(metaclass, "__prepare__", None)
    return metaclass, prepare(name, bases, **keywords) if prepare else {}, keywords


def new_class(name: str, bases: Any = (), kwds: Any = None, exec_body: Any = None) -> Any:
    resolved = resolve_bases(bases)
    metaclass, namespace, keywords = prepare_class(name, resolved, kwds)
    if exec_body is not None:
        exec_body(namespace)
    if resolved is not bases:
        namespace["__orig_bases__"] = bases
    return metaclass(name, resolved, namespace, **keywords)
