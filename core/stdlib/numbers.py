"""The abstract base classes of numbers."""

from __future__ import annotations

from abc import (
    ABCMeta,
    _registering,  # pyright: ignore
    _set_own_hook,  # pyright: ignore
    abstractmethod,
    update_abstractmethods,
)

from _model import is_mentioned

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = ["Complex", "Integral", "Number", "Rational", "Real"]


def _unimplemented(self: Any, *args: Any) -> Any:
    raise NotImplementedError


def _requiring(methods: str, properties: str = "") -> Any:
    """Decorates an ABC with abstract methods and properties of these names."""

    def decorate(cls: Any) -> Any:
        for name in methods.split():
            setattr(cls, name, abstractmethod(_unimplemented))
        for name in properties.split():
            setattr(cls, name, property(abstractmethod(_unimplemented)))
        return update_abstractmethods(cls)

    return decorate


def _admitting_complex(cls: Any) -> Any:
    # Naming the class would make every program that has numbers carry it.
    _set_own_hook(cls, lambda it: "<class 'complex'>" in map(repr, it.__mro__) or NotImplemented)
    return cls


def _decimal_numbers() -> list[Any]:
    if is_mentioned("Decimal"):
        from decimal import Decimal

        return [Decimal]
    return []


@_admitting_complex
@_registering(int, float, *_decimal_numbers())
class Number(metaclass=ABCMeta):
    __slots__ = ()
    __hash__: Any = None


@_admitting_complex
@_registering(int, float)
@_requiring(
    """__complex__ __add__ __radd__ __neg__ __pos__ __mul__ __rmul__ __truediv__ __rtruediv__
    __pow__ __rpow__ __abs__ __eq__ conjugate""",
    "real imag",
)
class Complex(Number):
    __slots__ = ()

    def __bool__(self) -> bool:
        return self != 0

    def __sub__(self: Any, other: Any) -> Any:
        return self + -other

    def __rsub__(self: Any, other: Any) -> Any:
        return -self + other


@_registering(int, float)
@_requiring(
    """__float__ __trunc__ __floor__ __ceil__ __round__ __floordiv__ __rfloordiv__ __mod__ __rmod__
    __lt__ __le__"""
)
class Real(Complex):
    __slots__ = ()

    def __divmod__(self: Any, other: Any) -> Any:
        return self // other, self % other

    def __rdivmod__(self: Any, other: Any) -> Any:
        return other // self, other % self

    def __complex__(self: Any) -> Any:
        if is_mentioned("complex") or is_mentioned("__complex__") or is_mentioned("cmath"):
            return complex(float(self))
        return float(self)

    real = property(lambda self: +self)
    imag = property(lambda self: 0)
    conjugate = real.fget


@_registering(int)
@_requiring("", "numerator denominator")
class Rational(Real):
    __slots__ = ()

    def __float__(self: Any) -> float:
        return int(self.numerator) / int(self.denominator)


@_registering(int)
@_requiring(
    """__int__ __pow__ __lshift__ __rlshift__ __rshift__ __rrshift__ __and__ __rand__ __xor__
    __rxor__ __or__ __ror__ __invert__"""
)
class Integral(Rational):
    __slots__ = ()

    def __index__(self: Any) -> int:
        return int(self)

    def __float__(self: Any) -> float:
        return float(int(self))

    numerator = property(lambda self: +self)
    denominator = property(lambda self: 1)
