"""The collector's switches. It runs when it likes, whatever they say."""

from __future__ import annotations

from _model import is_mentioned

__all__ = ["collect", "disable", "enable", "freeze", "get_threshold", "isenabled", "set_threshold"]


class _settings:
    is_enabled = True
    thresholds: tuple[int, ...] = (700, 10, 10)


def enable() -> None:
    _settings.is_enabled = True


def disable() -> None:
    _settings.is_enabled = False


def isenabled() -> bool:
    return _settings.is_enabled


def collect(generation: int = 2) -> int:
    """Only a weak reference can tell that a collection has run. Its finds are not counted."""
    if is_mentioned("weakref"):
        from _weakref import collect  # pyright: ignore

        collect()
    return 0


def freeze() -> None:
    pass


def set_threshold(first: int, /, *others: int) -> None:
    _settings.thresholds = (first, *others, *_settings.thresholds[1 + len(others) :])


def get_threshold() -> tuple[int, ...]:
    return _settings.thresholds
