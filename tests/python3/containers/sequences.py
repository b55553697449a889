"""Lists, tuples, ranges and slices, and the built-in functions that walk them."""
# ruff: noqa: BLE001, PLE0643, RUF016, RUF017


def show(*cases):
    for case in cases:
        try:
            print(repr(case()))
        except Exception as error:
            print(type(error).__name__, error)


def changed(target, change):
    change(target)
    return target


def assign(target, key, value):
    target[key] = value
    return target


def delete(target, key):
    del target[key]
    return target


class Index:
    def __init__(self, value):
        self.value = value

    def __index__(self):
        return self.value


def ten():
    return list(range(10))


for key in [slice(None), slice(2, 7), slice(7, 2), slice(None, None, -1), slice(-3, None, -2),
            slice(1, 100, 3), slice(-10**30, 10**30, 10**30), slice(Index(1), Index(8), Index(2))]:
    print(ten()[key], tuple(ten())[key], range(10)[key], delete(ten(), key), key.indices(10))

show(
    lambda: [1, 2][2], lambda: (1, 2)[-3], lambda: [1]["a"], lambda: (1,)[1.0], lambda: [1][2**70],
    lambda: [1, 2][True], lambda: [1, 2][Index(-1)], lambda: [1][::0], lambda: [1]["a":],
    lambda: assign(ten(), slice(2, 5), "ab"), lambda: assign(ten(), slice(5, 2), [0]),
    lambda: assign(ten(), slice(None, None, -3), "abcd"), lambda: assign(ten(), slice(0, 9, 2), []),
    lambda: assign(ten(), slice(1), 3), lambda: assign([], 0, 1), lambda: assign((), 0, 1),
    lambda: delete([1], 1), lambda: [1] + (2,), lambda: (1,) + [2], lambda: [1] * 1.5,
    lambda: ([0, 1] * 2, 2 * (0,), [1] * -1, () * 5), lambda: [].pop(), lambda: [1].pop(1),
    lambda: [1, 2, 3].pop(-2), lambda: [1].index(2), lambda: (1,).index(2), lambda: [1].remove(2),
    lambda: [1, 2, 1, 2].index(2, -2), lambda: (1, 1.0, True, "1").count(1),
    lambda: changed(ten(), lambda it: it.insert(-100, "a")),
    lambda: changed([1], lambda it: it.extend(it)), lambda: changed([], lambda it: it.append(it)),
    lambda: changed(([],), lambda it: it[0].append(it)),
    lambda: ([1, 2] < [1, 3], (1, 2) >= (1,), [] == (), [1] != [1.0]), lambda: [1] < ["a"],
    lambda: [1] < (1,), lambda: hash((1, 2.5, (-1, ()))), lambda: hash([]), lambda: hash(([],)),
    lambda: list(1), lambda: list(1, 2), lambda: list(a=1), lambda: tuple("ab"),
)

huge = range(-10**20, 10**20, 7)
show(
    lambda: (huge[5], huge[-1], huge[::10**19], 10**19 in huge, huge.index(huge[10**19])),
    lambda: len(huge), lambda: list(reversed(range(10, 0, -3))), lambda: range(1, 2, 0),
    lambda: list(range(2**63 - 2, 2**63 + 1)), lambda: range(1.0), lambda: range(),
    lambda: (range(0) == range(3, 1), range(0, 3, 5) == range(1), 2.0 in range(3)),
    lambda: range(3)[3], lambda: range(3)["a"], lambda: range(3).index(5),
    lambda: range(3) < range(4),
    lambda: (slice(1), slice(1, 2) < slice(1, 3)), lambda: hash(slice(1)),
)

numbers = [(i * 7919) % 101 for i in range(200)]
show(
    lambda: sorted(numbers)[::20], lambda: sorted(numbers, key=lambda n: n % 3, reverse=True)[:9],
    lambda: sorted(["b", "A", "a"], key=str.lower), lambda: sorted([2, 1.5, True]),
    lambda: sorted([3, 1, "a"]), lambda: sorted([2.0, float("nan"), 1.0, 3.0, 0.0]),
    lambda: changed([2, 1], lambda it: it.sort(key=lambda n: it.append(n) or n)),
    lambda: [].sort(None), lambda: (min(3, 1, 2), max("ab", "c", key=len), min([], default=None)),
    lambda: max([]), lambda: max(), lambda: max(1), lambda: min(1, 2, default=0),
    lambda: max(1, 1.0),
    lambda: (sum([1, 2.5]), sum([[1], [2]], []), sum(range(5), start=2)), lambda: sum(["a"], ""),
    lambda: (any([]), all([]), any([0, "a"]), all([1, ()])),
    lambda: list(zip("abc", range(2))), lambda: list(zip()),
    lambda: list(zip("a", "ab", strict=True)),
    lambda: list(zip("ab", "ab", "a", strict=True)), lambda: list(enumerate("ab", 2**63 - 1)),
    lambda: list(map(pow, [2, 3], [4, 5, 6])), lambda: map(len), lambda: list(filter(None, [0, 1])),
    lambda: (list(reversed("abc")), list(reversed((1, 2)))), lambda: reversed({1}),
    lambda: list(iter(ten().pop, 6)), lambda: next(iter([])), lambda: next(iter([]), 1),
    lambda: next([]), lambda: iter(1), lambda: len(1), lambda: type(iter(())),
)


class Stack(list):
    def __init__(self, name, items):
        super().__init__(items)
        self.name = name

    def __getitem__(self, key):
        return "own", super().__getitem__(key)


class Pair(tuple):
    def __new__(cls, first, second):
        return super().__new__(cls, (first, second))


stack = Stack("s", [1, 2])
stack += (3,)
print(stack, stack.name, stack[0], type(stack + []), list(stack), Pair(1, 2), Pair(1, 2) == (1, 2))
growing = [1]
for item in growing:
    if item < 4:
        growing.append(item + 1)
print(growing)
