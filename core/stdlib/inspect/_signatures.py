"""The parameters of anything that can be called."""

from __future__ import annotations

from collections import namedtuple
from enum import IntEnum

from _model import FunctionType, MappingProxyType, MethodType, is_mentioned, unsupported
from _reflection import signature_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class _empty:
    __module__ = "inspect"


class _ParameterKind(IntEnum):
    __module__ = "inspect"
    POSITIONAL_ONLY = 0
    POSITIONAL_OR_KEYWORD = 1
    VAR_POSITIONAL = 2
    KEYWORD_ONLY = 3
    VAR_KEYWORD = 4

    def __str__(self) -> str:
        return self.name


def _show_annotation(hint: Any) -> str:
    if type(hint).__module__ == "typing":
        return repr(hint).replace("typing.", "")
    if not isinstance(hint, type):
        return repr(hint)
    return f"{hint.__module__}.{hint.__qualname__}".removeprefix("builtins.")


class Parameter:
    __module__ = "inspect"
    POSITIONAL_ONLY = _ParameterKind.POSITIONAL_ONLY
    POSITIONAL_OR_KEYWORD = _ParameterKind.POSITIONAL_OR_KEYWORD
    VAR_POSITIONAL = _ParameterKind.VAR_POSITIONAL
    KEYWORD_ONLY = _ParameterKind.KEYWORD_ONLY
    VAR_KEYWORD = _ParameterKind.VAR_KEYWORD
    empty = _empty

    def __init__(self, name: str, kind: Any, *, default: Any = _empty, annotation: Any = _empty):
        self.name = name
        self.kind = _ParameterKind(kind)
        self.default = default
        self.annotation = annotation

    def __str__(self) -> str:
        text = ("", "", "*", "", "**")[self.kind] + self.name
        if self.annotation is not _empty:
            text += ": " + _show_annotation(self.annotation)
        if self.default is not _empty:
            text += ("=" if self.annotation is _empty else " = ") + repr(self.default)
        return text

    def __repr__(self) -> str:
        return f'<Parameter "{self}">'

    def __eq__(self, other: object) -> bool:
        names = ("name", "kind", "default", "annotation")
        return isinstance(other, Parameter) and all(
            [getattr(self, n) == getattr(other, n) for n in names]
        )

    def __hash__(self) -> int:
        return hash(self.name)


class Signature:
    __module__ = "inspect"
    empty = _empty

    def __init__(self, parameters: Any = None, *, return_annotation: Any = _empty) -> None:
        self.parameters = MappingProxyType({each.name: each for each in parameters or ()})
        self.return_annotation = return_annotation

    def __str__(self) -> str:
        kinds = [each.kind for each in self.parameters.values()]
        parts = [str(each) for each in self.parameters.values()]
        if Parameter.KEYWORD_ONLY in kinds and Parameter.VAR_POSITIONAL not in kinds:
            parts.insert(kinds.index(Parameter.KEYWORD_ONLY), "*")
        if Parameter.POSITIONAL_ONLY in kinds:
            parts.insert(kinds.count(Parameter.POSITIONAL_ONLY), "/")
        result = self.return_annotation
        return f"({', '.join(parts)})" + (
            "" if result is _empty else f" -> {_show_annotation(result)}"
        )

    def __repr__(self) -> str:
        return f"<Signature {self}>"

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Signature) or self.return_annotation != other.return_annotation:
            return False
        return list(self.parameters.values()) == list(other.parameters.values())

    def __hash__(self) -> int:
        return hash(tuple(self.parameters))


def unwrap(func: Any) -> Any:
    while hasattr(func, "__wrapped__"):
        func = func.__wrapped__
    return func


