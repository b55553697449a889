"""Annotations that stay text, and the library's readers of them."""

# ruff: noqa: UP006, UP007, UP035, UP037, UP045
from __future__ import annotations

import inspect
import typing
from dataclasses import dataclass, field
from functools import singledispatchmethod
from typing import (
    Annotated,
    Callable,
    ClassVar,
    List,
    Literal,
    Optional,
    Union,
    get_type_hints,
)


@dataclass
class Call:
    made: ClassVar[int] = 0
    callee: Optional[Call]
    arguments: List['Call'] = field(default_factory=list)


class Printer:
    @singledispatchmethod
    def visit(self, node):
        return "other"

    @visit.register
    def _(self, node: Call) -> str:
        return "call"

    @visit.register
    def _(self, node: Union[int, None]) -> str:
        return "atom"


def native(
    a: int | None,
    b: Callable[[int, str], typing.Any],
    c: Literal["x", -1],
    d: tuple[Annotated[int, "size"], ...],
) -> None:
    pass


print([Printer().visit(node) for node in (Call(None), 1, None, "")], inspect.signature(Call))
print(get_type_hints(Call))
print(get_type_hints(native))
