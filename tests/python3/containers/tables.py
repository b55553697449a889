"""Dicts, their views, and sets."""
# ruff: noqa: BLE001, C405, F601


def show(*cases):
    for case in cases:
        try:
            print(repr(case()))
        except Exception as error:
            print(type(error).__name__, error)


def changed(target, change):
    change(target)
    return target


def walk(container, change):
    for item in container:
        change(container, item)


class Colliding:
    def __init__(self, name):
        self.name = name

    def __hash__(self):
        return 1

    def __eq__(self, other):
        return isinstance(other, Colliding) and self.name == other.name

    def __repr__(self):
        return self.name


class Clearing(Colliding):
    __hash__ = Colliding.__hash__

    def __eq__(self, other):
        victim.clear()
        return True


class Fallback(dict):
    def __missing__(self, key):
        return key * 2


class Mapping:
    def keys(self):
        return "ab"

    def __getitem__(self, key):
        return key.upper()


table = {}
for i in range(300):
    table[i * 37 % 64, str(i % 3)] = i
    if i % 5 == 0:
        table.popitem()
    if i % 7 == 0 and table:
        del table[next(iter(table))]
print(len(table), list(table.items())[::16], list(reversed(table.values()))[:5])
victim = {Colliding("a"): 1}
show(
    lambda: {1: "a", 1.0: "b", True: "c", -1: 0, -2: 1, 2**61: 2}, lambda: {}["a"],
    lambda: {}[1, 2],
    lambda: {}[[]], lambda: {Colliding(c): c for c in "abcdefghijka"},
    lambda: victim[Clearing("a")],
    lambda: (dict(Mapping()), dict(["ab", (1, 2)], c=3), dict.fromkeys("ab"),
             {1: 2} | {1: 3, 0: 0}),
    lambda: dict([1]), lambda: dict(["abc"]), lambda: dict(1), lambda: {} | [], lambda: {} < {},
    lambda: (Fallback()["a"], Fallback().get("a"), type(Fallback.fromkeys("a")), Fallback(a=1)),
    lambda: {}.pop(1), lambda: {}.pop(1, None), lambda: {}.popitem(), lambda: {}.setdefault(1),
    lambda: {}.get(), lambda: changed({}, lambda it: it.update(own=it, view=it.values())),
    lambda: walk({1: 1}, lambda it, key: it.update({key + 1: 1})),
    lambda: walk({1: 1}, lambda it, key: it.update({key + 1: it.pop(key)})),
    lambda: ({1: 2, 3: 4} == {3: 4, 1: 2.0}, {1: 2} != {1: 3}), lambda: hash({}),
)
pairs = {1: 2, 3: 4, 5: 6}
show(
    lambda: (pairs.keys(), pairs.values(), pairs.items(), len(pairs.items()), 4 in pairs.values()),
    lambda: (pairs.keys() & [3, 4], pairs.keys() | {9}, [1, 2] - pairs.keys(),
             pairs.keys() ^ {1, 2}),
    lambda: (pairs.items() - {(1, 2)}, (1, 2) in pairs.items(), [1, 2] in pairs.items()),
    lambda: (pairs.keys() == {1, 3, 5}, {1} < pairs.keys(), pairs.keys().isdisjoint([2])),
    lambda: pairs.keys()[0], lambda: hash(pairs.keys()), lambda: pairs.keys().mapping,
)


class Tags(set):
    pass


scattered = {i * 7919 % 1000 for i in range(40)}
evens = set(range(0, 1000, 14))
print(scattered, scattered & evens, scattered - evens, evens ^ scattered, scattered | {-5},
      sep="\n")
for i in range(100):
    scattered.discard(i * 31 % 1000)
    scattered.add(i * 64)
    if i % 3 == 0:
        scattered.pop()
print(scattered, set(scattered), {(i, i / 2) for i in range(6)}, set([0.5, -1, 1e30, 2**64]))
show(
    lambda: (set(), frozenset(), frozenset([1]), Tags([1]), Tags(), type(Tags() | {1})),
    lambda: ({1} < {1, 2}, {1} >= {2}, {1} == frozenset([1]), {1} in {frozenset([1])}),
    lambda: (hash(frozenset([1, 2, 3])), hash(frozenset())), lambda: hash(set()), lambda: set([[]]),
    lambda: set([1, 2, 3]).union([4], (5,)).intersection(range(5), [2, 3, 4]).difference([3], []),
    lambda: ({1}.issubset([1, 2]), {1}.issuperset([]), {1}.isdisjoint([1])), lambda: {1} | [2],
    lambda: changed({1, 2}, lambda it: it.symmetric_difference_update([2, 3, 3])),
    lambda: set().pop(), lambda: {1}.remove(2), lambda: frozenset().add,
    lambda: walk({1}, lambda it, item: it.add(item + 1)),
)
