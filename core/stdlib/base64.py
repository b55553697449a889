"""Bytes as base 16, 32 and 64."""

from __future__ import annotations

from binascii import (
    Error,
    _ascii,  # pyright: ignore
    _binary,  # pyright: ignore
    _packed,  # pyright: ignore
    _spelled,  # pyright: ignore
    a2b_base64,
    b2a_base64,
    hexlify,
    unhexlify,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = [
    "b16decode",
    "b16encode",
    "b32decode",
    "b32encode",
    "b64decode",
    "b64encode",
    "decodebytes",
    "encodebytes",
    "standard_b64decode",
    "standard_b64encode",
    "urlsafe_b64decode",
    "urlsafe_b64encode",
]

_BASE_32 = b"ABCDEFGHIJKLMNOPQRSTUVWXYZ234567"
_BYTES_OF_LINE = 57


def _encoded(text: Any) -> bytes:
    return _ascii(text, "a bytes-like object or ASCII string")


def b64encode(s: Any, altchars: Any = None) -> bytes:
    text = b2a_base64(s, newline=False)
    if altchars is None:
        return text
    assert len(altchars) == 2, repr(altchars)
    return text.translate(bytes.maketrans(b"+/", altchars))


def b64decode(s: Any, altchars: Any = None, validate: bool = False) -> bytes:
    text = _encoded(s)
    if altchars is not None:
        altchars = _encoded(altchars)
        assert len(altchars) == 2, repr(altchars)
        text = text.translate(bytes.maketrans(altchars, b"+/"))
    return a2b_base64(text, strict_mode=validate)


def standard_b64encode(s: Any) -> bytes:
    return b64encode(s)


def standard_b64decode(s: Any) -> bytes:
    return b64decode(s)


def urlsafe_b64encode(s: Any) -> bytes:
    return b64encode(s, b"-_")


def urlsafe_b64decode(s: Any) -> bytes:
    return b64decode(s, b"-_")


def _not_text(s: Any) -> bytes:
    try:
        return _binary(s)
    except TypeError:
        raise TypeError(f"expected bytes-like object, not {type(s).__name__}") from None


def encodebytes(s: Any) -> bytes:
    data = _not_text(s)
    starts = range(0, len(data), _BYTES_OF_LINE)
    return b"".join([b2a_base64(data[at : at + _BYTES_OF_LINE]) for at in starts])


def decodebytes(s: Any) -> bytes:
    return a2b_base64(_not_text(s))


def b32encode(s: Any) -> bytes:
    return _spelled(s if isinstance(s, bytes) else memoryview(s).tobytes(), _BASE_32, 5, 8)


def b32decode(s: Any, casefold: bool = False, map01: Any = None) -> bytes:
    text = _encoded(s)
    if len(text) % 8:
        raise Error("Incorrect padding")
    if map01 is not None:
        text = text.translate(bytes.maketrans(b"01", b"O" + _encoded(map01)))
    digits = (text.upper() if casefold else text).rstrip(b"=")
    if digits.strip(_BASE_32):
        raise Error("Non-base32 digit found")
    if len(text) - len(digits) not in (0, 1, 3, 4, 6):
        raise Error("Incorrect padding")
    return _packed([_BASE_32.index(digit) for digit in digits], 5)


def b16encode(s: Any) -> bytes:
    return hexlify(s).upper()


def b16decode(s: Any, casefold: bool = False) -> bytes:
    text = _encoded(s).upper() if casefold else _encoded(s)
    if text.strip(b"0123456789ABCDEF"):
        raise Error("Non-base16 digit found")
    return unhexlify(text)
