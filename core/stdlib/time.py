"""Clocks and dates."""

from __future__ import annotations

from _time import monotonic, perf_counter, process_time, time  # pyright: ignore
from _time import sleep as sleep  # noqa: PLC0414  # pyright: ignore

from _dates import check_zone, date_at, formatted, seconds_at
from _dates import struct_time as struct_time  # noqa: PLC0414

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def time_ns() -> int:
    return int(time() * 1e9)


def monotonic_ns() -> int:
    return int(monotonic() * 1e9)


def perf_counter_ns() -> int:
    return int(perf_counter() * 1e9)


def process_time_ns() -> int:
    return int(process_time() * 1e9)


def thread_time() -> float:
    return process_time()


def gmtime(seconds: float | None = None, /) -> Any:
    return date_at(time() if seconds is None else seconds, "GMT")


def localtime(seconds: float | None = None, /) -> Any:
    check_zone()
    return date_at(time() if seconds is None else seconds, "UTC")


def mktime(date: Any, /) -> float:
    check_zone()
    return float(seconds_at(date))


def strftime(format: str, date: Any = None, /) -> str:
    return formatted(format, localtime() if date is None else date)


def asctime(date: Any = None, /) -> str:
    return strftime("%c", date)


def ctime(seconds: float | None = None, /) -> str:
    return asctime(localtime(seconds))
