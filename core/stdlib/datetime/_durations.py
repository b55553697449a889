"""`timedelta`, a whole number of microseconds."""

from __future__ import annotations

from _reflection import named_in_full

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_SECOND = 1000000
_DAY = 86400 * _SECOND


def _nearest(top: int, bottom: int) -> int:
    """`top / bottom` as an int. A tie goes to the even one."""
    low, rest = divmod(top, bottom)
    return low + (abs(2 * rest) + low % 2 > abs(bottom))


class _Ordered:
    """A value that compares with those of its kind by `_ticks`."""

    _kind: str
    _ticks: int

    def _is_like(self, other: Any) -> bool:
        return isinstance(other, _Ordered) and other._kind == self._kind

    def __eq__(self, other: Any) -> Any:
        return self._ticks == other._ticks if self._is_like(other) else NotImplemented

    def __lt__(self, other: Any) -> Any:
        return self._ticks < other._ticks if self._is_like(other) else NotImplemented

    def __le__(self, other: Any) -> Any:
        return self._ticks <= other._ticks if self._is_like(other) else NotImplemented

    def __gt__(self, other: Any) -> Any:
        return self._ticks > other._ticks if self._is_like(other) else NotImplemented

    def __ge__(self, other: Any) -> Any:
        return self._ticks >= other._ticks if self._is_like(other) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._ticks)

    def _show(self, arguments: Any) -> str:
        prefix = "datetime." if type(self).__module__ == "datetime" else ""
        return f"{prefix}{type(self).__name__}({', '.join([str(each) for each in arguments])})"


@named_in_full
class timedelta(_Ordered):
    __module__ = "datetime"
    _kind = "timedelta"

    def __init__(
        self, days=0, seconds=0, microseconds=0, milliseconds=0, minutes=0, hours=0, weeks=0
    ) -> None:
        amounts: Any = (days, seconds, microseconds, milliseconds, minutes, hours, weeks)
        units = (_DAY, _SECOND, 1, 1000, 60 * _SECOND, 3600 * _SECOND, 7 * _DAY)
        names = ("days", "seconds", "microseconds", "milliseconds", "minutes", "hours", "weeks")
        whole, fraction = 0, 0.0
        for amount, unit, name in zip(amounts, units, names):
            if not isinstance(amount, (int, float)):
                raise TypeError(
                    f"unsupported type for timedelta {name} component: {type(amount).__name__}"
                )
            rest = (amount - int(amount)) * unit
            whole += int(amount) * unit + int(rest)
            fraction += rest - int(rest)
        self._ticks = whole - whole % 2 + round(whole % 2 + fraction)
        self.days = self._ticks // _DAY
        self.seconds, self.microseconds = divmod(self._ticks % _DAY, _SECOND)
        if abs(self.days) > 999999999:
            raise OverflowError(f"days={self.days}; must have magnitude <= 999999999")

    def total_seconds(self) -> float:
        return self._ticks / _SECOND

    def __repr__(self) -> str:
        parts = (
            ("days", self.days),
            ("seconds", self.seconds),
            ("microseconds", self.microseconds),
        )
        return self._show([f"{name}={count}" for name, count in parts if count] or [0])

    def __str__(self) -> str:
        days = f"{self.days} day{'s' * (abs(self.days) != 1)}, " if self.days else ""
        clock = f"{self.seconds // 3600}:{self.seconds // 60 % 60:02}:{self.seconds % 60:02}"
        return days + clock + (f".{self.microseconds:06}" if self.microseconds else "")

    def __bool__(self) -> bool:
        return self._ticks != 0

    def __neg__(self) -> timedelta:
        return timedelta(0, 0, -self._ticks)

    def __pos__(self) -> timedelta:
        return timedelta(0, 0, self._ticks)

    def __abs__(self) -> timedelta:
        return timedelta(0, 0, abs(self._ticks))

    def __add__(self, other: Any) -> Any:
        return (
            timedelta(0, 0, self._ticks + other._ticks) if self._is_like(other) else NotImplemented
        )

    def __sub__(self, other: Any) -> Any:
        return (
            timedelta(0, 0, self._ticks - other._ticks) if self._is_like(other) else NotImplemented
        )

    def __mod__(self, other: Any) -> Any:
        return (
            timedelta(0, 0, self._ticks % other._ticks) if self._is_like(other) else NotImplemented
        )

    def __divmod__(self, other: Any) -> Any:
        return (self // other, self % other) if self._is_like(other) else NotImplemented

    def __mul__(self, factor: Any) -> Any:
        if not isinstance(factor, (int, float)):
            return NotImplemented
        top, bottom = factor.as_integer_ratio()
        return timedelta(0, 0, _nearest(self._ticks * top, bottom))

    __rmul__ = __mul__

    def __truediv__(self, other: Any) -> Any:
        if not isinstance(other, (int, float)):
            return self._ticks / other._ticks if self._is_like(other) else NotImplemented
        top, bottom = other.as_integer_ratio()
        return timedelta(0, 0, _nearest(self._ticks * bottom, top))

    def __floordiv__(self, other: Any) -> Any:
        if isinstance(other, int):
            return timedelta(0, 0, self._ticks // other)
        return self._ticks // other._ticks if self._is_like(other) else NotImplemented
