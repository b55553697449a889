"""Warnings and their filters. There are no frames, so a warning is shown without its place."""

from __future__ import annotations

import sys

from _model import unsupported

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = ["catch_warnings", "filterwarnings", "resetwarnings", "simplefilter", "warn"]

_ACTIONS = ("error", "ignore", "always", "default", "module", "once")

# Each filter is an action, a test of the text or None, and a category. The first that fits decides.
filters: list[tuple[str, Any, Any]] = [
    ("ignore", None, PendingDeprecationWarning),
    ("ignore", None, ImportWarning),
    ("ignore", None, ResourceWarning),
]
_shown: set[Any] = set()
# The lists of the `catch_warnings(record=True)` blocks under way.
_records: list[Any] = []


class WarningMessage:
    def __init__(self, message: Any, category: Any) -> None:
        self.message = message
        self.category = category

    @property
    def filename(self) -> Any:
        unsupported("the file of a warning")

    @property
    def lineno(self) -> Any:
        unsupported("the line of a warning")


def warn(message: Any, category: Any = None, stacklevel: int = 1, source: Any = None) -> None:
    if isinstance(message, Warning):
        category = type(message)
    else:
        category = UserWarning if category is None else category
        if not (isinstance(category, type) and issubclass(category, Warning)):
            raise TypeError(f"category must be a Warning subclass, not '{type(category).__name__}'")
        message = category(message)
    text = str(message)
    fitting = (a for a, fits, c in filters if issubclass(category, c) and (not fits or fits(text)))
    action = next(fitting, "default")
    if action == "error":
        raise message
    if action == "ignore" or (action != "always" and (text, category) in _shown):
        return
    _shown.add((text, category))
    if _records:
        _records[-1].append(WarningMessage(message, category))
    else:
        print(f"{category.__name__}: {text}", file=sys.stderr)


def _add_filter(action: str, fits: Any, category: Any, append: bool) -> None:
    assert action in _ACTIONS, f"invalid action: {action!r}"
    filters.insert(len(filters) if append else 0, (action, fits, category))
    _shown.clear()


def simplefilter(action: str, category: Any = Warning, *, append: bool = False) -> None:
    _add_filter(action, None, category, append)


def filterwarnings(
    action: str, message: str = "", category: Any = Warning, *, append: bool = False
) -> None:
    import re

    _add_filter(action, re.compile(message, re.IGNORECASE).match, category, append)


def resetwarnings() -> None:
    filters.clear()
    _shown.clear()


class catch_warnings:
    def __init__(
        self, *, record: bool = False, action: Any = None, category: Any = Warning
    ) -> None:
        self._record = [] if record else None
        self._action = action
        self._category = category

    def __enter__(self) -> Any:
        self._saved = filters[:]
        _shown.clear()
        if self._action is not None:
            simplefilter(self._action, self._category)
        if self._record is not None:
            _records.append(self._record)
        return self._record

    def __exit__(self, *details: object) -> None:
        filters[:] = self._saved
        _shown.clear()
        if self._record is not None:
            _records.pop()
