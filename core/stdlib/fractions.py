"""Exact rational numbers."""

from __future__ import annotations

from _operator import add, eq, floordiv, ge, gt, le, lt, mod, mul, sub, truediv
from math import gcd, isfinite
from numbers import Rational

from _model import is_mentioned

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = ["Fraction"]

# Numbers hash as their value modulo this prime, so that equal ones of any type hash alike.
_HASH_MODULUS = (1 << 61) - 1
_HASH_OF_INFINITY = 314159


def _is_digits(text: str) -> bool:
    return all([group.isdecimal() for group in text.split("_")])


def _unsigned(text: str) -> str:
    return text[1:] if text[:1] in ("+", "-") else text


def _parse(literal: str) -> tuple[int, int]:
    text = literal.strip().lower()
    sign = -1 if text[:1] == "-" else 1
    top, slash, bottom = _unsigned(text).partition("/")
    if slash and _is_digits(top) and _is_digits(bottom):
        return sign * int(top), int(bottom)
    mantissa, has_exponent, exponent = top.partition("e")
    whole, _, decimals = mantissa.partition(".")
    parts = [part for part in (whole, decimals) if part]
    if has_exponent and parts:
        parts.append(_unsigned(exponent))
    if slash or not parts or not all([_is_digits(part) for part in parts]):
        raise ValueError(f"Invalid literal for Fraction: {literal!r}")
    scale = int(exponent or "0") - len(decimals.replace("_", ""))
    return sign * int(whole + decimals) * 10 ** max(scale, 0), 10 ** max(-scale, 0)


def _is_rational(value: Any) -> bool:
    return type(value) is Fraction or isinstance(value, (int, Rational))


def _is_complex(value: Any) -> bool:
    if is_mentioned("complex"):
        return isinstance(value, complex)
    return type(value).__name__ == "complex"


def _arithmetic(exact: Any, inexact: Any) -> tuple[Any, Any]:
    """An operator and its reflection. `exact` takes a/b and c/d as four ints."""

    def forward(self: Any, other: Any) -> Any:
        if type(other) is Fraction:
            return exact(self._numerator, self._denominator, other._numerator, other._denominator)
        if isinstance(other, (int, Fraction)):
            return exact(self._numerator, self._denominator, other.numerator, other.denominator)
        if isinstance(other, float) or _is_complex(other):
            return inexact(float(self), other)
        return NotImplemented

    def reflected(self: Any, other: Any) -> Any:
        if _is_rational(other):
            return exact(other.numerator, other.denominator, self._numerator, self._denominator)
        if isinstance(other, float) or _is_complex(other):
            return inexact(other, float(self))
        return NotImplemented

    return forward, reflected


def _quotient(a: int, b: int, c: int, d: int) -> Fraction:
    if c == 0:
        raise ZeroDivisionError(f"Fraction({(a > 0) - (a < 0)}, 0)")
    return Fraction(a * d, b * c)


def _comparison(holds: Any) -> Any:
    def compare(self: Any, other: Any) -> Any:
        if _is_rational(other):
            return holds(self._numerator * other.denominator, other.numerator * self._denominator)
        if isinstance(other, float):
            return compare(self, Fraction(other)) if isfinite(other) else holds(0.0, other)
        if holds is eq and _is_complex(other):
            return other.imag == 0 and compare(self, other.real)
        return NotImplemented

    return compare


