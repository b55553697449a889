"""The aliases of classes that are defined elsewhere, such as `List` and `Callable`."""

from __future__ import annotations

import collections
import collections.abc as abcs
import contextlib
import re

from ._aliases import _cached, _convert, _GenericAlias, _show, _show_all

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class _SpecialGenericAlias(_GenericAlias):
    """An alias without arguments, which takes `arity` of them, or any number if that is None."""

    __module__ = "typing"

    def __init__(self, origin: Any, arity: int | None, name: str) -> None:
        self.__origin__ = origin
        self._arity = arity
        self._known = {}
        self._name = name

    def _identity(self) -> Any:
        return self._name

    def __repr__(self) -> str:
        return self._title()

    def __subclasscheck__(self, cls: Any) -> bool:
        is_alias = isinstance(cls, _SpecialGenericAlias)
        return issubclass(cls.__origin__ if is_alias else cls, self.__origin__)

    def __getitem__(self, given: Any) -> Any:
        return _cached(self._known, _SpecialGenericAlias._apply, self, given)

    def _apply(self, given: Any) -> Any:
        args = _convert(given)
        if self._arity is not None and len(args) != self._arity:
            raise TypeError(
                f"Too {'many' if len(args) > self._arity else 'few'} arguments for {self}; "
                f"actual {len(args)}, expected {self._arity}"
            )
        return _GenericAlias(self.__origin__, args, self._name)


class _CallableGenericAlias(_GenericAlias):
    __module__ = "typing"

    def _parameter_list(self) -> Any:
        """The list of the parameters' types, or the one hint that stands for it."""
        first = self.__args__[0]
        is_whole = first is ... or hasattr(first, "_stands_for_parameters")
        is_whole = is_whole or repr(first).startswith("typing.Concatenate")
        return first if is_whole and len(self.__args__) == 2 else list(self.__args__[:-1])

    def __repr__(self) -> str:
        taken = self._parameter_list()
        shown = f"[{_show_all(taken)}]" if isinstance(taken, list) else _show(taken)
        return f"{self._title()}[{shown}, {_show(self.__args__[-1])}]"


def _callable_arguments(given: Any) -> tuple[Any, ...]:
    if not isinstance(given, tuple) or len(given) != 2:
        raise TypeError("Callable must be used as Callable[[arg, ...], result].")
    return (*given[0], given[1]) if isinstance(given[0], list) else given


class _CallableType(_SpecialGenericAlias):
    __module__ = "typing"

    def __getitem__(self, given: Any) -> Any:
        args = _convert(_callable_arguments(given))
        return _CallableGenericAlias(self.__origin__, args, self._name)


Dict = _SpecialGenericAlias(dict, 2, "Dict")
FrozenSet = _SpecialGenericAlias(frozenset, 1, "FrozenSet")
List = _SpecialGenericAlias(list, 1, "List")
Set = _SpecialGenericAlias(set, 1, "Set")
Tuple = _SpecialGenericAlias(tuple, None, "Tuple")
Type = _SpecialGenericAlias(type, 1, "Type")

AbstractSet = _SpecialGenericAlias(abcs.Set, 1, "AbstractSet")
Callable = _CallableType(abcs.Callable, 2, "Callable")
Collection = _SpecialGenericAlias(abcs.Collection, 1, "Collection")
Container = _SpecialGenericAlias(abcs.Container, 1, "Container")
Generator = _SpecialGenericAlias(abcs.Generator, 3, "Generator")
Hashable = _SpecialGenericAlias(abcs.Hashable, 0, "Hashable")
ItemsView = _SpecialGenericAlias(abcs.ItemsView, 2, "ItemsView")
Iterable = _SpecialGenericAlias(abcs.Iterable, 1, "Iterable")
Iterator = _SpecialGenericAlias(abcs.Iterator, 1, "Iterator")
KeysView = _SpecialGenericAlias(abcs.KeysView, 1, "KeysView")
Mapping = _SpecialGenericAlias(abcs.Mapping, 2, "Mapping")
MappingView = _SpecialGenericAlias(abcs.MappingView, 1, "MappingView")
MutableMapping = _SpecialGenericAlias(abcs.MutableMapping, 2, "MutableMapping")
MutableSequence = _SpecialGenericAlias(abcs.MutableSequence, 1, "MutableSequence")
MutableSet = _SpecialGenericAlias(abcs.MutableSet, 1, "MutableSet")
Reversible = _SpecialGenericAlias(abcs.Reversible, 1, "Reversible")
Sequence = _SpecialGenericAlias(abcs.Sequence, 1, "Sequence")
Sized = _SpecialGenericAlias(abcs.Sized, 0, "Sized")
ValuesView = _SpecialGenericAlias(abcs.ValuesView, 1, "ValuesView")

ChainMap = _SpecialGenericAlias(collections.ChainMap, 2, "ChainMap")
Counter = _SpecialGenericAlias(collections.Counter, 1, "Counter")
DefaultDict = _SpecialGenericAlias(collections.defaultdict, 2, "DefaultDict")
Deque = _SpecialGenericAlias(collections.deque, 1, "Deque")
OrderedDict = _SpecialGenericAlias(collections.OrderedDict, 2, "OrderedDict")

ContextManager = _SpecialGenericAlias(contextlib.AbstractContextManager, 1, "ContextManager")
Match = _SpecialGenericAlias(re.Match, 1, "Match")
Pattern = _SpecialGenericAlias(re.Pattern, 1, "Pattern")
