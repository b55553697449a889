"""What `os.stat` gives."""

from __future__ import annotations

import posix

from _records import Record

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_host: Any = posix


class stat_result(Record):
    # The times stand twice: in the tuple as ints, and then as the floats that the attributes give.
    _fields = (
        "st_mode", "st_ino", "st_dev", "st_nlink", "st_uid", "st_gid", "st_size", "st_atime",
        "st_mtime", "st_ctime", "st_atime", "st_mtime", "st_ctime", "st_blksize", "st_blocks",
        "st_rdev",
    )  # fmt: skip
    _title = "os.stat_result"
    _shown = 10
    __module__ = "os"


def status_of(path: Any, follows_links: bool) -> stat_result:
    return stat_result(_host._status(path, follows_links))
