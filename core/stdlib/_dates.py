"""The calendar behind `time`. Its only time zone is UTC."""

from __future__ import annotations

import _time  # pyright: ignore

from _records import Record

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_DAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
_MONTHS = (
    "January", "February", "March", "April", "May", "June", "July", "August", "September",
    "October", "November", "December",
)  # fmt: skip
_COMPOUND = {
    "c": "%a %b %e %H:%M:%S %Y", "D": "%m/%d/%y", "x": "%m/%d/%y", "F": "%Y-%m-%d",
    "T": "%H:%M:%S", "X": "%H:%M:%S", "R": "%H:%M", "r": "%I:%M:%S %p", "h": "%b",
}  # fmt: skip
_LIMITS = (
    (1, 0, 12, "month"), (2, 0, 31, "day of month"), (3, 0, 23, "hour"), (4, 0, 59, "minute"),
    (5, 0, 61, "seconds"), (7, 0, 366, "day of year"),
)  # fmt: skip
_SECONDS_A_DAY = 86400
# 1970 began on a Thursday.
_FIRST_WEEKDAY = 3


class struct_time(Record):
    _fields = (
        "tm_year", "tm_mon", "tm_mday", "tm_hour", "tm_min", "tm_sec", "tm_wday", "tm_yday",
        "tm_isdst", "tm_zone", "tm_gmtoff",
    )  # fmt: skip
    _title = "time.struct_time"
    _shown = 9
    __module__ = "time"


def check_zone() -> None:
    _time._require_utc()


def _days_before(year: int, month: int) -> int:
    """From 1970 to the month's start. Years count from March here, so a leap day comes last."""
    year, month = divmod(year * 12 + month - 3, 12)
    return year * 365 + year // 4 - year // 100 + year // 400 + (153 * month + 2) // 5 - 719468


def date_at(seconds: float, zone: str) -> struct_time:
    days, rest = divmod(int(seconds // 1), _SECONDS_A_DAY)
    year, month = 1971 + days * 400 // 146097, 12
    while _days_before(year, 1) > days:
        year -= 1
    while _days_before(year, month) > days:
        month -= 1
    return struct_time((
        year, month, days - _days_before(year, month) + 1, rest // 3600, rest // 60 % 60, rest % 60,
        (days + _FIRST_WEEKDAY) % 7, days - _days_before(year, 1) + 1, 0, zone, 0,
    ))  # fmt: skip


def _check_shape(date: Any, function: str) -> None:
    if not isinstance(date, tuple):
        raise TypeError("Tuple or struct_time argument required")
    if len(date) != 9:
        raise TypeError(f"{function}(): illegal time tuple argument")


def seconds_at(date: Any) -> int:
    _check_shape(date, "mktime")
    days = _days_before(date[0], date[1]) + date[2] - 1
    return days * _SECONDS_A_DAY + date[3] * 3600 + date[4] * 60 + date[5]


def _number(code: str, date: Any) -> tuple[int, int, str] | None:
    """The value, the width and the padding of a numeric code."""
    year, month, day, hour, minute, second, weekday, day_of_year, _ = date
    day_of_year = day_of_year or 1
    value = {
        "d": day or 1, "e": day or 1, "m": month or 1, "y": year % 100, "C": year // 100, "Y": year,
        "H": hour, "k": hour, "I": hour % 12 or 12, "l": hour % 12 or 12, "M": minute, "S": second,
        "j": day_of_year, "u": weekday % 7 + 1, "w": (weekday + 1) % 7,
        "U": (day_of_year + 6 - (weekday + 1) % 7) // 7, "W": (day_of_year + 6 - weekday % 7) // 7,
    }.get(code)  # fmt: skip
    if value is None:
        return None
    return value, 3 if code == "j" else 1 if code in "uwYC" else 2, " " if code in "ekl" else "0"


def _field(code: str, date: Any) -> str:
    if code in _COMPOUND:
        return formatted(_COMPOUND[code], date)
    number = _number(code[-1:], date)
    if number is not None:
        return str(number[0]).rjust(0 if code[0] == "-" else number[1], number[2])
    day, month = _DAYS[date[6] % 7], _MONTHS[(date[1] or 1) - 1]
    text = {
        "A": day, "a": day[:3], "B": month, "b": month[:3], "p": "AM" if date[3] < 12 else "PM",
        "Z": getattr(date, "tm_zone", None) or "UTC", "z": "+0000", "n": "\n", "t": "\t", "%": "%",
        "": "%",
    }.get(code)  # fmt: skip
    return _time._unsupported(f"%{code} in time.strftime") if text is None else text


def formatted(format: str, date: Any) -> str:
    _check_shape(date, "strftime")
    for position, low, high, what in _LIMITS:
        if not low <= date[position] <= high:
            raise ValueError(f"{what} out of range")
    done = ""
    while True:
        plain, percent, format = format.partition("%")
        if not percent:
            return done + plain
        length = 2 if format[:1] == "-" else 1
        done += plain + _field(format[:length], date)
        format = format[length:]
