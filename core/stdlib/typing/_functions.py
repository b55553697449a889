"""The functions of `typing`, most of which speak only to a type checker."""

from __future__ import annotations

from _model import GenericAlias, UnionType, caller_module

from ._aliases import Annotated, _AnnotatedAlias, _GenericAlias, _Hint

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

Text = str


def cast(typ: Any, val: Any) -> Any:
    return val


def assert_type(val: Any, typ: Any, /) -> Any:
    return val


def assert_never(arg: Any, /) -> Any:
    shown = repr(arg)
    shown = shown if len(shown) <= 100 else shown[:100] + "..."
    raise AssertionError(f"Expected code to be unreachable, but got: {shown}")


def reveal_type(obj: Any, /) -> Any:
    import sys

    print(f"Runtime type is {type(obj).__name__!r}", file=sys.stderr)
    return obj


def _overload_dummy(*args: Any, **kwds: Any) -> Any:
    raise NotImplementedError(
        "You should not call an overloaded function. A series of @overload-decorated functions "
        "outside a stub module should always be followed by an implementation that is not "
        "@overload-ed."
    )


def overload(func: Any) -> Any:
    return _overload_dummy


def _mark(target: Any, name: str, value: Any) -> Any:
    try:
        setattr(target, name, value)
    except (AttributeError, TypeError):
        pass
    return target


def final(f: Any) -> Any:
    return _mark(f, "__final__", True)


def no_type_check(arg: Any) -> Any:
    return _mark(arg, "__no_type_check__", True)


def dataclass_transform(
    *,
    eq_default: bool = True,
    order_default: bool = False,
    kw_only_default: bool = False,
    field_specifiers: Any = (),
    **kwargs: Any,
) -> Any:
    options = {
        "eq_default": eq_default,
        "order_default": order_default,
        "kw_only_default": kw_only_default,
        "field_specifiers": field_specifiers,
        "kwargs": kwargs,
    }
    return lambda target: _mark(target, "__dataclass_transform__", options)


class NewType(_Hint):
    __module__ = "typing"

    def __init__(self, name: str, tp: Any) -> None:
        self.__qualname__ = name
        self.__name__ = name.split(".")[-1]
        self.__supertype__ = tp
        self.__module__ = caller_module()

    def __call__(self, value: Any, /) -> Any:
        return value

    def __repr__(self) -> str:
        return f"{self.__module__}.{self.__qualname__}"


def get_origin(tp: Any) -> Any:
    if isinstance(tp, _AnnotatedAlias):
        return Annotated
    if isinstance(tp, (_GenericAlias, GenericAlias)):
        return tp.__origin__
    return UnionType if isinstance(tp, UnionType) else None


def get_args(tp: Any) -> tuple[Any, ...]:
    if isinstance(tp, _AnnotatedAlias):
        return (tp.__origin__, *tp.__metadata__)
    if hasattr(type(tp), "_parameter_list"):
        return (type(tp)._parameter_list(tp), tp.__args__[-1])
    is_alias = isinstance(tp, (_GenericAlias, GenericAlias, UnionType))
    return getattr(tp, "__args__", ()) if is_alias else ()
