"""The base of `os.stat_result` and `time.struct_time`."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any


class Record(tuple):
    """A tuple whose items are named by `_fields`. The values past `_shown` are attributes alone."""

    _title: str
    _fields: tuple[str, ...]
    _shown: int

    def __new__(cls, sequence: Iterable[Any]) -> Any:
        values = tuple(sequence)
        if not cls._shown <= len(values) <= len(cls._fields):
            is_short = len(values) < cls._shown
            bound = f"least {cls._shown}" if is_short else f"most {len(cls._fields)}"
            raise TypeError(
                f"{cls._title}() takes an at {bound}-sequence ({len(values)}-sequence given)"
            )
        self = tuple.__new__(cls, values[: cls._shown])
        for position, name in enumerate(cls._fields):
            setattr(self, name, values[position] if position < len(values) else None)
        return self

    def __repr__(self) -> str:
        shown = ", ".join([f"{self._fields[i]}={self[i]!r}" for i in range(self._shown)])
        return f"{self._title}({shown})"
