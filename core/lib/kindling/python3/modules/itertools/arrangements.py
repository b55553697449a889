"""The combinatoric iterators. Each steps through lists of positions in lexicographic order."""
from kindling.python3 import py
from kindling.python3.containers.sequences import TOO_MANY
from kindling.python3.model.objects import Iterator


class _Arrangements(Iterator):
    """`pools` has the items that each place of a result is chosen from."""

    def start(self, pools, positions, has_any):
        self.pools = pools
        self.positions = positions
        self.has_begun = False
        self.has_ended = not has_any

    def step(self):
        """Goes to the next positions, if there are any."""
        raise AssertionError

    def next_item(self):
        if self.has_ended or self.has_begun and not self.step():
            self.has_ended = True
            return None
        self.has_begun = True
        return py.Tuple([self.pools[i][self.positions[i]] for i in range(len(self.pools))])


class Product(_Arrangements):
    def __init__(self, pools):
        self.start(pools, [0] * len(pools), not [pool for pool in pools if not pool])

    def step(self):
        for place in range(len(self.pools) - 1, -1, -1):
            self.positions[place] += 1
            if self.positions[place] < len(self.pools[place]):
                return True
            self.positions[place] = 0
        return False


class Combinations(_Arrangements):
    # The least distance between neighbouring positions.
    gap = 1

    def __init__(self, pool, count):
        has_any = count == 0 or (count - 1) * self.gap < len(pool)
        count = count if has_any else 0
        self.start([pool] * count, [i * self.gap for i in range(count)], has_any)

    def step(self):
        positions, count = self.positions, len(self.pools)
        for place in range(count - 1, -1, -1):
            if positions[place] + (count - 1 - place) * self.gap < len(self.pools[0]) - 1:
                positions[place] += 1
                for later in range(place + 1, count):
                    positions[later] = positions[later - 1] + self.gap
                return True
        return False


class CombinationsWithReplacement(Combinations):
    gap = 0


class Permutations(_Arrangements):
    """`positions` goes on past the last place with the unused ones, in ascending order."""

    def __init__(self, pool, count):
        size = len(pool)
        self.start([pool] * min(count, size), [i for i in range(size)], count <= size)

    def step(self):
        positions, size = self.positions, len(self.positions)
        # With the unused positions descending, the next whole permutation differs in a place.
        self._reverse_from(len(self.pools))
        pivot = size - 2
        while pivot >= 0 and positions[pivot] > positions[pivot + 1]:
            pivot -= 1
        if pivot < 0:
            return False
        larger = size - 1
        while positions[larger] < positions[pivot]:
            larger -= 1
        positions[pivot], positions[larger] = positions[larger], positions[pivot]
        self._reverse_from(pivot + 1)
        return True

    def _reverse_from(self, low):
        positions, high = self.positions, len(self.positions) - 1
        while low < high:
            positions[low], positions[high] = positions[high], positions[low]
            low, high = low + 1, high - 1


PRODUCT = py.builtin_type('itertools.product', Product, is_base=True)
COMBINATIONS = py.builtin_type('itertools.combinations', Combinations, is_base=True)
COMBINATIONS_WITH_REPLACEMENT = py.builtin_type(
    'itertools.combinations_with_replacement', CombinationsWithReplacement, is_base=True)
PERMUTATIONS = py.builtin_type('itertools.permutations', Permutations, is_base=True)


def _count(given):
    count = py.to_index(given)
    if count < 0:
        raise py.error('ValueError', "r must be non-negative")
    if count > TOO_MANY:
        raise MemoryError
    return count


@PRODUCT.constructor('cls, /, *iterables, repeat=')
def construct_product(cls, iterables, repeat):
    times = 1 if repeat is None else py.to_index(repeat)
    if times < 0:
        raise py.error('ValueError', "repeat argument cannot be negative")
    if iterables.items and times > TOO_MANY // len(iterables.items):
        raise py.error('OverflowError', "repeat argument too large")
    pools = [py.to_list(iterable) for iterable in iterables.items]
    return py.make(Product, cls, pools * times)


@COMBINATIONS.constructor('cls, /, iterable, r')
def construct_combinations(cls, iterable, count):
    return py.make(Combinations, cls, py.to_list(iterable), _count(count))


@COMBINATIONS_WITH_REPLACEMENT.constructor('cls, /, iterable, r')
def construct_with_replacement(cls, iterable, count):
    return py.make(CombinationsWithReplacement, cls, py.to_list(iterable), _count(count))


@PERMUTATIONS.constructor('cls, /, iterable, r=')
def construct_permutations(cls, iterable, count):
    pool = py.to_list(iterable)
    if count is None or count is py.NONE:
        return py.make(Permutations, cls, pool, len(pool))
    if not isinstance(count, py.Integer):
        raise py.error('TypeError', "Expected int as r")
    return py.make(Permutations, cls, pool, _count(count))
