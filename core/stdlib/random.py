"""Pseudo-random numbers. For a given seed they are CPython's, which fixes each algorithm here."""

from __future__ import annotations

import _random
import math
from _operator import index
from bisect import bisect_right
from hashlib import sha512

from _model import is_mentioned

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = [
    "Random",
    "choice",
    "choices",
    "expovariate",
    "gauss",
    "getrandbits",
    "getstate",
    "lognormvariate",
    "normalvariate",
    "paretovariate",
    "randbytes",
    "randint",
    "random",
    "randrange",
    "sample",
    "seed",
    "setstate",
    "shuffle",
    "triangular",
    "uniform",
    "weibullvariate",
]


def _whole(value: Any, role: str) -> int:
    if isinstance(value, float):
        if value != int(value):
            raise ValueError(f"non-integer {role} for randrange()")
        return int(value)
    return index(value)


class Random(_random.Random):
    VERSION = 3

    def __init__(self, x: Any = None) -> None:
        self.seed(x)

    if is_mentioned("Random"):

        def __init_subclass__(cls, /, **kwargs: Any) -> None:
            """Whole numbers come from the nearest generator that a subclass has replaced."""
            super().__init_subclass__(**kwargs)
            for own in [base.__dict__ for base in cls.__mro__]:
                if "_randbelow" in own:
                    return
                if "getrandbits" in own or "random" in own:
                    cls._randbelow = Random._randbelow if "getrandbits" in own else _below_by_floats
                    return

    def seed(self, a: Any = None) -> None:
        if is_mentioned("seed") or is_mentioned("Random"):
            if isinstance(a, (str, bytes)) or type(a).__name__ == "bytearray":
                data = a.encode() if isinstance(a, str) else bytes(a)
                a = int.from_bytes(data + sha512(data).digest(), "big")
        if a is not None and not isinstance(a, (int, float)):
            raise TypeError(
                "The only supported seed types are: None,\nint, float, str, bytes, and bytearray."
            )
        super().seed(a)
        self.gauss_next = None

    def getstate(self) -> Any:
        return self.VERSION, super().getstate(), self.gauss_next

    def setstate(self, state: Any) -> None:
        if state[0] != self.VERSION:
            raise ValueError(
                f"state with version {state[0]} passed to Random.setstate() "
                f"of version {self.VERSION}"
            )
        super().setstate(state[1])
        self.gauss_next = state[2]

    def _randbelow(self, limit: int) -> int:
        while True:
            drawn = self.getrandbits(limit.bit_length())
            if drawn < limit:
                return drawn

    def randbytes(self, n: int) -> bytes:
        return self.getrandbits(8 * n).to_bytes(n, "little")

    def randrange(self, start: Any, stop: Any = None, step: Any = 1) -> int:
        start = _whole(start, "arg 1")
        if stop is None:
            if step != 1:
                raise TypeError("Missing a non-None stop argument")
            if start <= 0:
                raise ValueError("empty range for randrange()")
            return self._randbelow(start)
        stop = _whole(stop, "stop")
        step = _whole(step, "step")
        if step == 0:
            raise ValueError("zero step for randrange()")
        count = -((start - stop) // step)
        if count <= 0:
            bounds = f" ({start}, {stop}, {stop - start})" if step == 1 else ""
            raise ValueError("empty range for randrange()" + bounds)
        return start + step * self._randbelow(count)

    def randint(self, a: int, b: int) -> int:
        return self.randrange(a, b + 1)

    def choice(self, seq: Any) -> Any:
        if len(seq) == 0:
            raise IndexError("Cannot choose from an empty sequence")
        return seq[self._randbelow(len(seq))]

    def shuffle(self, x: Any) -> None:
        for last in range(len(x) - 1, 0, -1):
            other = self._randbelow(last + 1)
            x[last], x[other] = x[other], x[last]

    def _sample_positions(self, size: int, count: int) -> list[int]:
        if not 0 <= count <= size:
            raise ValueError("Sample larger than population or is negative")
        # CPython shuffles a small population in part, and draws from a large one until it is new.
        small = 21 + (4 ** math.ceil(math.log(3 * count, 4)) if count > 5 else 0)
        if size > small:
            drawn = {}
            while len(drawn) < count:
                drawn[self._randbelow(size)] = None
            return list(drawn)
        pool = list(range(size))
        positions = []
        for _ in range(count):
            chosen = self._randbelow(len(pool))
            positions.append(pool[chosen])
            pool[chosen] = pool[-1]
            pool.pop()
        return positions

    def sample(self, population: Any, k: int, *, counts: Any = None) -> list[Any]:
        if isinstance(population, dict) or not hasattr(population, "__getitem__"):
            raise TypeError("Population must be a sequence.  For dicts or sets, use sorted(d).")
        if counts is None:
            return [population[at] for at in self._sample_positions(len(population), k)]
        totals = _running_totals(counts)
        if len(totals) != len(population):
            raise ValueError("The number of counts does not match the population")
        if not isinstance(totals[-1], int):
            raise TypeError("Counts must be integers")
        if totals[-1] <= 0:
            raise ValueError("Total of counts must be greater than zero")
        return [
            population[bisect_right(totals, at)] for at in self._sample_positions(totals[-1], k)
        ]

    def choices(
        self, population: Any, weights: Any = None, *, cum_weights: Any = None, k: int = 1
    ) -> list[Any]:
        size = len(population)
        if weights is None and cum_weights is None:
            return [population[int(self.random() * size)] for _ in range(k)]
        if weights is not None and cum_weights is not None:
            raise TypeError("Cannot specify both weights and cumulative weights")
        if isinstance(weights, int):
            raise TypeError(f"The number of choices must be a keyword argument: k={weights}")
        totals: Any = cum_weights if weights is None else _running_totals(weights)
        if len(totals) != size:
            raise ValueError("The number of weights does not match the population")
        total = totals[-1] + 0.0
        if total <= 0:
            raise ValueError("Total of weights must be greater than zero")
        if not math.isfinite(total):
            raise ValueError("Total of weights must be finite")
        draws = [self.random() * total for _ in range(k)]
        return [population[bisect_right(totals, draw, 0, size - 1)] for draw in draws]

    def uniform(self, a: float, b: float) -> float:
        return a + (b - a) * self.random()

    def triangular(self, low: float = 0.0, high: float = 1.0, mode: Any = None) -> float:
        draw = self.random()
        if mode is not None and high == low:
            return low
        peak = 0.5 if mode is None else (mode - low) / (high - low)
        if draw > peak:
            return high + (low - high) * math.sqrt((1.0 - draw) * (1.0 - peak))
        return low + (high - low) * math.sqrt(draw * peak)

    def gauss(self, mu: float = 0.0, sigma: float = 1.0) -> float:
        """The Box-Muller transform, which gives two numbers at a time."""
        deviate, self.gauss_next = self.gauss_next, None
        if deviate is None:
            angle = self.random() * math.tau
            radius = math.sqrt(-2.0 * math.log(1.0 - self.random()))
            deviate, self.gauss_next = math.cos(angle) * radius, math.sin(angle) * radius
        return mu + deviate * sigma

    def normalvariate(self, mu: float = 0.0, sigma: float = 1.0) -> float:
        """Kinderman and Monahan's ratio of uniforms."""
        width = 4 * math.exp(-0.5) / math.sqrt(2.0)
        while True:
            across, up = self.random() - 0.5, 1.0 - self.random()
            deviate = width * across / up
            if deviate * deviate / 4.0 <= -math.log(up):
                return mu + deviate * sigma

    def lognormvariate(self, mu: float, sigma: float) -> float:
        return math.exp(self.normalvariate(mu, sigma))

    def expovariate(self, lambd: float) -> float:
        return -math.log(1.0 - self.random()) / lambd

    def paretovariate(self, alpha: float) -> float:
        return (1.0 - self.random()) ** (-1.0 / alpha)

    def weibullvariate(self, alpha: float, beta: float) -> float:
        return alpha * (-math.log(1.0 - self.random())) ** (1.0 / beta)


def _below_by_floats(self: Any, limit: int) -> int:
    steps = 2**53
    if limit >= steps:
        return math.floor(self.random() * limit)
    while True:
        drawn = self.random()
        if drawn < (steps - steps % limit) / steps:
            return math.floor(drawn * steps) % limit


def _running_totals(weights: Any) -> list[Any]:
    totals = []
    for weight in weights:
        totals.append(totals[-1] + weight if totals else weight)
    return totals


_shared = Random()

choice = _shared.choice
choices = _shared.choices
expovariate = _shared.expovariate
gauss = _shared.gauss
getrandbits = _shared.getrandbits
getstate = _shared.getstate
lognormvariate = _shared.lognormvariate
normalvariate = _shared.normalvariate
paretovariate = _shared.paretovariate
randbytes = _shared.randbytes
randint = _shared.randint
random = _shared.random
randrange = _shared.randrange
sample = _shared.sample
seed = _shared.seed
setstate = _shared.setstate
shuffle = _shared.shuffle
triangular = _shared.triangular
uniform = _shared.uniform
weibullvariate = _shared.weibullvariate
