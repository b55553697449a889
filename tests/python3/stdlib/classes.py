"""enum, dataclasses, abc and named tuples."""

import copy
from abc import ABC, abstractmethod
from collections import namedtuple
from dataclasses import (
    KW_ONLY,
    InitVar,
    asdict,
    astuple,
    dataclass,
    field,
    fields,
    replace,
)
from enum import Enum, Flag, IntEnum, IntFlag, StrEnum, auto, unique
from typing import ClassVar, NamedTuple


def attempt(action):
    try:
        print(action())
    except Exception as error:  # noqa: BLE001
        print(f"{type(error).__name__}: {error}")


class Color(Enum):
    RED = auto()
    GREEN = auto()
    CRIMSON = RED

    def shout(self):
        return self.name + "!"


print(Color.RED, repr(Color.GREEN), list(Color), len(Color), Color.CRIMSON is Color.RED, Color)
print(Color(2), Color["RED"].shout(), list(Color.__members__), f"{Color.RED:>12}", Color.RED.value)
attempt(lambda: Color(7))
attempt(lambda: Color["BLUE"])
attempt(lambda: Color.BLUE)
attempt(lambda: Color.RED < Color.GREEN)
attempt(lambda: setattr(Color, "RED", 3))
attempt(lambda: setattr(Color.RED, "value", 3))
attempt(lambda: unique(Color))


class Op(IntEnum):
    ADD = 1
    SUB = 2


class Word(StrEnum):
    IF = auto()


class Sign(str, Enum):
    PLUS = "+"


class Planet(Enum):
    EARTH = (6, 2)

    def __init__(self, mass, radius):
        self.density = mass / radius

    @classmethod
    def _missing_(cls, value):
        return cls.EARTH if value == "home" else None


print(Op.ADD, repr(Op.SUB), Op.ADD + 1, [10, 20][Op.ADD], {1: "a"}[Op.ADD], f"{Op.SUB:03}")
print(Word.IF, repr(Word.IF), Word("if") == "if", Sign.PLUS, f"{Sign.PLUS}", Sign.PLUS + "1")
print(Planet("home").density, list(Enum("Suit", "HEART, SPADE", start=5)))


class Access(Flag):
    READ = auto()
    WRITE = auto()
    RUN = auto()
    EDIT = READ | WRITE


Mode = IntFlag("Mode", "A B")
print(Access.READ | Access.RUN, repr(~Access.READ), Access(3), Access(0), list(Access.EDIT))
print(Access.READ in Access.EDIT, repr(Mode.A | 8), Mode.A | Mode.B, Access)
attempt(lambda: Access(8))


@dataclass(order=True, frozen=True)
class Point:
    x: int
    y: int = 0


@dataclass
class Shape:
    count: ClassVar[int] = 0
    name: str
    scale: InitVar[int] = 1
    points: list = field(default_factory=list)
    _: KW_ONLY
    hidden: int = field(default=0, repr=False, compare=False)

    def __post_init__(self, scale):
        self.name *= scale


@dataclass(slots=True)
class Cell:
    value: object = None


shape = Shape("ab", 2, [Point(1)], hidden=3)
print(shape, shape == Shape("abab", 1, [Point(1, 0)]), [each.name for each in fields(shape)])
print(asdict(shape), astuple(Point(1, 2)), replace(Point(1), y=5), Shape.__match_args__)
print(sorted([Point(2), Point(1, 1), Point(1)]), len({Point(1), Point(1)}), Cell.__slots__)
cell = Cell()
cell.value = cell
print(cell, copy.deepcopy(shape) == shape, copy.copy(shape).points is shape.points)
attempt(lambda: Point())
attempt(lambda: Point(1, 2, 3))
attempt(lambda: hash(shape))
attempt(lambda: setattr(Point(1), "x", 2))
attempt(lambda: setattr(cell, "other", 2))
attempt(lambda: dataclass(type("Bad", (), {"__annotations__": {"a": list}, "a": []})))
attempt(lambda: dataclass(type("Bad", (), {"__annotations__": {"a": int, "b": int}, "a": 1})))


class Node(ABC):
    @abstractmethod
    def run(self): ...

    @property
    @abstractmethod
    def size(self): ...


class Leaf(Node):
    size = 1

    def run(self):
        return "ran"


attempt(Node)
print(Leaf().run(), isinstance(Leaf(), Node), isinstance(3, Node))
Leaf.register(int)
print(isinstance(3, Node), isinstance(True, Leaf), issubclass(str, Node))


class Token(NamedTuple):
    kind: str
    line: int = 1

    def describe(self):
        return f"{self.kind}@{self.line}"


Pair = namedtuple("Pair", "left right", defaults=[None])
print(Token("if"), Token("x", 3).describe(), Token._fields, Token("a")._replace(line=2), Pair)
print(Pair(1), Pair._make([1, 2])._asdict(), Pair(1, 2) == (1, 2), copy.deepcopy(Pair([1], 2)))
attempt(lambda: Token())
attempt(lambda: Pair(1)._replace(middle=2))
attempt(lambda: setattr(Pair(1), "left", 2))
attempt(lambda: namedtuple("Bad", "a def"))
