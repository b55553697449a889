"""Containers beyond the built-in ones."""

from _collections import defaultdict, deque  # pyright: ignore

from ._counter import Counter
from ._mappings import ChainMap, UserDict
from ._named import namedtuple
from ._ordered import OrderedDict
from ._sequences import UserList, UserString

__all__ = [
    "ChainMap",
    "Counter",
    "OrderedDict",
    "UserDict",
    "UserList",
    "UserString",
    "defaultdict",
    "deque",
    "namedtuple",
]
