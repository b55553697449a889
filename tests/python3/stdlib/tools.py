"""collections, functools, contextlib, copy, heapq, bisect and operator."""

import bisect
import copy
import heapq
import operator
from collections import (
    ChainMap,
    Counter,
    OrderedDict,
    UserDict,
    UserList,
    defaultdict,
    deque,
)
from contextlib import ExitStack, contextmanager, suppress
from functools import (
    cache,
    cached_property,
    cmp_to_key,
    lru_cache,
    partial,
    reduce,
    singledispatch,
    singledispatchmethod,
    total_ordering,
    wraps,
)
from types import SimpleNamespace


def attempt(action):
    try:
        print(action())
    except Exception as error:  # noqa: BLE001
        print(f"{type(error).__name__}: {error}")


ordered = OrderedDict(a=1, b=2, c=3)
ordered.move_to_end("a")
ordered.move_to_end("c", last=False)
print(ordered, ordered.keys(), ordered.popitem(last=False), ordered == OrderedDict(a=1, b=2))
attempt(OrderedDict().popitem)
letters = Counter("abracadabra")
print(letters, letters.most_common(2), letters["z"], letters - Counter("aab"), letters.total())
scopes = ChainMap({"a": 1}, {"a": 2, "b": 3}).new_child()
scopes["c"] = 4
print(scopes, scopes["a"], list(scopes), scopes.parents.get("c"), len(scopes))
attempt(lambda: scopes.pop("b"))
print(UserDict(a=1) | {"b": 2}, UserList([3, 1])[:1] + [2], SimpleNamespace(a=1, b="x"))


@cache
def fibonacci(n):
    """The nth number."""
    return n if n < 2 else fibonacci(n - 1) + fibonacci(n - 2)


@lru_cache(maxsize=2)
def double(n):
    return 2 * n


print(fibonacci(80), fibonacci.__name__, fibonacci.__doc__, fibonacci.cache_info())
print([double(n) for n in (1, 2, 1, 3, 2)], double.cache_info())
attempt(lambda: double([]))
print(reduce(operator.mul, range(1, 6)), partial(int, base=2)("101"), partial(max, 1, key=abs))
attempt(lambda: reduce(max, []))
print(sorted("bca", key=cmp_to_key(lambda a, b: ord(b) - ord(a))), wraps(len)(lambda: 0).__name__)
print(operator.methodcaller("split", ",")("a,b"))


@singledispatch
def show(value):
    return "other"


@show.register
def _(value: int | float):
    return "number"


@total_ordering
class Version:
    def __init__(self, number):
        self.number = number

    def __eq__(self, other):
        return self.number == other.number

    def __lt__(self, other):
        return self.number < other.number

    @cached_property
    def label(self):
        print("computed")
        return f"v{self.number}"

    @singledispatchmethod
    def accept(self, value):
        return "other"

    @accept.register(str)
    def _(self, value):
        return "text"


one, two = Version(1), Version(2)
print(show(True), show(""), one <= two, one >= two, one > Version(1), one.label, one.label)
print(one.accept(""), one.accept(1))


@contextmanager
def scope(name):
    print("enter", name)
    try:
        yield name
    except KeyError:
        print("swallowed")
    finally:
        print("leave", name)


with scope("a"):
    raise KeyError
with suppress(ZeroDivisionError), ExitStack() as stack:
    stack.callback(print, "last")
    print(stack.enter_context(scope("b")), 1 / 0)

one.links = [one, defaultdict(list, a=[1]), deque([[2]], 3), {(1, 2)}, ordered]
twin = copy.deepcopy(one)
print(twin.links[0] is twin, twin.links[1:], twin.links[1]["a"] is one.links[1]["a"])
print(copy.copy(one).links is one.links, copy.copy(letters) == letters)

heap = [5, 3, 8, 1]
heapq.heapify(heap)
heapq.heappush(heap, 2)
print(heap, heapq.heappop(heap), heapq.nlargest(2, heap), list(heapq.merge([1, 4], [2, 3])))
attempt(lambda: heapq.heappop([]))
print(bisect.bisect_left([1, 2, 2, 3], 2), bisect.bisect([1, 2, 2, 3], 2))
