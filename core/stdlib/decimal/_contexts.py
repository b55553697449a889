"""The precision and the rounding that are in force, and the signals."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

ROUND_05UP = "ROUND_05UP"
ROUND_CEILING = "ROUND_CEILING"
ROUND_DOWN = "ROUND_DOWN"
ROUND_FLOOR = "ROUND_FLOOR"
ROUND_HALF_DOWN = "ROUND_HALF_DOWN"
ROUND_HALF_EVEN = "ROUND_HALF_EVEN"
ROUND_HALF_UP = "ROUND_HALF_UP"
ROUND_UP = "ROUND_UP"


class DecimalException(ArithmeticError):
    __module__ = "decimal"


class InvalidOperation(DecimalException):
    __module__ = "decimal"


class ConversionSyntax(InvalidOperation):
    __module__ = "decimal"


class DivisionImpossible(InvalidOperation):
    __module__ = "decimal"


class DivisionUndefined(InvalidOperation, ZeroDivisionError):
    __module__ = "decimal"


class DivisionByZero(DecimalException, ZeroDivisionError):
    __module__ = "decimal"


class Overflow(DecimalException):
    __module__ = "decimal"


def _signal(condition: Any) -> Any:
    return (InvalidOperation if issubclass(condition, InvalidOperation) else condition)([condition])


def _drop_digits(is_negative: bool, digits: int, count: int, rounding: str) -> int:
    """`digits` without the last `count` of them, rounded."""
    kept, rest = divmod(digits, 10**count)
    past_half = 2 * rest - 10**count
    goes_up = {
        ROUND_05UP: kept % 5 == 0,
        ROUND_CEILING: not is_negative,
        ROUND_DOWN: False,
        ROUND_FLOOR: is_negative,
        ROUND_HALF_DOWN: past_half > 0,
        ROUND_HALF_EVEN: past_half + kept % 2 > 0,
        ROUND_HALF_UP: past_half >= 0,
        ROUND_UP: True,
    }
    if rounding not in goes_up:
        raise TypeError(
            "valid values for rounding are:\n  [ROUND_CEILING, ROUND_FLOOR, ROUND_UP, ROUND_DOWN,\n"
            "   ROUND_HALF_UP, ROUND_HALF_DOWN, ROUND_HALF_EVEN,\n   ROUND_05UP]"
        )
    return kept + (rest != 0 and goes_up[rounding])


class Context:
    __module__ = "decimal"
    __slots__ = ("prec", "rounding")

    def __init__(self, prec: int | None = None, rounding: str | None = None) -> None:
        self.prec = 28 if prec is None else prec
        self.rounding = rounding or ROUND_HALF_EVEN

    def copy(self) -> Context:
        return Context(self.prec, self.rounding)


_current = [Context()]


def getcontext() -> Context:
    return _current[0]


def setcontext(context: Context, /) -> None:
    _current[0] = context


class localcontext:
    def __init__(self, ctx: Any = None, *, prec: Any = None, rounding: Any = None) -> None:
        model = ctx or getcontext()
        self._inner = Context(prec or model.prec, rounding or model.rounding)
        self._outer = getcontext()

    def __enter__(self) -> Context:
        setcontext(self._inner)
        return self._inner

    def __exit__(self, *details: object) -> None:
        setcontext(self._outer)
