"""Times a function. A statement in a string would need `exec`."""

from __future__ import annotations

from time import perf_counter

from _model import unsupported

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = ["default_timer", "repeat", "timeit"]

default_timer = perf_counter


def _nothing() -> None:
    pass


def timeit(stmt: Any, setup: Any = _nothing, timer: Any = perf_counter, number: int = 1000000):
    if not callable(stmt) or not callable(setup):
        unsupported("timing a statement that is given as text")
    setup()
    start = timer()
    for _ in range(number):
        stmt()
    return timer() - start


def repeat(stmt, setup=_nothing, timer=perf_counter, repeat=5, number=1000000) -> list[float]:
    return [timeit(stmt, setup, timer, number) for _ in range(repeat)]
