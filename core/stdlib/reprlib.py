"""A guard for the `repr` of an object that may contain itself."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = ["recursive_repr"]


def recursive_repr(fillvalue: str = "...") -> Any:
    def decorate(show: Any) -> Any:
        being_shown = {}

        def __repr__(self: Any) -> str:
            key = id(self)
            if key in being_shown:
                return fillvalue
            being_shown[key] = None
            try:
                return show(self)
            finally:
                del being_shown[key]

        return __repr__

    return decorate
