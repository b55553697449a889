"""`Decimal`, which holds a triple of `_arithmetic`."""

from __future__ import annotations

from collections import namedtuple

from _reflection import named_in_full

from . import _arithmetic as exact
from ._arithmetic import INFINITE, NOT_A_NUMBER, fitted, rescaled
from ._contexts import (
    ROUND_CEILING,
    ROUND_DOWN,
    ROUND_FLOOR,
    ROUND_HALF_EVEN,
    InvalidOperation,
    _signal,
    getcontext,
)
from ._texts import parse, show

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_HASH_MODULUS = (1 << 61) - 1

DecimalTuple: Any = namedtuple("DecimalTuple", "sign digits exponent", module="decimal")


def _triple_of(value: Any) -> Any:
    if isinstance(value, Decimal):
        return value._triple
    if isinstance(value, int):
        return value < 0, abs(value), 0
    if isinstance(value, str):
        return parse(value)
    if isinstance(value, float):
        sign, _, exponent = parse(repr(value))
        if isinstance(exponent, str):
            return sign, 0, exponent
        top, bottom = abs(value).as_integer_ratio()
        halvings = bottom.bit_length() - 1
        return sign, top * 5**halvings, -halvings
    if isinstance(value, (tuple, list)):
        sign, digits, exponent = value
        return bool(sign), int("".join(map(str, digits)) or "0"), exponent
    raise TypeError(f"conversion from {type(value).__name__} to Decimal is not supported")


def _of(triple: Any) -> Decimal:
    made = object.__new__(Decimal)
    made._triple = triple
    return made


def _operator(operate: Any) -> tuple[Any, Any]:
    def forward(left: Any, right: Any) -> Any:
        if not isinstance(left, (int, Decimal)) or not isinstance(right, (int, Decimal)):
            return NotImplemented
        a, b = _triple_of(left), _triple_of(right)
        if NOT_A_NUMBER in (a[2], b[2]):
            return _of(a if a[2] == NOT_A_NUMBER else b)
        return _of(fitted(operate(a, b)))

    return forward, lambda self, other: forward(other, self)


def _comparison(*accepted: int) -> Any:
    """A comparison that holds if the sign of the difference is among `accepted`."""

    def compare(self: Any, other: Any) -> Any:
        a = self._triple
        if isinstance(other, (int, float, Decimal)):
            b = _triple_of(other)
        elif hasattr(other, "denominator"):
            a, b = (a[0], a[1] * other.denominator, a[2]), _triple_of(other.numerator)
        else:
            return NotImplemented
        if NOT_A_NUMBER in (a[2], b[2]):
            if accepted == (0,):
                return False
            raise _signal(InvalidOperation)
        sign, digits, exponent = (False, 0, 0) if a == b else exact.subtract(a, b)
        return (0 if not digits and exponent != INFINITE else -1 if sign else 1) in accepted

    return compare


