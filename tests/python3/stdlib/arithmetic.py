"""fractions, numbers, random and statistics."""

import math
import numbers
import random
import statistics
from fractions import Fraction


def attempt(action):
    try:
        print(action())
    except Exception as error:  # noqa: BLE001
        print(f"{type(error).__name__}: {error}")


third = Fraction(2, -6)
print(third, repr(third + 1), 2 / third, third**-2, third * 0.5, Fraction("1.25e1"), third % 1)
print(Fraction(math.pi).limit_denominator(999), round(Fraction(5, 2)), math.floor(third))
print(hash(Fraction(1, 2)) == hash(0.5), third < 0.1, Fraction(4, 2) == 2, int(third))
attempt(lambda: third / 0)
attempt(lambda: Fraction("1/x"))
attempt(lambda: third + "a")
for kind in (numbers.Number, numbers.Real, numbers.Rational, numbers.Integral):
    print([isinstance(value, kind) for value in (True, 1.5, third, "1")])

random.seed(42)
print(random.random(), random.randint(1, 100), random.choice("abc"), random.randrange(0, 99, 7))
cards = list(range(8))
random.shuffle(cards)
print(cards, random.sample(cards, 3), random.sample(range(999), 3), random.uniform(1, 2))
print(random.choices("abc", [1, 5, 1], k=5), round(random.gauss(), 9))
print(random.Random("text").getrandbits(70))
attempt(lambda: random.randint(2, 1))
attempt(lambda: random.choice([]))

data = [2, 4, 4, 5, 9.5]
print(statistics.mean(data), statistics.median(data), statistics.mode(data), statistics.stdev(data))
attempt(lambda: statistics.mean([]))
