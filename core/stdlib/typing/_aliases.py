"""Special forms such as `Union`, and the aliases that a subscript makes."""

from __future__ import annotations

from _model import FunctionType, UnionType, is_mentioned

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any as Hint


def _show(hint: Hint) -> str:
    if isinstance(hint, type):
        prefix = "" if hint.__module__ == "builtins" else hint.__module__ + "."
        return prefix + hint.__qualname__
    if isinstance(hint, FunctionType):
        return hint.__name__
    return "..." if hint is ... else repr(hint)


def _show_all(hints: Hint) -> str:
    return ", ".join([_show(hint) for hint in hints])


def _convert(given: Hint) -> tuple[Hint, ...]:
    """The arguments in a subscript, with None as its type and text as a forward reference."""
    return tuple(
        [
            type(None) if hint is None else ForwardRef(hint) if isinstance(hint, str) else hint
            for hint in (given if isinstance(given, tuple) else (given,))
        ]
    )


def _cached(known: Hint, make: Hint, owner: Hint, given: Hint) -> Hint:
    """`make(owner, given)`, made once: a `cast` or a nested `def` may subscript in a hot loop."""
    try:
        found = known.get(given)
    except TypeError:
        return make(owner, given)
    if found is None:
        found = known[given] = make(owner, given)
    return found


class _Hint:
    """What `|` joins into a `Union`."""

    def __or__(self, other: Hint) -> Hint:
        return Union[self, other]

    def __ror__(self, other: Hint) -> Hint:
        return Union[other, self]


class ForwardRef(_Hint):
    __module__ = "typing"

    def __init__(self, arg: str) -> None:
        self.__forward_arg__ = arg

    def __eq__(self, other: object) -> bool:
        return isinstance(other, ForwardRef) and self.__forward_arg__ == other.__forward_arg__

    def __hash__(self) -> int:
        return hash(self.__forward_arg__)

    def __repr__(self) -> str:
        return f"ForwardRef({self.__forward_arg__!r})"


class _SpecialForm(_Hint):
    __module__ = "typing"

    def __init__(self, name: str, subscript: Hint = None) -> None:
        self._name = self.__name__ = name
        self._subscript = subscript
        self._known = {}

    def __repr__(self) -> str:
        return "typing." + self._name

    def __reduce__(self) -> str:
        return self._name

    def __getitem__(self, given: Hint) -> Hint:
        if self._subscript is None:
            raise TypeError(f"{self} is not subscriptable")
        return _cached(self._known, self._subscript, self, given)

    def __call__(self, *args: Hint, **kwargs: Hint) -> Hint:
        raise TypeError(f"Cannot instantiate {self!r}")

    def __instancecheck__(self, instance: Hint) -> bool:
        raise TypeError(f"{self} cannot be used with isinstance()")


class _GenericAlias(_Hint):
    """`origin[args]`. It is shown under `name`, if `typing` has one for the origin."""

    __module__ = "typing"

    def __init__(self, origin: Hint, args: Hint, name: str | None = None) -> None:
        self.__origin__ = origin
        self.__args__ = args
        self._name = name

    def _identity(self) -> Hint:
        return self.__origin__, self.__args__

    def __eq__(self, other: Hint) -> bool:
        return type(other) is type(self) and self._identity() == other._identity()

    def __hash__(self) -> int:
        return hash(self._identity())

    def _title(self) -> str:
        return "typing." + self._name if self._name else _show(self.__origin__)

    def __repr__(self) -> str:
        return f"{self._title()}[{_show_all(self.__args__) or '()'}]"

    def __call__(self, *args: Hint, **kwargs: Hint) -> Hint:
        if (
            self._name
            and self.__origin__.__module__ == "builtins"
            and not hasattr(self, "__metadata__")
        ):
            instead = self.__origin__.__name__
            raise TypeError(f"Type {self._name} cannot be instantiated; use {instead}() instead")
        instance = self.__origin__(*args, **kwargs)
        if is_mentioned("__orig_class__"):
            try:
                instance.__orig_class__ = self
            except AttributeError:
                pass
        return instance

    def __getattr__(self, name: str) -> Hint:
        if name in ("__name__", "__qualname__"):
            return self._name or self.__origin__.__name__
        if name[:2] == "__" == name[-2:]:
            raise AttributeError(name)
        return getattr(self.__origin__, name)

    def __mro_entries__(self, bases: Hint) -> Hint:
        if isinstance(self.__origin__, _SpecialForm):
            raise TypeError(f"Cannot subclass {self!r}")
        if is_mentioned("TypeVar") or is_mentioned("AnyStr") or is_mentioned("Generic"):
            from ._generics import _base_entries

            return _base_entries(self, bases)
        return () if self.__origin__ in bases else (self.__origin__,)

    def __instancecheck__(self, instance: Hint) -> bool:
        return self.__subclasscheck__(type(instance))

    def __subclasscheck__(self, cls: Hint) -> bool:
        raise TypeError("Subscripted generics cannot be used with class and instance checks")

    def __getitem__(self, given: Hint) -> Hint:
        if is_mentioned("TypeVar") or is_mentioned("AnyStr") or is_mentioned("ParamSpec"):
            from ._generics import _substitute

            return _substitute(self, given)
        raise TypeError(f"{self} is not a generic class")

    # Without this, `*alias` would subscript the alias with 0, 1, 2 and so on.
    def __iter__(self) -> Hint:
        return iter([Unpack[self] if is_mentioned("TypeVarTuple") else self])

    def copy_with(self, args: Hint) -> Hint:
        return type(self)(self.__origin__, args, self._name)

    if is_mentioned("TypeVar") or is_mentioned("AnyStr") or is_mentioned("__parameters__"):

        @property
        def __parameters__(self) -> Hint:
            from ._generics import _variables_in

            return _variables_in(self.__args__)