def _of_function(function: Any) -> Signature:
    names, only_count, positional, has_rest, has_named, optional, starred = signature_of(function)
    hints = getattr(function, "__annotations__", {})
    values = [*(getattr(function, "__defaults__", None) or ())]
    values += (getattr(function, "__kwdefaults__", None) or {}).values()
    defaults = dict(zip(optional, values))
    if isinstance(function, FunctionType) and len(starred) != has_rest + has_named:
        unsupported(f"the names of the `*` and `**` parameters of `{function.__qualname__}`")
    if len(defaults) != len(optional) or len(starred) != has_rest + has_named:
        raise ValueError(f"no signature found for builtin {function!r}")
    kinds = [(name, 0 if at < only_count else 1) for at, name in enumerate(names[:positional])]
    kinds += [(name, 2) for name in starred[:has_rest]] + [(name, 3) for name in names[positional:]]
    kinds += [(name, 4) for name in starred[has_rest:]]
    parameters = [
        Parameter(
            name, kind, default=defaults.get(name, _empty), annotation=hints.get(name, _empty)
        )
        for name, kind in kinds
    ]
    return Signature(parameters, return_annotation=hints.get("return", _empty))


def _applied(full: Signature, count: int, keywords: Any) -> Signature:
    """What is left of a signature when `count` arguments and some keywords are given."""
    left = []
    is_by_name = False
    for at, each in enumerate(full.parameters.values()):
        is_by_name = is_by_name or each.name in keywords
        if each.kind == Parameter.VAR_POSITIONAL:
            left += [] if is_by_name else [each]
        elif each.kind > Parameter.VAR_POSITIONAL or at >= count:
            kind = max(each.kind, Parameter.KEYWORD_ONLY) if is_by_name else each.kind
            default = keywords.get(each.name, each.default)
            left.append(Parameter(each.name, kind, default=default, annotation=each.annotation))
    return Signature(left, return_annotation=full.return_annotation)


def _constructor_of(cls: Any) -> Any:
    if isinstance(type(cls).__call__, FunctionType):
        return type(cls).__call__
    for base in cls.__mro__[:-1]:
        for name in ("__new__", "__init__"):
            if name in base.__dict__:
                if not isinstance(getattr(base, name), FunctionType):
                    raise ValueError(f"no signature found for builtin type {cls!r}")
                return getattr(base, name)
    return lambda self: None


def signature(obj: Any, *, follow_wrapped: bool = True) -> Signature:
    if not callable(obj):
        raise TypeError(f"{obj!r} is not a callable object")
    if isinstance(obj, MethodType):
        return _applied(signature(obj.__func__, follow_wrapped=follow_wrapped), 1, {})
    if follow_wrapped and hasattr(obj, "__wrapped__"):
        return signature(unwrap(obj))
    if signature_of(obj) is not None:
        is_bound = not isinstance(obj, FunctionType) and " method " in repr(obj)
        return _applied(_of_function(obj), int(is_bound), {})
    if is_mentioned("partial"):
        from functools import partial

        if isinstance(obj, partial):
            return _applied(signature(obj.func), len(obj.args), obj.keywords)
    call = _constructor_of(obj) if isinstance(obj, type) else type(obj).__call__
    return _applied(signature(call), 1, {})


_FIELDS = "args varargs varkw defaults kwonlyargs kwonlydefaults annotations"
FullArgSpec: Any = namedtuple("FullArgSpec", _FIELDS, module="inspect")


def getfullargspec(func: Any) -> Any:
    try:
        found = signature(getattr(func, "__func__", func), follow_wrapped=False)
    except (TypeError, ValueError) as error:
        raise TypeError("unsupported callable") from error
    parameters = list(found.parameters.values())
    names = [[each.name for each in parameters if each.kind == kind] for kind in range(5)]
    given = [each for each in parameters if each.default is not _empty]
    hints = {each.name: each.annotation for each in parameters}
    hints = {"return": found.return_annotation, **hints}
    return FullArgSpec(
        names[0] + names[1],
        names[2][0] if names[2] else None,
        names[4][0] if names[4] else None,
        tuple([each.default for each in given if each.name not in names[3]]) or None,
        names[3],
        {each.name: each.default for each in given if each.name in names[3]} or None,
        {name: hint for name, hint in hints.items() if hint is not _empty},
    )
