"""Functions and properties that remember their results."""

from __future__ import annotations

from collections import namedtuple

from _model import GenericAlias, is_mentioned

from ._wrappers import _ABSENT, update_wrapper

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_CacheInfo: Any = namedtuple("CacheInfo", "hits misses maxsize currsize", module="functools")


def _key_of(args: Any, kwargs: Any, typed: bool) -> Any:
    if not kwargs and not typed:
        return args[0] if len(args) == 1 and type(args[0]) in (int, str) else args
    types = [type(value) for value in (*args, *kwargs.values())] if typed else ()
    return (*args, _ABSENT, *kwargs.items(), *types)


def _memoize(function: Any, maxsize: int | None, typed: bool) -> Any:
    # The results are in order of last use, if their number is bounded.
    results = {}
    hits = misses = 0

    def wrapper(*args: Any, **kwargs: Any) -> Any:
        nonlocal hits, misses
        if maxsize == 0:
            misses += 1
            return function(*args, **kwargs)
        key = _key_of(args, kwargs, typed)
        result = results.get(key, _ABSENT)
        if result is _ABSENT:
            misses += 1
            result = results[key] = function(*args, **kwargs)
            if maxsize is not None and len(results) > maxsize:
                del results[next(iter(results))]
        else:
            hits += 1
            if maxsize is not None:
                del results[key]
                results[key] = result
        return result

    def cache_clear() -> None:
        nonlocal hits, misses
        hits = misses = 0
        results.clear()

    cached = update_wrapper(wrapper, function)
    cached.cache_clear = cache_clear
    if is_mentioned("cache_info"):
        cached.cache_info = lambda: _CacheInfo(hits, misses, maxsize, len(results))
    if is_mentioned("cache_parameters"):
        cached.cache_parameters = lambda: {"maxsize": maxsize, "typed": typed}
    return cached


def lru_cache(maxsize: Any = 128, typed: bool = False) -> Any:
    if isinstance(maxsize, int):
        maxsize = max(maxsize, 0)
    elif callable(maxsize):
        return _memoize(maxsize, 128, typed)
    elif maxsize is not None:
        raise TypeError("Expected first argument to be an integer, a callable, or None")
    return lambda user_function: _memoize(user_function, maxsize, typed)


def cache(user_function: Any, /) -> Any:
    return _memoize(user_function, None, False)


class cached_property:
    __module__ = "functools"

    def __init__(self, func: Any) -> None:
        self.func = func
        self.attrname = None
        self.__doc__ = func.__doc__

    def __set_name__(self, owner: Any, name: str) -> None:
        if self.attrname not in (None, name):
            raise TypeError(
                "Cannot assign the same cached_property to two different names "
                f"({self.attrname!r} and {name!r})."
            )
        self.attrname = name

    def __get__(self, instance: Any, owner: Any = None) -> Any:
        if instance is None:
            return self
        if self.attrname is None:
            raise TypeError(
                "Cannot use cached_property instance without calling __set_name__ on it."
            )
        value = self.func(instance)
        try:
            object.__setattr__(instance, self.attrname, value)
        except AttributeError:
            raise TypeError(
                f"No '__dict__' attribute on {type(instance).__name__!r} instance "
                f"to cache {self.attrname!r} property."
            ) from None
        return value

    def __class_getitem__(cls, item: Any) -> Any:
        return GenericAlias(cls, item)
