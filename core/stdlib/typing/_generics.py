"""Type variables, and the classes and aliases that take them."""

from __future__ import annotations

from _model import caller_module, is_mentioned, unsupported

from ._aliases import Unpack, _cached, _convert, _GenericAlias, _Hint, _show_all

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class _Variable(_Hint):
    _is_variadic = False

    def __init__(
        self, name: str, *, bound: Any = None, covariant: bool = False, contravariant: bool = False
    ) -> None:
        if covariant and contravariant:
            raise ValueError("Bivariant types are not supported.")
        self.__name__ = name
        self.__bound__ = None if bound is None else _convert(bound)[0]
        self.__covariant__ = bool(covariant)
        self.__contravariant__ = bool(contravariant)
        self.__module__ = caller_module()

    def __typing_subst__(self, arg: Any) -> Any:
        return arg

    def __reduce__(self) -> str:
        return self.__name__

    def __repr__(self) -> str:
        return (
            "+" if self.__covariant__ else "-" if self.__contravariant__ else "~"
        ) + self.__name__


class TypeVar(_Variable):
    __module__ = "typing"

    def __init__(self, name: str, *constraints: Any, **options: Any) -> None:
        super().__init__(name, **options)
        if constraints and self.__bound__ is not None:
            raise TypeError("Constraints cannot be combined with bound=...")
        if len(constraints) == 1:
            raise TypeError("A single constraint is not allowed")
        self.__constraints__ = _convert(constraints)


class _ParamSpecPart:
    def __init__(self, origin: Any, part: str) -> None:
        self.__origin__ = origin
        self._part = part

    def __repr__(self) -> str:
        return f"{self.__origin__.__name__}.{self._part}"


class ParamSpec(_Variable):
    __module__ = "typing"
    _stands_for_parameters = True

    def __init__(self, name: str, **options: Any) -> None:
        super().__init__(name, **options)
        self.args = _ParamSpecPart(self, "args")
        self.kwargs = _ParamSpecPart(self, "kwargs")


class TypeVarTuple(_Variable):
    __module__ = "typing"
    _is_variadic = True

    def __iter__(self) -> Any:
        yield Unpack[self]

    def __repr__(self) -> str:
        return self.__name__


AnyStr: Any = TypeVar("AnyStr", bytes, str)


def _variables_in(hints: Any) -> tuple[Any, ...]:
    found = []
    for hint in hints:
        if isinstance(hint, _Variable):
            inner = (hint,)
        else:
            inner = () if isinstance(hint, type) else _variables_in(getattr(hint, "__args__", ()))
        found += [variable for variable in inner if variable not in found]
    return tuple(found)


def _check_count(generic: Any, variables: Any, args: Any) -> None:
    if not variables:
        raise TypeError(f"{generic} is not a generic class")
    if len(args) != len(variables) and all([type(each) is TypeVar for each in variables]):
        raise TypeError(
            f"Too {'many' if len(args) > len(variables) else 'few'} arguments for {generic}; "
            f"actual {len(args)}, expected {len(variables)}"
        )


def _substitute(alias: Any, given: Any) -> Any:
    """`alias[given]`: the alias with the given types in place of its variables."""
    variables = _variables_in(alias.__args__)
    args = _convert(given)
    _check_count(alias, variables, args)
    if is_mentioned("TypeVarTuple") and any([each._is_variadic for each in variables]):
        unsupported(f"substituting the TypeVarTuple of {alias}")
    values = dict(zip(variables, args))
    replaced = []
    for hint in alias.__args__:
        inner = tuple([values.get(each, each) for each in _variables_in([hint])])
        if isinstance(hint, _Variable):
            replaced += inner[0] if isinstance(inner[0], list) else inner
        else:
            replaced.append(hint[inner] if inner else hint)
    return alias.copy_with(tuple(replaced))


def _base_entries(alias: Any, bases: Any) -> tuple[Any, ...]:
    """The classes that `alias` stands for among `bases`. `Generic` comes once, and last."""
    later = bases[bases.index(alias) + 1 :]
    is_followed = any([isinstance(base, _GenericAlias) for base in later])
    origin = alias.__origin__
    if origin is Generic:
        has_protocol = any([getattr(base, "_is_protocol_root", None) is base for base in bases])
        return () if is_followed or has_protocol else (Generic,)
    if not alias._name:
        return (origin,)
    entries = () if origin in bases else (origin,)
    if is_followed or any([isinstance(base, type) and Generic in base.__mro__ for base in later]):
        return entries
    return (*entries, Generic)


# For each generic class, the aliases that have been made of it.
_applications: dict[Any, Any] = {}


def _apply(cls: Any, given: Any) -> Any:
    args = _convert(given)
    if cls is Generic or getattr(cls, "_is_protocol_root", None) is cls:
        if not all([isinstance(a, _Variable) or repr(a).startswith("typing.Unpack") for a in args]):
            raise TypeError(
                f"Parameters to {cls.__name__}[...] must all be type variables "
                "or parameter specification variables."
            )
        if len(set(args)) != len(args):
            raise TypeError(f"Parameters to {cls.__name__}[...] must all be unique")
    else:
        _check_count(cls, cls.__parameters__, args)
    if is_mentioned("ParamSpec"):
        args = tuple([tuple(each) if isinstance(each, list) else each for each in args])
    return _GenericAlias(cls, args)


class Generic:
    __module__ = "typing"
    __slots__ = ()
    _is_protocol = False

    def __class_getitem__(cls: Any, given: Any) -> Any:
        return _cached(_applications.setdefault(cls, {}), _apply, cls, given)

    def __init_subclass__(cls: Any, *args: Any, **kwargs: Any) -> None:
        super().__init_subclass__(*args, **kwargs)
        written = cls.__dict__.get("__orig_bases__", cls.__bases__)
        if Generic in written and "_is_protocol" not in cls.__dict__:
            raise TypeError("Cannot inherit from plain Generic")
        cls.__parameters__ = used = _variables_in(written)
        for base in written:
            if isinstance(base, _GenericAlias) and base.__origin__ is Generic:
                cls.__parameters__ = listed = _variables_in([base])
                missing = [each for each in used if each not in listed]
                if missing:
                    raise TypeError(
                        f"Some type variables ({_show_all(missing)}) are not listed in "
                        f"Generic[{_show_all(listed)}]"
                    )


class IO(Generic[AnyStr]):
    __module__ = "typing"
    __slots__ = ()


class BinaryIO(IO[bytes]):
    __module__ = "typing"
    __slots__ = ()


class TextIO(IO[str]):
    __module__ = "typing"
    __slots__ = ()
