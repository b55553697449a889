"""Hints for the JIT, with the names of `rpython.rlib.jit`.

Kindling reads the hints from the source. What they do as Python is what is here: nothing.
"""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence, Sized
    from typing import Any, TypeVar

    _Value = TypeVar("_Value")
    _Function = TypeVar("_Function", bound=Callable[..., Any])


class JitDriver:
    """Names the variables of an interpreter's loop that say where in the guest program it is.

    `greens` must be written out. The reds are all other variables, so `reds` changes nothing.
    """

    def __init__(
        self,
        greens: Sequence[str],
        reds: Sequence[str] | str = "auto",
        virtualizables: Sequence[str] = (),
        get_printable_location: Callable[..., str] | None = None,
        name: str = "jitdriver",
        **options: object,
    ) -> None:
        self.name = name
        self.get_printable_location = get_printable_location

    def jit_merge_point(self, /, **variables: object) -> None:
        """Stands at the top of the dispatch loop, and is given each green by name."""

    def can_enter_jit(self, /, **variables: object) -> None:
        """Says that the guest has jumped back, so the next merge point heads a loop."""

    def loop_header(self) -> None:
        """The same as `can_enter_jit`."""


def promote(value: _Value) -> _Value:
    """A trace takes the value as a constant, under a guard."""
    return value


def promote_string(text: _Value) -> _Value:
    """The same, comparing the text."""
    return text


def promote_unicode(text: _Value) -> _Value:
    return text


def hint(value: _Value, **hints: bool) -> _Value:
    """`promote=True` is `promote`, and so for strings. Other hints change nothing."""
    return value


def elidable(function: _Function) -> _Function:
    """Promises the same result for the same arguments, so a trace may fold or reuse a call."""
    return function


def purefunction(function: _Function) -> _Function:
    return function


def unroll_safe(function: _Function) -> _Function:
    """Lets a trace go through the function's loops."""
    return function


def dont_look_inside(function: _Function) -> _Function:
    """Makes a trace call the function."""
    return function


def we_are_jitted() -> bool:
    return False


def isconstant(value: object) -> bool:
    return False


def isvirtual(value: object) -> bool:
    return False


def loop_unrolling_heuristic(items: Sized, size: int, cutoff: int = 2) -> bool:
    return False


def set_param(driver: JitDriver | None, name: str, value: int | str) -> None:
    """Sets a parameter of the JIT, for all drivers."""


def set_user_param(driver: JitDriver | None, text: str) -> None:
    """Takes `off`, `default` or `name=value,...`."""
