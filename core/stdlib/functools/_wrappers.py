"""`reduce`, partial application, and wrappers that pass for what they wrap."""

from __future__ import annotations

from reprlib import recursive_repr

from _model import GenericAlias, MethodType, attribute_items
from _reflection import named_in_full

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_ABSENT: Any = object()

WRAPPER_ASSIGNMENTS = ("__module__", "__name__", "__qualname__", "__doc__", "__annotations__")
WRAPPER_UPDATES = ("__dict__",)


def reduce(function: Any, iterable: Any, initial: Any = _ABSENT, /) -> Any:
    try:
        items = iter(iterable)
    except TypeError:
        raise TypeError("reduce() arg 2 must support iteration") from None
    result = next(items, _ABSENT) if initial is _ABSENT else initial
    if result is _ABSENT:
        raise TypeError("reduce() of empty iterable with no initial value")
    for item in items:
        result = function(result, item)
    return result


def update_wrapper(
    wrapper: Any, wrapped: Any, assigned: Any = WRAPPER_ASSIGNMENTS, updated: Any = WRAPPER_UPDATES
) -> Any:
    for name in assigned:
        value = getattr(wrapped, name, _ABSENT)
        if value is not _ABSENT:
            setattr(wrapper, name, value)
    for name in updated:
        if name != "__dict__":
            getattr(wrapper, name).update(getattr(wrapped, name, {}))
        elif not isinstance(wrapped, type):
            for key, value in attribute_items(getattr(wrapped, "__func__", wrapped)):
                setattr(wrapper, key, value)
    wrapper.__wrapped__ = wrapped
    return wrapper


def wraps(wrapped: Any, assigned: Any = WRAPPER_ASSIGNMENTS, updated: Any = WRAPPER_UPDATES) -> Any:
    return lambda wrapper: update_wrapper(wrapper, wrapped, assigned, updated)


def _show_arguments(args: Any, keywords: Any) -> list[str]:
    return [repr(each) for each in args] + [f"{key}={value!r}" for key, value in keywords.items()]


@named_in_full
class partial:
    __module__ = "functools"
    __slots__ = ("__dict__", "args", "func", "keywords")

    def __new__(cls, func: Any, /, *args: Any, **keywords: Any) -> Any:
        if not callable(func):
            raise TypeError("the first argument must be callable")
        if type(func) is partial:
            inner: Any = func
            func, args, keywords = inner.func, inner.args + args, {**inner.keywords, **keywords}
        self: Any = object.__new__(cls)
        self.func = func
        self.args = args
        self.keywords = keywords
        return self

    def __call__(self: Any, /, *args: Any, **keywords: Any) -> Any:
        if keywords or self.keywords:
            return self.func(*self.args, *args, **{**self.keywords, **keywords})
        return self.func(*(self.args + args))

    @recursive_repr()
    def __repr__(self: Any) -> str:
        title = "functools.partial" if type(self) is partial else type(self).__name__
        return f"{title}({', '.join(_show_arguments((self.func, *self.args), self.keywords))})"

    def __getnewargs__(self: Any) -> Any:
        return (self.func,)

    def __class_getitem__(cls, item: Any) -> Any:
        return GenericAlias(cls, item)


class partialmethod:
    __module__ = "functools"

    def __init__(self, func: Any, /, *args: Any, **keywords: Any) -> None:
        if not callable(func) and not hasattr(func, "__get__"):
            raise TypeError(f"{func!r} is not callable or a descriptor")
        if isinstance(func, partialmethod):
            func, args, keywords = func.func, func.args + args, {**func.keywords, **keywords}
        self.func: Any = func
        self.args = args
        self.keywords = keywords
        self.__isabstractmethod__ = getattr(func, "__isabstractmethod__", False)

    def __get__(self, obj: Any, cls: Any = None) -> Any:
        bound = self.func.__get__(obj, cls) if hasattr(self.func, "__get__") else self.func
        if bound is not self.func:
            applied = partial(bound, *self.args, **self.keywords)
            if hasattr(bound, "__self__"):
                applied.__self__ = bound.__self__
            return applied

        def method(receiver: Any, /, *args: Any, **keywords: Any) -> Any:
            return self.func(receiver, *self.args, *args, **{**self.keywords, **keywords})

        unbound: Any = method
        unbound.__isabstractmethod__ = self.__isabstractmethod__
        return unbound if obj is None else MethodType(unbound, obj)

    def __repr__(self) -> str:
        args = ", ".join(_show_arguments(self.args, {}))
        keywords = ", ".join(_show_arguments((), self.keywords))
        return f"functools.{type(self).__qualname__}({self.func}, {args}, {keywords})"
