"""Averages and spreads. Sums are exact, so each result is rounded once."""

from __future__ import annotations

import math
from collections import Counter
from fractions import Fraction

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = [
    "StatisticsError",
    "fmean",
    "geometric_mean",
    "mean",
    "median",
    "median_high",
    "median_low",
    "mode",
    "multimode",
    "pstdev",
    "pvariance",
    "stdev",
    "variance",
]


class StatisticsError(ValueError):
    pass


def _exact(value: Any) -> Any:
    if not isinstance(value, (int, float, Fraction)):
        raise TypeError(f"can't convert type '{type(value).__name__}' to numerator/denominator")
    return value if isinstance(value, float) and not math.isfinite(value) else Fraction(value)


def _like(result: Any, data: Any) -> Any:
    """`result` in the widest type of the data. Ints give a float unless it is whole."""
    if any([isinstance(each, float) for each in data]):
        return float(result)
    if any([isinstance(each, Fraction) for each in data]):
        return result
    return result.numerator if result.denominator == 1 else float(result)


def mean(data: Any) -> Any:
    values = list(data)
    if not values:
        raise StatisticsError("mean requires at least one data point")
    return _like(sum([_exact(each) for each in values]) / len(values), values)


def fmean(data: Any, weights: Any = None) -> float:
    values = list(data)
    if weights is None:
        if not values:
            raise StatisticsError("fmean requires at least one data point")
        return math.fsum(values) / len(values)
    weights = list(weights)
    if len(weights) != len(values):
        raise StatisticsError("data and weights must be the same length")
    if not math.fsum(weights):
        raise StatisticsError("sum of weights must be non-zero")
    return math.fsum([value * weight for value, weight in zip(values, weights)]) / math.fsum(
        weights
    )


def geometric_mean(data: Any) -> float:
    try:
        return math.exp(fmean([math.log(each) for each in data]))
    except ValueError:
        raise StatisticsError(
            "geometric mean requires a non-empty dataset containing positive numbers"
        ) from None


def _middle(data: Any) -> list[Any]:
    """The one or two values in the middle."""
    values = sorted(data)
    if not values:
        raise StatisticsError("no median for empty data")
    return values[(len(values) - 1) // 2 : len(values) // 2 + 1]


def median(data: Any) -> Any:
    middle = _middle(data)
    return middle[0] if len(middle) == 1 else (middle[0] + middle[1]) / 2


def median_low(data: Any) -> Any:
    return _middle(data)[0]


def median_high(data: Any) -> Any:
    return _middle(data)[-1]


def multimode(data: Any) -> list[Any]:
    counts = Counter(iter(data))
    most = max(counts.values(), default=0)
    return [value for value, count in counts.items() if count == most]


def mode(data: Any) -> Any:
    for value in multimode(data):
        return value
    raise StatisticsError("no mode for empty data")


def _mean_square(values: Any, center: Any, lost: int, caller: str) -> Any:
    """The exact variance, with `lost` degrees of freedom taken by the center."""
    if len(values) <= lost:
        needed = "two data points" if lost else "one data point"
        raise StatisticsError(f"{caller} requires at least {needed}")
    if center is None:
        center = sum([_exact(each) for each in values]) / len(values)
        values = [_exact(each) for each in values]
    return sum([_exact((each - center) * (each - center)) for each in values]) / (
        len(values) - lost
    )


def _root(square: Any) -> float:
    """The square root of a fraction, correctly rounded."""
    shift = max(0, 60 - (square.numerator.bit_length() - square.denominator.bit_length()) // 2)
    scaled = square.numerator << 2 * shift
    root = math.isqrt(scaled // square.denominator)
    # An inexact root is made odd, so that the division can't meet a false tie.
    return (root | (root * root * square.denominator != scaled)) / (1 << shift)


def variance(data: Any, xbar: Any = None) -> Any:
    values = list(data)
    return _like(_mean_square(values, xbar, 1, "variance"), [*values, xbar])


def pvariance(data: Any, mu: Any = None) -> Any:
    values = list(data)
    return _like(_mean_square(values, mu, 0, "pvariance"), [*values, mu])


def stdev(data: Any, xbar: Any = None) -> float:
    return _root(_mean_square(list(data), xbar, 1, "stdev"))


def pstdev(data: Any, mu: Any = None) -> float:
    return _root(_mean_square(list(data), mu, 0, "pstdev"))
