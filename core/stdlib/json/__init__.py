"""JSON to and from text."""

from __future__ import annotations

from .decoder import JSONDecodeError, JSONDecoder
from .encoder import JSONEncoder

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = ["JSONDecodeError", "JSONDecoder", "JSONEncoder", "dump", "dumps", "load", "loads"]


def dumps(obj: Any, *, cls: Any = None, **options: Any) -> str:
    return (cls or JSONEncoder)(**options).encode(obj)


def dump(obj: Any, fp: Any, *, cls: Any = None, **options: Any) -> None:
    for chunk in (cls or JSONEncoder)(**options).iterencode(obj):
        fp.write(chunk)


def _decode_bytes(data: Any) -> str:
    """JSON starts with ASCII, so its first bytes tell its encoding."""
    if data[:4] in (b"\0\0\xfe\xff", b"\xff\xfe\0\0"):
        encoding = "utf-32"
    elif data[:2] in (b"\xfe\xff", b"\xff\xfe"):
        encoding = "utf-16"
    elif len(data) > 1 and not data[0]:
        encoding = "utf-16-be" if data[1] else "utf-32-be"
    elif len(data) > 1 and not data[1]:
        encoding = "utf-32-le" if data[2:4] == b"\0\0" else "utf-16-le"
    else:
        data, encoding = data[3:] if data[:3] == b"\xef\xbb\xbf" else data, "utf-8"
    return data.decode(encoding, "surrogatepass")


def loads(s: Any, *, cls: Any = None, **options: Any) -> Any:
    if not isinstance(s, str):
        if not hasattr(s, "decode"):
            raise TypeError(
                f"the JSON object must be str, bytes or bytearray, not {type(s).__name__}"
            )
        s = _decode_bytes(s)
    elif s[:1] == "\ufeff":
        raise JSONDecodeError("Unexpected UTF-8 BOM (decode using utf-8-sig)", s, 0)
    return (cls or JSONDecoder)(**options).decode(s)


def load(fp: Any, **options: Any) -> Any:
    return loads(fp.read(), **options)
