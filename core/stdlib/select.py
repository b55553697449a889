"""Waiting for files, of which only regular ones can be told to be ready: they always are."""

from __future__ import annotations

import os
import time
from stat import S_ISREG
from termios import _descriptor_of  # pyright: ignore

from _model import unsupported

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

error = OSError


def select(rlist: Any, wlist: Any, xlist: Any, timeout: float | None = None, /) -> Any:
    if timeout is not None and timeout < 0:
        raise ValueError("timeout must be non-negative")
    readable, writable = list(rlist), list(wlist)
    for file in [*readable, *writable, *xlist]:
        if not S_ISREG(os.fstat(_descriptor_of(file)).st_mode):
            unsupported("`select` of what is no regular file")
    if not readable and not writable:
        time.sleep(unsupported("`select` of nothing, for ever") if timeout is None else timeout)
    return readable, writable, []
