"""What kind of thing an object is, and what a function takes. There are no frames or sources."""

from __future__ import annotations

from _model import BuiltinFunctionType, FunctionType, GeneratorType, MethodType, ModuleType

from ._signatures import Parameter, Signature, getfullargspec, signature, unwrap

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = [
    "Parameter",
    "Signature",
    "cleandoc",
    "getdoc",
    "getfullargspec",
    "getmembers",
    "getmro",
    "isabstract",
    "isbuiltin",
    "isclass",
    "isfunction",
    "isgenerator",
    "ismethod",
    "ismodule",
    "isroutine",
    "signature",
    "unwrap",
]


def isclass(object: Any) -> bool:
    return isinstance(object, type)


def ismodule(object: Any) -> bool:
    return isinstance(object, ModuleType)


def isfunction(object: Any) -> bool:
    return isinstance(object, FunctionType)


def ismethod(object: Any) -> bool:
    return isinstance(object, MethodType)


def isbuiltin(object: Any) -> bool:
    return isinstance(object, BuiltinFunctionType)


def isgenerator(object: Any) -> bool:
    return isinstance(object, GeneratorType)


def isroutine(object: Any) -> bool:
    cls = type(object)
    is_descriptor = hasattr(cls, "__get__") and not hasattr(cls, "__set__")
    return isinstance(object, (FunctionType, MethodType, BuiltinFunctionType)) or is_descriptor


def isabstract(object: Any) -> bool:
    return isinstance(object, type) and bool(getattr(object, "__abstractmethods__", None))


def getmro(cls: Any) -> tuple[Any, ...]:
    return cls.__mro__


def getmembers(object: Any, predicate: Any = None) -> list[tuple[str, Any]]:
    members = []
    for name in dir(object):
        try:
            value = getattr(object, name)
        except AttributeError:
            continue
        if predicate is None or predicate(value):
            members.append((name, value))
    return members


def cleandoc(doc: str) -> str:
    first, *rest = doc.expandtabs().split("\n")
    margin = min([len(line) - len(line.lstrip()) for line in rest if line.strip()], default=0)
    return "\n".join([first.lstrip(), *[line[margin:] for line in rest]]).strip("\n")


def getdoc(object: Any) -> str | None:
    sources: Any = [object]
    if isinstance(object, type):
        sources = object.__mro__[:-1]
    elif isinstance(object, MethodType):
        bases = type(object.__self__).__mro__
        sources += [
            getattr(base, object.__name__) for base in bases if hasattr(base, object.__name__)
        ]
    for source in sources:
        if isinstance(getattr(source, "__doc__", None), str):
            return cleandoc(source.__doc__)
    return None
