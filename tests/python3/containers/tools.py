"""`itertools`, `operator`, `deque`, `defaultdict` and the generator behind `random`."""
# ruff: noqa: BLE001
import itertools as it
import operator
import random
from collections import defaultdict, deque


def show(*cases):
    for case in cases:
        try:
            print(repr(case()))
        except Exception as error:
            print(type(error).__name__, error)


def first(iterable, count=6):
    return list(it.islice(iterable, count))


def words(iterable):
    return " ".join(["".join(each) for each in iterable])


def changed(target, change):
    change(target)
    return target


show(
    lambda: (first(it.count(1, 0.5)), it.count(3), first(it.cycle("ab")), it.repeat(1, 2)),
    lambda: it.count("a"), lambda: list(it.islice(range(20), 2, 12, 4)), lambda: it.islice([], -1),
    lambda: (list(it.chain("ab", [1])), list(it.chain.from_iterable([[1], [], [2]]))),
    lambda: (list(it.accumulate([1, 2, 3])), list(it.accumulate([2, 3], operator.mul, initial=5))),
    lambda: (list(it.takewhile(bool, [1, 0, 1])), list(it.dropwhile(bool, [1, 0, 1]))),
    lambda: (list(it.filterfalse(None, [1, 0])), list(it.compress("abc", [1, 0, 1]))),
    lambda: (list(it.starmap(pow, [(2, 3)])), words(it.pairwise("abcd"))),
    lambda: words(it.zip_longest("abc", "d", fillvalue="-")),
    lambda: [(key, "".join(group)) for key, group in it.groupby("aAbccC", str.lower)],
    lambda: [list(each) for each in it.tee(range(3), 3)],
    lambda: words(it.product("ab", "cd", repeat=2)), lambda: words(it.permutations("abcd", 2)),
    lambda: words(it.permutations("abc")), lambda: words(it.combinations("abcde", 3)),
    lambda: words(it.combinations_with_replacement("abc", 2)), lambda: it.combinations("a", -1),
    lambda: (list(it.product()), list(it.permutations("a", 2)), list(it.combinations("", 0))),
    lambda: (operator.itemgetter(1, 0)("ab"), operator.attrgetter("real.imag")(2)),
    lambda: (operator.itemgetter(1), operator.and_(6, 3), operator.not_([]), operator.is_(1, None)),
    lambda: (operator.iadd([1], "a"), operator.contains("ab", "b"), operator.indexOf("ab", "b")),
)

queue = deque(range(5), maxlen=12)
for i in range(30):
    queue.append(i)
    queue.rotate(i - 15)
    if i % 3 == 0:
        queue.appendleft(queue.popleft() + queue.pop())
print(queue, queue[-2], list(reversed(queue)), queue.maxlen)
show(
    lambda: deque().pop(), lambda: deque()[0], lambda: deque("a")[:], lambda: deque([], -1),
    lambda: (deque("ab") + deque("c"), deque("ab", 3) * 2, deque("a") < deque("b")),
    lambda: changed(deque("abc"), lambda it: (it.insert(1, 0), it.remove("c"),
             it.extendleft("xy"))),
    lambda: [queue.append(item) for item in queue],
    lambda: changed(defaultdict(list, a=[0]), lambda it: it["b"].append(1)).copy(),
    lambda: defaultdict()[1], lambda: defaultdict(1), lambda: {1: 2} | defaultdict(int),
)

for seed in [0, -7, 2**80, 1.5]:
    generator = random.Random(seed)
    state = generator.getstate()
    print(generator.random(), generator.getrandbits(5), generator.getrandbits(70))
    generator.setstate(state)
    print(generator.random())
