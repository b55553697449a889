"""A terminal's settings can't be reached, so this only fails rightly for what is no terminal."""

from __future__ import annotations

import errno
import os

from _model import unsupported

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

TCSANOW = 0
TCSADRAIN = 1
TCSAFLUSH = 2
TCIFLUSH = 0
TCOFLUSH = 1
TCIOFLUSH = 2
ISIG = 1
ICANON = 2
ECHO = 8
VTIME = 5
VMIN = 6


class error(Exception):
    pass


def _descriptor_of(file: Any) -> int:
    if isinstance(file, int):
        return file
    if not hasattr(file, "fileno"):
        raise TypeError("argument must be an int, or have a fileno() method.")
    return file.fileno()


def _fail(file: Any) -> Any:
    descriptor = _descriptor_of(file)
    if os.isatty(descriptor):
        unsupported("the settings of a terminal")
    number = errno.ENOTTY
    try:
        os.fstat(descriptor)
    except OSError:
        number = errno.EBADF
    raise error(number, os.strerror(number))


def tcgetattr(fd: Any, /) -> Any:
    _fail(fd)


def tcsetattr(fd: Any, when: int, attributes: Any, /) -> None:
    _fail(fd)


def tcflush(fd: Any, queue: int, /) -> None:
    _fail(fd)