@named_in_full
class Decimal:
    __module__ = "decimal"
    __slots__ = ("_triple",)
    _triple: Any

    def __new__(cls, value: Any = "0") -> Any:
        self = object.__new__(cls)
        self._triple = _triple_of(value)
        return self

    @classmethod
    def from_float(cls, f: float, /) -> Any:
        if not isinstance(f, (int, float)):
            raise TypeError("argument must be int or float")
        return cls(f)

    __add__, __radd__ = _operator(exact.add)
    __sub__, __rsub__ = _operator(exact.subtract)
    __mul__, __rmul__ = _operator(exact.multiply)
    __truediv__, __rtruediv__ = _operator(exact.divide)
    __floordiv__, __rfloordiv__ = _operator(exact.quotient)
    __mod__, __rmod__ = _operator(exact.remainder)
    __pow__, __rpow__ = _operator(exact.power)

    __eq__ = _comparison(0)
    __lt__ = _comparison(-1)
    __le__ = _comparison(-1, 0)
    __gt__ = _comparison(1)
    __ge__ = _comparison(1, 0)

    def __divmod__(self, other: Any) -> Any:
        return (
            (self // other, self % other) if isinstance(other, (int, Decimal)) else NotImplemented
        )

    def __rdivmod__(self, other: Any) -> Any:
        return (other // self, other % self) if isinstance(other, int) else NotImplemented

    def _signed(self, is_negative: bool) -> Decimal:
        _, digits, exponent = self._triple
        if self.is_nan():
            return _of(self._triple)
        keeps_sign = bool(self) or getcontext().rounding == ROUND_FLOOR
        return _of(fitted((is_negative and keeps_sign, digits, exponent)))

    def __pos__(self) -> Decimal:
        return self._signed(self._triple[0])

    def __neg__(self) -> Decimal:
        return self._signed(not self._triple[0])

    def __abs__(self) -> Decimal:
        return self._signed(False)

    def __bool__(self) -> bool:
        return not self.is_zero()

    def _require_finite(self, target: str) -> None:
        if self.is_nan():
            raise ValueError("cannot convert NaN to " + target)
        if self.is_infinite():
            raise OverflowError("cannot convert Infinity to " + target)

    def _whole(self, rounding: str) -> int:
        self._require_finite("integer")
        sign, digits, _ = rescaled(self._triple, 0, rounding)
        return -digits if sign else digits

    def __int__(self) -> int:
        return self._whole(ROUND_DOWN)

    __trunc__ = __int__

    def __floor__(self) -> int:
        return self._whole(ROUND_FLOOR)

    def __ceil__(self) -> int:
        return self._whole(ROUND_CEILING)

    def __round__(self, places: int | None = None, /) -> Any:
        if places is None:
            return self._whole(ROUND_HALF_EVEN)
        return self.quantize(_of((False, 1, -places)))

    def __float__(self) -> float:
        return float(show(self._triple))

    def __hash__(self) -> int:
        sign, digits, exponent = self._triple
        if not self.is_finite():
            return object.__hash__(self) if self.is_nan() else hash(float(self))
        size = digits * pow(10, exponent, _HASH_MODULUS) % _HASH_MODULUS
        return hash(-size if sign else size)

    def __str__(self) -> str:
        return show(self._triple)

    def __repr__(self) -> str:
        return f"Decimal('{show(self._triple)}')"

    def __format__(self, spec: str) -> str:
        return show(self._triple, spec)

    def __copy__(self) -> Decimal:
        return self

    def __deepcopy__(self, memo: Any) -> Decimal:
        return self

    def is_nan(self) -> bool:
        return self._triple[2] == NOT_A_NUMBER

    def is_infinite(self) -> bool:
        return self._triple[2] == INFINITE

    def is_finite(self) -> bool:
        return not isinstance(self._triple[2], str)

    def is_zero(self) -> bool:
        return self.is_finite() and self._triple[1] == 0

    def is_signed(self) -> bool:
        return self._triple[0]

    def adjusted(self) -> int:
        return self._triple[2] + exact.length(self._triple[1]) - 1 if self.is_finite() else 0

    def as_tuple(self) -> Any:
        sign, digits, exponent = self._triple
        return DecimalTuple(
            int(sign), () if self.is_nan() else tuple(map(int, str(digits))), exponent
        )

    def as_integer_ratio(self) -> tuple[int, int]:
        from math import gcd

        self._require_finite("integer ratio")
        sign, digits, exponent = self._triple
        top, bottom = digits * 10 ** max(exponent, 0), 10 ** max(-exponent, 0)
        return (-top if sign else top) // gcd(top, bottom), bottom // gcd(top, bottom)

    def quantize(self, exp: Any, rounding: str | None = None) -> Decimal:
        model = Decimal(exp)
        if self.is_nan() or model.is_nan() or (self.is_infinite() and model.is_infinite()):
            return _of(model._triple if model.is_nan() and not self.is_nan() else self._triple)
        if self.is_finite() and model.is_finite():
            result = rescaled(self._triple, model._triple[2], rounding or getcontext().rounding)
            if exact.length(result[1]) <= getcontext().prec:
                return _of(result)
        raise _signal(InvalidOperation)

    def to_integral_value(self, rounding: str | None = None) -> Decimal:
        if not self.is_finite() or self._triple[2] >= 0:
            return _of(self._triple)
        return _of(rescaled(self._triple, 0, rounding or getcontext().rounding))

    def to_integral(self, rounding: str | None = None) -> Decimal:
        return self.to_integral_value(rounding)

    def normalize(self) -> Decimal:
        sign, digits, exponent = number = fitted(self._triple)
        if not self.is_finite():
            return _of(number)
        return _of(
            exact.trimmed(number, exponent + exact.length(digits)) if digits else (sign, 0, 0)
        )

    def sqrt(self) -> Decimal:
        return _of(self._triple if self.is_nan() else fitted(exact.square_root(self._triple)))
