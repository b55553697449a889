"""The modes of a terminal, as far as `termios` goes."""

from __future__ import annotations

from termios import TCSAFLUSH, tcgetattr

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = ["setcbreak", "setraw"]


def setraw(fd: Any, when: int = TCSAFLUSH) -> None:
    tcgetattr(fd)


def setcbreak(fd: Any, when: int = TCSAFLUSH) -> None:
    tcgetattr(fd)
