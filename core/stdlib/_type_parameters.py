"""What `class Box[T]`, `def first[T]` and `type Name = ...` are rewritten to call."""

from __future__ import annotations

from typing import Any, Generic, ParamSpec, TypeVar, TypeVarTuple

type_variable: Any = TypeVar
type_variable_tuple: Any = TypeVarTuple
parameter_specification: Any = ParamSpec


def with_generic_base(bases: tuple[Any, ...], parameters: tuple[Any, ...]) -> tuple[Any, ...]:
    generic: Any = Generic
    return (*bases, generic[parameters])


def with_parameters(definition: Any, parameters: tuple[Any, ...]) -> Any:
    definition.__type_params__ = parameters
    return definition


class TypeAliasType:
    __type_params__: tuple[Any, ...] = ()

    def __init__(self, compute: Any) -> None:
        self.__name__ = compute.__name__
        self._compute = compute

    @property
    def __value__(self) -> Any:
        return self._compute()

    def __repr__(self) -> str:
        return self.__name__

    def __getitem__(self, arguments: Any) -> Any:
        return type(list[int])(self, arguments)

    def __or__(self, other: Any) -> Any:
        return self[()] | other

    def __ror__(self, other: Any) -> Any:
        return other | self[()]
