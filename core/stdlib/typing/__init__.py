"""Type hints as objects. A program pays only for the names that it mentions."""

from ._aliases import (
    Annotated, Any, ClassVar, Concatenate, Final, ForwardRef, Literal, LiteralString, Never,
    NoReturn, NotRequired, Optional, Required, Self, TypeAlias, TypeGuard, Union, Unpack,
)
from ._containers import (
    AbstractSet, Callable, ChainMap, Collection, Container, ContextManager, Counter, DefaultDict,
    Deque, Dict, FrozenSet, Generator, Hashable, ItemsView, Iterable, Iterator, KeysView, List,
    Mapping, MappingView, Match, MutableMapping, MutableSequence, MutableSet, OrderedDict, Pattern,
    Reversible, Sequence, Set, Sized, Tuple, Type, ValuesView,
)
from ._functions import (
    TYPE_CHECKING, NewType, Text, assert_never, assert_type, cast, dataclass_transform, final,
    get_args, get_origin, no_type_check, overload, reveal_type,
)
from ._generics import IO, AnyStr, BinaryIO, Generic, ParamSpec, TextIO, TypeVar, TypeVarTuple
from ._protocols import (
    Protocol, SupportsAbs, SupportsBytes, SupportsComplex, SupportsFloat, SupportsIndex,
    SupportsInt, SupportsRound, runtime_checkable,
)
from ._records import NamedTuple, TypedDict, is_typeddict

__all__ = [
    "IO", "TYPE_CHECKING", "AbstractSet", "Annotated", "Any", "AnyStr", "BinaryIO", "Callable",
    "ChainMap", "ClassVar", "Collection", "Concatenate", "Container", "ContextManager", "Counter",
    "DefaultDict", "Deque", "Dict", "Final", "ForwardRef", "FrozenSet", "Generator", "Generic",
    "Hashable", "ItemsView", "Iterable", "Iterator", "KeysView", "List", "Literal", "LiteralString",
    "Mapping", "MappingView", "Match", "MutableMapping", "MutableSequence", "MutableSet",
    "NamedTuple", "Never", "NewType", "NoReturn", "NotRequired", "Optional", "OrderedDict",
    "ParamSpec", "Pattern", "Protocol", "Required", "Reversible", "Self", "Sequence", "Set",
    "Sized", "SupportsAbs", "SupportsBytes", "SupportsComplex", "SupportsFloat", "SupportsIndex",
    "SupportsInt", "SupportsRound", "Text", "TextIO", "Tuple", "Type", "TypeAlias", "TypeGuard",
    "TypeVar", "TypeVarTuple", "TypedDict", "Union", "Unpack", "ValuesView", "assert_never",
    "assert_type", "cast", "dataclass_transform", "final", "get_args", "get_origin", "is_typeddict",
    "no_type_check", "overload", "reveal_type", "runtime_checkable",
]
