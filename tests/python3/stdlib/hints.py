"""typing and collections.abc."""

# ruff: noqa: UP006, UP007, UP035, UP045
from collections import abc
from typing import (
    Annotated,
    Any,
    Callable,
    Dict,
    Generic,
    Iterator,
    List,
    Literal,
    NewType,
    Optional,
    Protocol,
    Tuple,
    TypedDict,
    TypeVar,
    Union,
    cast,
    get_args,
    get_origin,
    runtime_checkable,
)


def attempt(action):
    try:
        print(action())
    except Exception as error:  # noqa: BLE001
        print(f"{type(error).__name__}: {error}")


T = TypeVar("T")
print(List[int], Dict[str, Any], Optional["Node"], Union[int, str, None], Tuple[int, ...], List)
print(Callable[[int], str], Callable[..., Any], Literal["a", 1], Annotated[int, "x"], Union[int])
print(Union[int, str] == Union[str, int], List[T][int], list[T][str], int | Optional[str], T)
print(get_origin(List[int]), get_args(Callable[[int], str]), abc.Callable[[int, str], None])
print(isinstance(1, Union[int, str]), isinstance(len, Callable), isinstance([], List))
print(cast(int, "a"), NewType("Id", int)(3), abc.Iterable[int])
attempt(lambda: isinstance([], List[int]))
attempt(lambda: List[int, int])
attempt(lambda: List())
attempt(lambda: isinstance(1, Any))


class Node(Generic[T]):
    def __init__(self, item):
        self.item = item


class Countdown(Iterator[int]):
    left = 2

    def __next__(self):
        self.left -= 1
        if self.left < 0:
            raise StopIteration
        return self.left


class Scope(Dict[str, T]):
    pass


@runtime_checkable
class Runs(Protocol):
    def run(self): ...


class Job(Runs):
    def __init__(self, name):
        self.name = name


class Movie(TypedDict, total=False):
    title: str


print(Node[int], Node[int](3).item, list(Countdown()), Scope[int](a=1), Scope.__mro__)
print(Job("a").name, isinstance(Job("a"), Runs), isinstance(1, Runs), Movie(title="x"))
attempt(lambda: Node[int, int])
attempt(Runs)

for value in ([], (), "", {}, set(), range(1), iter([]), 1, len, {}.keys()):
    kinds = (abc.Iterable, abc.Iterator, abc.Sequence, abc.MutableSequence, abc.Mapping, abc.Set)
    print([kind.__name__ for kind in (*kinds, abc.Hashable) if isinstance(value, kind)])


class Table(abc.MutableMapping):
    def __init__(self):
        self.cells = {}

    def __getitem__(self, key):
        return self.cells[key]

    def __setitem__(self, key, value):
        self.cells[key] = value

    def __delitem__(self, key):
        del self.cells[key]

    def __iter__(self):
        return iter(self.cells)

    def __len__(self):
        return len(self.cells)


class Squares(abc.Sequence):
    def __getitem__(self, index):
        return range(3)[index] ** 2

    def __len__(self):
        return 3


table = Table()
table.update({"a": 1}, b=2)
print(table.pop("b"), table.setdefault("c", 3), list(table.items()), table == {"a": 1, "c": 3})
print(table.keys() & {"a"}, list(reversed(Squares())), 4 in Squares(), Squares().index(4))
for subject in (table, Squares()):
    match subject:
        case [first, *rest]:
            print("sequence", first, rest)
        case {"a": found}:
            print("mapping", found)
attempt(abc.MutableSequence)
