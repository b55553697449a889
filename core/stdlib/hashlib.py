"""MD5, SHA-1 and SHA-2. Their constants are computed as their standards define them."""

from __future__ import annotations

import math

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = ["md5", "new", "sha1", "sha256", "sha512"]

_WORD = 0xFFFFFFFF
_MD5_START = [0x67452301, 0xEFCDAB89, 0x98BADCFE, 0x10325476]
_MD5_TURNS = (7, 12, 17, 22, 5, 9, 14, 20, 4, 11, 16, 23, 6, 10, 15, 21)
_MD5_SINES = [int(abs(math.sin(step + 1)) * 2**32) for step in range(64)]


def _turn_left(word: int, count: int) -> int:
    return (word & _WORD >> count) << count | (word & _WORD) >> 32 - count


def _md5_rounds(state: list[int], words: list[int]) -> Any:
    a, b, c, d = state
    for step in range(64):
        if step < 16:
            mixed = (b & c | ~b & d) + words[step]
        elif step < 32:
            mixed = (d & b | ~d & c) + words[(5 * step + 1) % 16]
        elif step < 48:
            mixed = (b ^ c ^ d) + words[(3 * step + 5) % 16]
        else:
            mixed = (c ^ (b | ~d)) + words[7 * step % 16]
        turned = _turn_left(a + mixed + _MD5_SINES[step], _MD5_TURNS[step // 16 * 4 + step % 4])
        a, b, c, d = d, (b + turned) & _WORD, b, c
    return a, b, c, d


def _sha1_rounds(state: list[int], words: list[int]) -> Any:
    while len(words) < 80:
        words.append(_turn_left(words[-3] ^ words[-8] ^ words[-14] ^ words[-16], 1))
    a, b, c, d, e = state
    for step, word in enumerate(words):
        stage = step // 20
        mixed = b & c | ~b & d if stage == 0 else b & c | b & d | c & d if stage == 2 else b ^ c ^ d
        constant = (0x5A827999, 0x6ED9EBA1, 0x8F1BBCDC, 0xCA62C1D6)[stage]
        total = _turn_left(a, 5) + mixed + e + word + constant
        a, b, c, d, e = total & _WORD, a, _turn_left(b, 30), c, d
    return a, b, c, d, e


def _root_fraction(number: int, degree: int, bits: int) -> int:
    """The first bits after the point of a root of `number`, by Newton's method."""
    scaled = number << bits * degree
    root = int(number ** (1 / degree) * 2**bits * 1.000001)
    while root**degree > scaled:
        root = ((degree - 1) * root + scaled // root ** (degree - 1)) // degree
    return root % (1 << bits)


class _Sha2:
    """One width of SHA-2. `turns` has the three rotations or shifts of each of its four mixes."""

    def __init__(self, bits: int, count: int, turns: Any) -> None:
        primes = [n for n in range(2, 410) if all([n % k for k in range(2, min(n, 21))])]
        self.bits = bits
        self.turns = turns
        self.start = [_root_fraction(prime, 2, bits) for prime in primes[:8]]
        self.constants = [_root_fraction(prime, 3, bits) for prime in primes[:count]]

    def _mix(self, word: int, which: int) -> int:
        first, second, third = self.turns[which]
        mixed = word >> third if which < 2 else self._turn_right(word, third)
        return mixed ^ self._turn_right(word, first) ^ self._turn_right(word, second)

    def _turn_right(self, word: int, count: int) -> int:
        return word >> count | (word & (1 << count) - 1) << self.bits - count

    def rounds(self, state: list[int], words: list[int]) -> Any:
        mask = (1 << self.bits) - 1
        while len(words) < len(self.constants):
            mixed = self._mix(words[-15], 0) + self._mix(words[-2], 1)
            words.append((words[-16] + words[-7] + mixed) & mask)
        a, b, c, d, e, f, g, h = state
        for word, constant in zip(words, self.constants):
            first = h + self._mix(e, 3) + (e & f ^ ~e & g) + constant + word
            second = self._mix(a, 2) + (a & b ^ a & c ^ b & c)
            a, b, c, d, e, f, g, h = (first + second) & mask, a, b, c, (d + first) & mask, e, f, g
        return a, b, c, d, e, f, g, h


_widths: dict[int, _Sha2] = {}


class HASH:
    """Keeps the message, and runs `rounds` over its blocks of 16 words when a digest is wanted."""

    def __init__(self, name: str, start: list[int], rounds: Any, data: Any) -> None:
        self.name = name
        self._size = 8 if name == "sha512" else 4
        self.block_size = 16 * self._size
        self.digest_size = len(start) * self._size
        self._start = start
        self._rounds = rounds
        self._pieces = []
        self.update(data)

    def update(self, data: Any, /) -> None:
        if isinstance(data, str):
            raise TypeError("Strings must be encoded before hashing")
        if not hasattr(data, "decode"):
            raise TypeError("object supporting the buffer API required")
        self._pieces.append(bytes(data))

    def copy(self) -> HASH:
        return HASH(self.name, self._start, self._rounds, b"".join(self._pieces))

    def digest(self) -> bytes:
        size = self._size
        order = "little" if self.name == "md5" else "big"
        data = b"".join(self._pieces)
        padding = bytes(-(len(data) + 1 + 2 * size) % self.block_size)
        data += b"\x80" + padding + (8 * len(data)).to_bytes(2 * size, order)
        words = [int.from_bytes(data[at : at + size], order) for at in range(0, len(data), size)]
        state = self._start
        for at in range(0, len(words), 16):
            result = self._rounds(state, words[at : at + 16])
            state = [(old + new) % (1 << 8 * size) for old, new in zip(state, result)]
        return b"".join([word.to_bytes(size, order) for word in state])

    def hexdigest(self) -> str:
        return self.digest().hex()


def _sha2(name: str, data: Any, bits: int, count: int, turns: Any) -> HASH:
    if bits not in _widths:
        _widths[bits] = _Sha2(bits, count, turns)
    return HASH(name, _widths[bits].start, _widths[bits].rounds, data)


def md5(string: Any = b"", *, usedforsecurity: bool = True) -> HASH:
    return HASH("md5", _MD5_START, _md5_rounds, string)


def sha1(string: Any = b"", *, usedforsecurity: bool = True) -> HASH:
    return HASH("sha1", [*_MD5_START, 0xC3D2E1F0], _sha1_rounds, string)


def sha256(string: Any = b"", *, usedforsecurity: bool = True) -> HASH:
    return _sha2("sha256", string, 32, 64, ((7, 18, 3), (17, 19, 10), (2, 13, 22), (6, 11, 25)))


def sha512(string: Any = b"", *, usedforsecurity: bool = True) -> HASH:
    return _sha2("sha512", string, 64, 80, ((1, 8, 7), (19, 61, 6), (28, 34, 39), (14, 18, 41)))


def new(name: str, data: Any = b"", *, usedforsecurity: bool = True) -> HASH:
    makers = {"md5": md5, "sha1": sha1, "sha256": sha256, "sha512": sha512}
    if name.lower() not in makers:
        raise ValueError("unsupported hash type " + name)
    return makers[name.lower()](data)
