"""Encoding and decoding by the name of a text encoding."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = ["BOM_UTF8", "decode", "encode"]

BOM_UTF8 = b"\xef\xbb\xbf"


def encode(obj: str, encoding: str = "utf-8", errors: str = "strict") -> bytes:
    return str.encode(obj, encoding, errors)


def decode(obj: Any, encoding: str = "utf-8", errors: str = "strict") -> str:
    if isinstance(obj, str):
        # The codecs of escapes alone take text, which they read as its UTF-8.
        if not encoding.lower().replace("-", "_").endswith("unicode_escape"):
            raise TypeError(
                f"decoding with {encoding!r} codec failed "
                "(TypeError: a bytes-like object is required, not 'str')"
            )
        obj = obj.encode()
    return str(obj, encoding, errors)
