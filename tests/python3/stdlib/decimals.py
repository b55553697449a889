"""decimal."""

import numbers
from decimal import ROUND_HALF_UP, Decimal, localcontext
from fractions import Fraction


def attempt(action):
    try:
        print(action())
    except Exception as error:  # noqa: BLE001
        print(f"{type(error).__name__}: {error}")


price = Decimal("19.990")
print(price * 3, price / 7, -price // 4, -price % 4, price**-2, Decimal(2).sqrt(), Decimal("1e3"))
print(repr(Decimal.from_float(0.1)), price.normalize(), round(price, 1), int(price), float(price))
print(Decimal("2.665").quantize(Decimal("0.01"), ROUND_HALF_UP), f"{price * 1000:>12,.1f}")
print(price == Fraction(1999, 100), hash(Decimal("0.5")) == hash(0.5), price < Decimal("inf"))
print(isinstance(price, numbers.Number), Fraction(price), price.as_tuple(), Decimal("nan") + 1)
with localcontext() as context:
    context.prec = 3
    print(+price, Decimal(1) / 3)
attempt(lambda: price / 0)
attempt(lambda: Decimal(0) / 0)
attempt(lambda: Decimal("abc"))
attempt(lambda: price + 0.5)