class Fraction(Rational):
    __slots__ = ("_denominator", "_numerator")

    def __new__(cls, numerator: Any = 0, denominator: Any = None) -> Any:
        if type(numerator) is int and type(denominator) is int:
            top, bottom = numerator, denominator
        elif denominator is not None:
            if not (_is_rational(numerator) and _is_rational(denominator)):
                raise TypeError("both arguments should be Rational instances")
            top = numerator.numerator * denominator.denominator
            bottom = numerator.denominator * denominator.numerator
        elif isinstance(numerator, str):
            top, bottom = _parse(numerator)
        elif isinstance(numerator, float) or type(numerator).__module__ == "decimal":
            top, bottom = numerator.as_integer_ratio()
        elif _is_rational(numerator):
            top, bottom = numerator.numerator, numerator.denominator
        else:
            raise TypeError("argument should be a string or a Rational instance")
        if bottom == 0:
            raise ZeroDivisionError(f"Fraction({top}, 0)")
        common = gcd(top, bottom) if bottom > 0 else -gcd(top, bottom)
        self: Any = object.__new__(cls)
        self._numerator = top // common
        self._denominator = bottom // common
        return self

    @classmethod
    def from_float(cls, f: Any) -> Any:
        if not isinstance(f, (int, float)):
            raise TypeError(
                f"{cls.__name__}.from_float() only takes floats, not {f!r} ({type(f).__name__})"
            )
        return cls(*f.as_integer_ratio())

    @property
    def numerator(self: Any) -> int:
        return self._numerator

    @property
    def denominator(self: Any) -> int:
        return self._denominator

    def as_integer_ratio(self) -> tuple[int, int]:
        return self.numerator, self.denominator

    def limit_denominator(self, max_denominator: int = 1000000) -> Fraction:
        """The nearer of the last convergent that fits and the last semiconvergent after it."""
        if max_denominator < 1:
            raise ValueError("max_denominator should be at least 1")
        if self.denominator <= max_denominator:
            return Fraction(self)
        older, newer = (0, 1), (1, 0)
        top, bottom = self.numerator, self.denominator
        while older[1] + top // bottom * newer[1] <= max_denominator:
            term = top // bottom
            older, newer = newer, (older[0] + term * newer[0], older[1] + term * newer[1])
            top, bottom = bottom, top % bottom
        term = (max_denominator - older[1]) // newer[1]
        between = Fraction(older[0] + term * newer[0], older[1] + term * newer[1])
        return min(Fraction(*newer), between, key=lambda each: abs(each - self))

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.numerator}, {self.denominator})"

    def __str__(self) -> str:
        return str(self.numerator) + (f"/{self.denominator}" if self.denominator != 1 else "")

    __add__, __radd__ = _arithmetic(lambda a, b, c, d: Fraction(a * d + c * b, b * d), add)
    __sub__, __rsub__ = _arithmetic(lambda a, b, c, d: Fraction(a * d - c * b, b * d), sub)
    __mul__, __rmul__ = _arithmetic(lambda a, b, c, d: Fraction(a * c, b * d), mul)
    __truediv__, __rtruediv__ = _arithmetic(_quotient, truediv)
    __floordiv__, __rfloordiv__ = _arithmetic(lambda a, b, c, d: a * d // (b * c), floordiv)
    __mod__, __rmod__ = _arithmetic(lambda a, b, c, d: Fraction(a * d % (b * c), b * d), mod)
    __divmod__, __rdivmod__ = _arithmetic(
        lambda a, b, c, d: (divmod(a * d, b * c)[0], Fraction(a * d % (b * c), b * d)), divmod
    )

    __eq__ = _comparison(eq)
    __lt__ = _comparison(lt)
    __le__ = _comparison(le)
    __gt__ = _comparison(gt)
    __ge__ = _comparison(ge)

    def __pow__(self, power: Any) -> Any:
        if not _is_rational(power):
            return float(self) ** power
        if power.denominator != 1:
            return float(self) ** float(power)
        times = power.numerator
        top, bottom = self.numerator ** abs(times), self.denominator ** abs(times)
        return Fraction(top, bottom) if times >= 0 else Fraction(bottom, top)

    def __rpow__(self, base: Any) -> Any:
        if self.denominator == 1 and self.numerator >= 0:
            return base**self.numerator
        if _is_rational(base):
            return Fraction(base) ** self
        return base ** (self.numerator if self.denominator == 1 else float(self))

    def __pos__(self) -> Fraction:
        return Fraction(self.numerator, self.denominator)

    def __neg__(self) -> Fraction:
        return Fraction(-self.numerator, self.denominator)

    def __abs__(self) -> Fraction:
        return Fraction(abs(self.numerator), self.denominator)

    def __bool__(self) -> bool:
        return bool(self.numerator)

    def __floor__(self) -> int:
        return self.numerator // self.denominator

    def __ceil__(self) -> int:
        return -(-self.numerator // self.denominator)

    def __trunc__(self) -> int:
        return self.__ceil__() if self.numerator < 0 else self.__floor__()

    __int__ = __trunc__

    def __round__(self, ndigits: int | None = None) -> Any:
        if ndigits is not None:
            unit = Fraction(10) ** -ndigits
            return round(self / unit) * unit
        nearest, rest = divmod(2 * self.numerator + self.denominator, 2 * self.denominator)
        return nearest - 1 if rest == 0 and nearest % 2 else nearest

    def __hash__(self) -> int:
        size = _HASH_OF_INFINITY
        if self.denominator % _HASH_MODULUS:
            inverse = pow(self.denominator, -1, _HASH_MODULUS)
            size = abs(self.numerator) * inverse % _HASH_MODULUS
        return hash(size if self.numerator >= 0 else -size)

    def __copy__(self) -> Any:
        return self if type(self) is Fraction else type(self)(self.numerator, self.denominator)

    def __deepcopy__(self, memo: Any) -> Any:
        return self.__copy__()
