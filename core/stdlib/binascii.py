"""Bytes as hexadecimal and base 64, and their checksum."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = [
    "Error",
    "a2b_base64",
    "a2b_hex",
    "b2a_base64",
    "b2a_hex",
    "crc32",
    "hexlify",
    "unhexlify",
]

_DIGITS = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"
_PAD = 61


class Error(ValueError):
    pass


def _binary(data: Any) -> bytes:
    return data if type(data) is bytes else _copied(data)


def _copied(data: Any) -> bytes:
    try:
        return b"" + data
    except TypeError:
        raise TypeError(f"a bytes-like object is required, not {type(data).__name__!r}") from None


def _ascii(data: Any, wanted: str = "bytes, buffer or ASCII string") -> bytes:
    if isinstance(data, str):
        if not data.isascii():
            raise ValueError("string argument should contain only ASCII characters")
        return data.encode()
    try:
        return _binary(data)
    except TypeError:
        raise TypeError(f"argument should be {wanted}, not {type(data).__name__!r}") from None


def hexlify(data: Any, *separation: Any, **named: Any) -> bytes:
    return _binary(data).hex(*separation, **named).encode()


def unhexlify(hexstr: Any, /) -> bytes:
    data = _ascii(hexstr)
    if len(data) % 2:
        raise Error("Odd-length string")
    if data.strip(b"0123456789abcdefABCDEF"):
        raise Error("Non-hexadecimal digit found")
    return bytes.fromhex(data.decode())


b2a_hex = hexlify
a2b_hex = unhexlify


def _spelled(data: bytes, digits: bytes, width: int, group: int) -> bytes:
    """`width` bits to a digit, padded to a whole number of groups of digits."""
    spelled = []
    bits = count = 0
    for byte in data:
        bits = (bits & 0xFF) << 8 | byte
        count += 8
        while count >= width:
            count -= width
            spelled.append(digits[(bits >> count) % len(digits)])
    if count:
        spelled.append(digits[(bits << width - count) % len(digits)])
    return bytes(spelled) + b"=" * (-len(spelled) % group)


def _packed(values: list[int], width: int) -> bytes:
    """The whole bytes in values of `width` bits each."""
    packed = []
    bits = count = 0
    for value in values:
        bits = (bits & 0xFF) << width | value
        count += width
        if count >= 8:
            count -= 8
            packed.append(bits >> count & 0xFF)
    return bytes(packed)


def b2a_base64(data: Any, /, *, newline: bool = True) -> bytes:
    return _spelled(_binary(data), _DIGITS, 6, 4) + (b"\n" if newline else b"")


def a2b_base64(data: Any, /, *, strict_mode: bool = False) -> bytes:
    text = _ascii(data)
    if strict_mode and text[:1] == b"=":
        raise Error("Leading padding not allowed")
    values = []
    pads = 0
    for at, byte in enumerate(text):
        if byte == _PAD:
            pads += 1
            if len(values) % 4 >= max(2, 4 - pads):
                if strict_mode and at + 1 < len(text):
                    raise Error("Excess data after padding")
                return _packed(values, 6)
        elif byte in _DIGITS:
            if strict_mode and pads:
                raise Error("Discontinuous padding not allowed")
            pads = 0
            values.append(_DIGITS.index(byte))
        elif strict_mode:
            raise Error("Only base64 data is allowed")
    if len(values) % 4 == 1:
        raise Error(
            f"Invalid base64-encoded string: number of data characters ({len(values)}) "
            "cannot be 1 more than a multiple of 4"
        )
    if len(values) % 4:
        raise Error("Incorrect padding")
    return _packed(values, 6)


def _remainder_of(byte: int) -> int:
    for _ in range(8):
        byte = byte >> 1 ^ (0xEDB88320 if byte & 1 else 0)
    return byte


_REMAINDERS = [_remainder_of(byte) for byte in range(256)]


def crc32(data: Any, crc: int = 0, /) -> int:
    crc = ~crc & 0xFFFFFFFF
    for byte in _binary(data):
        crc = _REMAINDERS[(crc ^ byte) & 0xFF] ^ crc >> 8
    return crc ^ 0xFFFFFFFF
