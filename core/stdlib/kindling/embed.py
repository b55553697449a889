"""Calls between a program and the application that embeds it.

Kindling reads the decorators from the source. Under CPython they leave a function as it is.
"""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any, TypeVar, overload

    _Function = TypeVar("_Function", bound=Callable[..., Any])

    @overload
    def export(function: _Function, /) -> _Function: ...
    @overload
    def export(
        *types: object, result: object = None, name: str | None = None
    ) -> Callable[[_Function], _Function]: ...
    def export(*types: Any, result: Any = None, name: Any = None) -> Any: ...

    extern = export
else:

    def export(*types, result=None, name=None):
        """Lets the host call a function. Without arguments it reads the annotations."""
        is_bare = len(types) == 1 and callable(types[0]) and not isinstance(types[0], type)
        return types[0] if is_bare else lambda function: function

    def extern(*types, result=None, name=None):
        """Declares a function that the host supplies, whose body only CPython runs."""
        return export(*types)


class HostError(Exception):
    """An extern has failed. `message` and `traceback` are the host's."""

    def __init__(self, message: str, traceback: str = "") -> None:
        super().__init__(message)
        self.message = message
        self.traceback = traceback


def optional(declared: type) -> tuple[type, None]:
    """A string or a class for which the host may also pass None."""
    return declared, None
