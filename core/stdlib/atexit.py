"""Functions to call when the program ends. The run time calls `_run_exitfuncs`."""

from __future__ import annotations

import sys

from _model import format_exception

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = ["register", "unregister"]

_callbacks: list[tuple[Any, Any, Any]] = []


def register(func: Any, /, *args: Any, **kwargs: Any) -> Any:
    if not callable(func):
        raise TypeError("the first argument must be callable")
    _callbacks.append((func, args, kwargs))
    return func


def unregister(func: Any, /) -> None:
    _callbacks[:] = [entry for entry in _callbacks if entry[0] != func]


def _run_exitfuncs() -> None:
    for entry in _callbacks[::-1]:
        func, args, kwargs = entry
        try:
            if any([entry is each for each in _callbacks]):
                func(*args, **kwargs)
        except BaseException as error:
            print(f"Exception ignored in atexit callback: {func!r}", file=sys.stderr)
            print(format_exception(error), end="", file=sys.stderr)
    _callbacks.clear()
