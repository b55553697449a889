"""Functions that choose an implementation by the class of their first argument."""

from __future__ import annotations

from abc import get_cache_token

from _annotations import evaluate
from _model import MappingProxyType, UnionType

from ._wrappers import update_wrapper

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def _classes_in(hint: Any) -> Any:
    """The classes that a class or a union of classes names, or None for anything else."""
    if isinstance(hint, type):
        return (hint,)
    if isinstance(hint, UnionType) or type(hint).__name__ == "_UnionGenericAlias":
        if all([isinstance(each, type) for each in hint.__args__]):
            return hint.__args__
    return None


def _annotated_classes(function: Any) -> Any:
    function = getattr(function, "__func__", function)
    annotations = getattr(function, "__annotations__", None)
    if not annotations:
        raise TypeError(
            f"Invalid first argument to `register()`: {function!r}. Use either "
            "`@register(some_class)` or plain `@register` on an annotated function."
        )
    name, hint = next(iter(annotations.items()))
    hint = evaluate(hint, function)
    classes = _classes_in(hint)
    if classes is None:
        raise TypeError(f"Invalid annotation for {name!r}. {hint!r} is not a class.")
    return classes


def _closest(cls: Any, registered: Any) -> Any:
    """The registered class that is nearest to `cls`, whether it is a base or an ABC of one."""
    order = cls.__mro__
    virtual = [each for each in registered if each not in order and issubclass(cls, each)]
    for base in order:
        if base in registered:
            return base
        # An ABC stands just after the last class of the order that implements it.
        later = order[order.index(base) + 1 :]
        here = [each for each in virtual if not any([issubclass(b, each) for b in later])]
        best = [a for a in here if not any([b is not a and issubclass(b, a) for b in here])]
        if len(best) > 1:
            raise RuntimeError(f"Ambiguous dispatch: {best[0]} or {best[1]}")
        if best:
            heirs = [b for b in later if b in registered and best[0] in b.__mro__]
            return heirs[0] if heirs else best[0]
    return object


def singledispatch(func: Any) -> Any:
    registry = {object: func}
    chosen = {}
    token = get_cache_token()
    title = getattr(func, "__name__", "singledispatch function")

    def dispatch(cls: Any) -> Any:
        nonlocal token
        if token != get_cache_token():
            token = get_cache_token()
            chosen.clear()
        found = chosen.get(cls)
        if found is None:
            found = chosen[cls] = registry[_closest(cls, registry)]
        return found

    def register(cls: Any, func: Any = None) -> Any:
        classes = _classes_in(cls)
        if classes is None:
            if func is not None:
                raise TypeError(
                    f"Invalid first argument to `register()`. {cls!r} is not a class or union type."
                )
            classes, func = _annotated_classes(cls), cls
        elif func is None:
            return lambda implementation: register(cls, implementation)
        for each in classes:
            registry[each] = func
        chosen.clear()
        return func

    def wrapper(*args: Any, **kwargs: Any) -> Any:
        if not args:
            raise TypeError(f"{title} requires at least 1 positional argument")
        return dispatch(args[0].__class__)(*args, **kwargs)

    generic = update_wrapper(wrapper, func)
    generic.register = register
    generic.dispatch = dispatch
    generic.registry = MappingProxyType(registry)
    return generic


class _BoundDispatcher:
    """A `singledispatchmethod` that was read from an instance or a class."""

    def __init__(self, method: Any, obj: Any, cls: Any) -> None:
        self._method = method
        self._obj = obj
        self._cls = cls
        self.__doc__ = method.func.__doc__

    def __call__(self, /, *args: Any, **kwargs: Any) -> Any:
        implementation = self._method.dispatcher.dispatch(args[0].__class__)
        return implementation.__get__(self._obj, self._cls)(*args, **kwargs)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._method if name == "register" else self._method.func, name)


class singledispatchmethod:
    __module__ = "functools"

    def __init__(self, func: Any) -> None:
        if not callable(func) and not hasattr(func, "__get__"):
            raise TypeError(f"{func!r} is not callable or a descriptor")
        self.dispatcher = singledispatch(func)
        self.func = func
        self.__isabstractmethod__ = getattr(func, "__isabstractmethod__", False)

    def register(self, cls: Any, method: Any = None) -> Any:
        return self.dispatcher.register(cls, method)

    def __get__(self, obj: Any, cls: Any = None) -> Any:
        return _BoundDispatcher(self, obj, cls)
