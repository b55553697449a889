"""`date` and `datetime`, which count microseconds from the start of 1970."""

from __future__ import annotations

import time
from _operator import index

from _dates import _days_before, check_zone, date_at, formatted
from _reflection import named_in_full

from ._durations import _DAY, _SECOND, _Ordered, timedelta

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

MINYEAR = 1
MAXYEAR = 9999

_ORDINAL_OF_1970 = 719163
_FIELDS = ("year", "month", "day", "hour", "minute", "second", "microsecond")


def _within(value: Any, low: int, high: int, name: str) -> int:
    if not low <= index(value) <= high:
        raise ValueError(f"{name} must be in {low}..{high}")
    return index(value)


@named_in_full
class date(_Ordered):
    __module__ = "datetime"
    _kind = "date"
    _field_count = 3

    def __init__(self, year: int, month: int, day: int) -> None:
        if not MINYEAR <= index(year) <= MAXYEAR:
            raise ValueError(f"year {year} is out of range")
        start = _days_before(year, _within(month, 1, 12, "month"))
        if not 1 <= index(day) <= _days_before(year, month + 1) - start:
            raise ValueError("day is out of range for month")
        self.year = year
        self.month = month
        self.day = day
        self._ticks = (start + day - 1) * _DAY

    @classmethod
    def _at(cls: Any, ticks: int) -> Any:
        fields = (*date_at(ticks // _SECOND, "UTC")[:6], ticks % _SECOND)
        return cls(*fields[: cls._field_count])

    @classmethod
    def fromtimestamp(cls, timestamp: float) -> Any:
        check_zone()
        return cls._at(timedelta(0, timestamp)._ticks)

    @classmethod
    def today(cls) -> Any:
        return cls.fromtimestamp(time.time())

    @classmethod
    def fromordinal(cls, ordinal: int, /) -> Any:
        if ordinal < 1:
            raise ValueError("ordinal must be >= 1")
        return cls._at((ordinal - _ORDINAL_OF_1970) * _DAY)

    def _fields(self) -> dict[str, int]:
        return {name: getattr(self, name) for name in _FIELDS[: self._field_count]}

    def replace(self, *values: int, **changes: int) -> Any:
        return type(self)(**{**self._fields(), **dict(zip(_FIELDS, values)), **changes})

    def toordinal(self) -> int:
        return self._ticks // _DAY + _ORDINAL_OF_1970

    def weekday(self) -> int:
        return (self.toordinal() - 1) % 7

    def isoweekday(self) -> int:
        return self.weekday() + 1

    def isoformat(self) -> str:
        return f"{self.year:04}-{self.month:02}-{self.day:02}"

    def strftime(self, format: str) -> str:
        own = {"%f": f"{self._ticks % _SECOND:06}", "%z": "", "%Z": ""}
        pieces = format.split("%%")
        for code, text in own.items():
            pieces = [piece.replace(code, text) for piece in pieces]
        return formatted("%%".join(pieces), date_at(self._ticks // _SECOND, "UTC"))

    def ctime(self) -> str:
        return self.strftime("%a %b %e %T ") + f"{self.year:04}"

    def __format__(self, spec: str) -> str:
        return self.strftime(spec) if spec else str(self)

    def __str__(self) -> str:
        return self.isoformat()

    def __repr__(self) -> str:
        values = list(self._fields().values())
        while len(values) > 5 and not values[-1]:
            values.pop()
        return self._show(values)

    def _moved(self, span: timedelta, sign: int) -> Any:
        ticks = self._ticks + sign * (span.days * _DAY if self._kind == "date" else span._ticks)
        if not _days_before(MINYEAR, 1) <= ticks // _DAY < _days_before(MAXYEAR + 1, 1):
            raise OverflowError("date value out of range")
        return self._at(ticks)

    def __add__(self, other: Any) -> Any:
        return self._moved(other, 1) if isinstance(other, timedelta) else NotImplemented

    __radd__ = __add__

    def __sub__(self, other: Any) -> Any:
        if isinstance(other, timedelta):
            return self._moved(other, -1)
        return (
            timedelta(0, 0, self._ticks - other._ticks) if self._is_like(other) else NotImplemented
        )


@named_in_full
class datetime(date):
    __module__ = "datetime"
    _kind = "datetime"
    _field_count = 7
    tzinfo = None

    def __init__(self, year, month, day, hour=0, minute=0, second=0, microsecond=0) -> None:
        super().__init__(year, month, day)
        self.hour = _within(hour, 0, 23, "hour")
        self.minute = _within(minute, 0, 59, "minute")
        self.second = _within(second, 0, 59, "second")
        self.microsecond = _within(microsecond, 0, 999999, "microsecond")
        self._ticks += ((hour * 60 + minute) * 60 + second) * _SECOND + microsecond

    @classmethod
    def now(cls) -> Any:
        return cls.today()

    @classmethod
    def utcfromtimestamp(cls, timestamp: float, /) -> Any:
        return cls._at(timedelta(0, timestamp)._ticks)

    @classmethod
    def utcnow(cls) -> Any:
        return cls.utcfromtimestamp(time.time())

    def timestamp(self) -> float:
        check_zone()
        return self._ticks // _SECOND + self.microsecond / 1e6

    def date(self) -> Any:
        return date(self.year, self.month, self.day)

    def isoformat(self, sep: str = "T", timespec: str = "auto") -> str:
        lengths = {"hours": 2, "minutes": 5, "seconds": 8, "milliseconds": 12, "microseconds": 15}
        lengths["auto"] = 15 if self.microsecond else 8
        if timespec not in lengths:
            raise ValueError("Unknown timespec value")
        clock = f"{self.hour:02}:{self.minute:02}:{self.second:02}.{self.microsecond:06}"
        return super().isoformat() + sep + clock[: lengths[timespec]]

    def __str__(self) -> str:
        return self.isoformat(" ")