class _UnionGenericAlias(_GenericAlias):
    __module__ = "typing"

    def __eq__(self, other: Hint) -> bool:
        if not isinstance(other, (_UnionGenericAlias, UnionType)):
            return False
        shared = [hint for hint in self.__args__ if hint in other.__args__]
        return len(shared) == len(self.__args__) == len(other.__args__)

    def __hash__(self) -> int:
        mixed = 0
        for hint in self.__args__:
            mixed ^= hash(hint)
        return mixed

    def __repr__(self) -> str:
        others = [hint for hint in self.__args__ if hint is not type(None)]
        if len(others) == 1:
            return f"typing.Optional[{_show(others[0])}]"
        return f"typing.Union[{_show_all(self.__args__)}]"

    def __subclasscheck__(self, cls: Hint) -> bool:
        return issubclass(cls, self.__args__)

    def copy_with(self, args: Hint) -> Hint:
        return Union[args]


def _union(form: Hint, given: Hint) -> Hint:
    members = []
    for hint in _convert(given):
        for each in hint.__args__ if isinstance(hint, (_UnionGenericAlias, UnionType)) else (hint,):
            if each not in members:
                members.append(each)
    if not members:
        raise TypeError("Cannot take a Union of no types.")
    if len(members) == 1:
        return members[0]
    is_optional = len(members) == 2 and type(None) in members
    return _UnionGenericAlias(form, tuple(members), "Optional" if is_optional else None)


def _optional(form: Hint, given: Hint) -> Hint:
    if isinstance(given, tuple):
        raise TypeError(f"{form} requires a single type. Got {given!r}.")
    return Union[given, None]


def _qualified(form: Hint, given: Hint) -> Hint:
    if isinstance(given, tuple):
        article = "a " if repr(form) in ("typing.Required", "typing.NotRequired") else ""
        raise TypeError(f"{form} accepts only {article}single type. Got {given!r}.")
    return _GenericAlias(form, _convert(given))


class _LiteralGenericAlias(_GenericAlias):
    __module__ = "typing"

    def _identity(self) -> Hint:
        return frozenset([(value, type(value)) for value in self.__args__])


def _literal(form: Hint, given: Hint) -> Hint:
    # A cache would take 1 and True for one literal, so each result goes into one that is let go.
    form._known = {}
    typed = []
    for item in given if isinstance(given, tuple) else (given,):
        for value in item.__args__ if isinstance(item, _LiteralGenericAlias) else (item,):
            if (value, type(value)) not in typed:
                typed.append((value, type(value)))
    return _LiteralGenericAlias(form, tuple([value for value, _ in typed]))


class _AnnotatedAlias(_GenericAlias):
    __module__ = "typing"

    def __init__(self, origin: Hint, metadata: Hint) -> None:
        if isinstance(origin, _AnnotatedAlias):
            origin, metadata = origin.__origin__, origin.__metadata__ + metadata
        super().__init__(origin, (origin,), "Annotated")
        self.__metadata__ = metadata

    def _identity(self) -> Hint:
        return self.__origin__, self.__metadata__

    def __repr__(self) -> str:
        notes = ", ".join([repr(note) for note in self.__metadata__])
        return f"typing.Annotated[{_show(self.__origin__)}, {notes}]"

    def copy_with(self, args: Hint) -> Hint:
        return _AnnotatedAlias(args[0], self.__metadata__)


class Annotated:
    __module__ = "typing"

    def __class_getitem__(cls, given: Hint) -> Hint:
        if not isinstance(given, tuple) or len(given) < 2:
            raise TypeError(
                "Annotated[...] should be used with at least two arguments "
                "(a type and an annotation)."
            )
        return _AnnotatedAlias(_convert(given[:1])[0], given[1:])


class _AnyMeta(type):
    __module__ = "typing"

    def __instancecheck__(cls, instance: Hint) -> bool:
        if cls is Any:
            raise TypeError("typing.Any cannot be used with isinstance()")
        return cls in type(instance).__mro__

    def __repr__(cls) -> str:
        return "typing.Any" if cls is Any else super().__repr__()


class Any(metaclass=_AnyMeta):
    __module__ = "typing"

    def __new__(cls, *args: Hint, **kwargs: Hint) -> Hint:
        if cls is Any:
            raise TypeError("Any cannot be instantiated")
        return super().__new__(cls)


Union: Hint = _SpecialForm("Union", _union)
Optional = _SpecialForm("Optional", _optional)
Literal = _SpecialForm("Literal", _literal)
Concatenate = _SpecialForm("Concatenate", lambda form, given: _GenericAlias(form, _convert(given)))
ClassVar = _SpecialForm("ClassVar", _qualified)
Final = _SpecialForm("Final", _qualified)
TypeGuard = _SpecialForm("TypeGuard", _qualified)
Required = _SpecialForm("Required", _qualified)
NotRequired = _SpecialForm("NotRequired", _qualified)
Unpack = _SpecialForm("Unpack", _qualified)
NoReturn = _SpecialForm("NoReturn")
Never = _SpecialForm("Never")
Self = _SpecialForm("Self")
LiteralString = _SpecialForm("LiteralString")
TypeAlias = _SpecialForm("TypeAlias")
