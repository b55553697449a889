"""The collector's switches. It is the host's, and runs when it likes, which no program can see."""

from __future__ import annotations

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
    """Gives how many objects it found unreachable, which is none: it leaves them to the host."""
    return 0


def freeze() -> None:
    pass


def set_threshold(first: int, /, *others: int) -> None:
    _settings.thresholds = (first, *others, *_settings.thresholds[1 + len(others) :])


def get_threshold() -> tuple[int, ...]:
    return _settings.thresholds
