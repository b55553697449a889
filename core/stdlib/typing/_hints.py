"""`get_type_hints`, which resolves forward references."""

from __future__ import annotations

import sys

from _annotations import evaluate
from _model import GenericAlias, UnionType

from ._aliases import ForwardRef, _AnnotatedAlias, _GenericAlias, _LiteralGenericAlias

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def _resolve(hint: Any, scope: Any, keeps_extras: bool, under_way: tuple[str, ...]) -> Any:
    text = hint.__forward_arg__ if issubclass(type(hint), ForwardRef) else hint
    if isinstance(text, str):
        if text in under_way:
            return ForwardRef(text)
        return _resolve(evaluate(text, *scope), scope, keeps_extras, (*under_way, text))
    is_alias = isinstance(hint, (_GenericAlias, GenericAlias, UnionType))
    if not is_alias or isinstance(hint, _LiteralGenericAlias) or not hasattr(hint, "__args__"):
        return hint
    args = tuple([_resolve(each, scope, keeps_extras, under_way) for each in hint.__args__])
    is_key_mark = repr(hint).startswith(("typing.Required[", "typing.NotRequired["))
    if not keeps_extras and (is_key_mark or isinstance(hint, _AnnotatedAlias)):
        return args[0]
    if args == hint.__args__:
        return hint
    if isinstance(hint, _GenericAlias):
        return hint.copy_with(args)
    if isinstance(hint, GenericAlias):
        kind: Any = type(hint)
        return kind(hint.__origin__, args)
    union = args[0]
    for member in args[1:]:
        union = union | member
    return union


def get_type_hints(
    obj: Any, globalns: Any = None, localns: Any = None, include_extras: bool = False
) -> dict[str, Any]:
    given = {**(globalns or {}), **(localns or {})}
    if getattr(obj, "__no_type_check__", False):
        return {}
    if isinstance(obj, type):
        sources = [
            (base.__dict__.get("__annotations__", {}), sys.modules.get(base.__module__), base)
            for base in obj.__mro__[::-1]
        ]
    else:
        if not callable(obj) and not hasattr(obj, "__annotations__"):
            raise TypeError(f"{obj!r} is not a module, class, method, or function.")
        owner = getattr(obj, "__func__", obj)
        while hasattr(owner, "__wrapped__"):
            owner = owner.__wrapped__
        sources = [(getattr(obj, "__annotations__", {}), owner, object)]
    hints = {}
    for written, owner, cls in sources:
        inner = {name: value for name, value in cls.__dict__.items() if isinstance(value, type)}
        for name, hint in written.items():
            hint = type(None) if hint is None else hint
            hints[name] = _resolve(hint, (owner, {**inner, **given}), include_extras, ())
    return hints
