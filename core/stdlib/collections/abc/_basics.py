"""The ABCs that admit any class with the right methods."""

from __future__ import annotations

from abc import ABCMeta, _recognized_by, abstractmethod  # pyright: ignore

from _model import GenericAlias

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


@_recognized_by("__hash__")
class Hashable(metaclass=ABCMeta):
    __module__ = "collections.abc"
    __slots__ = ()

    @abstractmethod
    def __hash__(self) -> int:
        return 0


@_recognized_by("__iter__")
class Iterable(metaclass=ABCMeta):
    __module__ = "collections.abc"
    __slots__ = ()
    __class_getitem__ = classmethod(GenericAlias)

    @abstractmethod
    def __iter__(self) -> Any:
        return iter(())


@_recognized_by("__iter__", "__next__")
class Iterator(Iterable):
    __module__ = "collections.abc"
    __slots__ = ()

    @abstractmethod
    def __next__(self) -> Any:
        raise StopIteration

    def __iter__(self) -> Any:
        return self


@_recognized_by("__iter__", "__reversed__")
class Reversible(Iterable):
    __module__ = "collections.abc"
    __slots__ = ()

    @abstractmethod
    def __reversed__(self) -> Any:
        return iter(())


@_recognized_by("__iter__", "__next__", "send", "throw", "close")
class Generator(Iterator):
    __module__ = "collections.abc"
    __slots__ = ()

    def __next__(self) -> Any:
        return self.send(None)

    @abstractmethod
    def send(self, value: Any) -> Any:
        raise StopIteration

    @abstractmethod
    def throw(self, typ: Any, val: Any = None, tb: Any = None) -> Any:
        raise typ if val is None else val

    def close(self) -> None:
        try:
            self.throw(GeneratorExit)
        except (GeneratorExit, StopIteration):
            return
        raise RuntimeError("generator ignored GeneratorExit")


@_recognized_by("__len__")
class Sized(metaclass=ABCMeta):
    __module__ = "collections.abc"
    __slots__ = ()

    @abstractmethod
    def __len__(self) -> int:
        return 0


@_recognized_by("__contains__")
class Container(metaclass=ABCMeta):
    __module__ = "collections.abc"
    __slots__ = ()
    __class_getitem__ = classmethod(GenericAlias)

    @abstractmethod
    def __contains__(self, item: Any) -> bool:
        return False


@_recognized_by("__len__", "__iter__", "__contains__")
class Collection(Sized, Iterable, Container):
    __module__ = "collections.abc"
    __slots__ = ()


class _CallableGenericAlias(GenericAlias):
    __module__ = "collections.abc"

    def _parameter_list(self) -> Any:
        """The list of the parameters' types, or the one hint that stands for it."""
        first, *rest = self.__args__
        is_whole = first is ... or hasattr(first, "_stands_for_parameters")
        return first if is_whole and len(rest) == 1 else list(self.__args__[:-1])

    def __repr__(self) -> str:
        result = repr(GenericAlias(list, self.__args__[-1:]))[5:-1]
        taken = repr(GenericAlias(list, self.__args__[:-1]))[5:-1].replace("()", "")
        is_listed = isinstance(type(self)._parameter_list(self), list)
        return f"collections.abc.Callable[{f'[{taken}]' if is_listed else taken}, {result}]"


@_recognized_by("__call__")
class Callable(metaclass=ABCMeta):
    __module__ = "collections.abc"
    __slots__ = ()

    @abstractmethod
    def __call__(self, *args: Any, **kwds: Any) -> Any:
        return False

    def __class_getitem__(cls, given: Any) -> Any:
        if not isinstance(given, tuple) or len(given) != 2:
            raise TypeError("Callable must be used as Callable[[arg, ...], result].")
        taken, result = given
        is_listed = isinstance(taken, (list, tuple))
        return _CallableGenericAlias(cls, (*taken, result) if is_listed else given)
