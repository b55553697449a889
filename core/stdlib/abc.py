"""Abstract base classes.

An ABC starts *plain*: `isinstance` skips its metaclass and looks at the bases alone. It is *opened*
when it, or a class below it, gains a virtual subclass or a `__subclasshook__`.
"""

from __future__ import annotations

from _model import is_mentioned, set_plain_checks
from _reflection import match_like

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = [
    "ABC",
    "ABCMeta",
    "abstractclassmethod",
    "abstractmethod",
    "abstractproperty",
    "abstractstaticmethod",
    "get_cache_token",
    "update_abstractmethods",
]

# Every (ABC, virtual subclass), in order of registration.
_registrations: list[tuple[Any, Any]] = []
# The ABCs whose `__subclasshook__` may admit a class.
_hooked: list[Any] = []
# The classes whose `__subclasshook__` answers for themselves alone, and not for their heirs.
_structural: list[Any] = []


def abstractmethod(funcobj: Any) -> Any:
    funcobj.__isabstractmethod__ = True
    return funcobj


def _find_abstract_methods(cls: Any) -> frozenset[str]:
    names = list(cls.__dict__)
    values = list(cls.__dict__.values())
    for base in cls.__bases__:
        for name in getattr(base, "__abstractmethods__", ()):
            if name not in names:
                names.append(name)
                values.append(getattr(cls, name, None))
    return frozenset(
        [name for name, value in zip(names, values) if getattr(value, "__isabstractmethod__", 0)]
    )


def _open(cls: Any) -> None:
    for base in cls.__mro__:
        if isinstance(base, ABCMeta):
            set_plain_checks(base, False)


def _has_methods(cls: Any, names: Any) -> Any:
    """True if `cls` defines every name as other than None, and else NotImplemented."""
    for name in names:
        definitions = [base.__dict__[name] for base in cls.__mro__ if name in base.__dict__]
        if not definitions or definitions[0] is None:
            return NotImplemented
    return True


def _set_own_hook(owner: Any, admits: Any) -> None:
    """Gives `owner` a `__subclasshook__` that leaves the classes below it plain."""

    def __subclasshook__(cls: Any, other: Any) -> Any:
        return admits(other) if cls is owner else NotImplemented

    owner.__subclasshook__ = classmethod(__subclasshook__)
    _structural.append(owner)
    _hooked.append(owner)
    _open(owner)


def _recognized_by(*names: str) -> Any:
    """Decorates an ABC to admit any class that has these methods."""

    def decorate(cls: Any) -> Any:
        _set_own_hook(cls, lambda other: _has_methods(other, names))
        return cls

    return decorate


def _registering(*subclasses: Any) -> Any:
    """Decorates an ABC with virtual subclasses. Unlike a statement, it is pruned with the class."""

    def decorate(cls: Any) -> Any:
        _registrations.extend([(cls, subclass) for subclass in subclasses])
        _open(cls)
        return cls

    return decorate


def _matched_like(model: Any) -> Any:
    """Decorates an ABC so that patterns take its instances as they take those of `model`."""
    return lambda cls: match_like(cls, model)


def _is_admitted(cls: Any, subclass: Any) -> bool:
    verdict = cls.__subclasshook__(subclass) if cls in _hooked else NotImplemented
    if verdict is not NotImplemented:
        return verdict
    if cls in subclass.__mro__:
        return True
    for owner, registered in _registrations:
        if cls in owner.__mro__ and issubclass(subclass, registered):
            return True
    for heir in _hooked:
        if cls in heir.__mro__[1:] and issubclass(subclass, heir):
            return True
    return False


class ABCMeta(type):
    def __new__(mcls, name: str, bases: Any, namespace: Any, /, **kwargs: Any) -> Any:
        cls: Any = super().__new__(mcls, name, bases, namespace, **kwargs)
        # Maps a class to True, or to the count of registrations at which it was no subclass.
        cls._abc_impl = {}
        cls.__abstractmethods__ = _find_abstract_methods(cls)
        set_plain_checks(
            cls,
            mcls.__instancecheck__ is ABCMeta.__instancecheck__
            and mcls.__subclasscheck__ is ABCMeta.__subclasscheck__,
        )
        if is_mentioned("__subclasshook__"):
            for base in cls.__mro__[:-1]:
                if "__subclasshook__" in base.__dict__ and base not in _structural:
                    _hooked.append(cls)
                    _open(cls)
                    break
        return cls

    def register(cls, subclass: Any) -> Any:
        if not isinstance(subclass, type):
            raise TypeError("Can only register classes")
        if not issubclass(subclass, cls):
            if issubclass(cls, subclass):
                raise RuntimeError("Refusing to create an inheritance cycle")
            _registering(subclass)(cls)
            match_like(subclass, cls)
        return subclass

    def __instancecheck__(cls, instance: Any) -> bool:
        claimed = instance.__class__
        if cls.__subclasscheck__(claimed):
            return True
        return claimed is not type(instance) and cls.__subclasscheck__(type(instance))

    def __subclasscheck__(cls: Any, subclass: Any) -> bool:
        if not isinstance(subclass, type):
            raise TypeError("issubclass() arg 1 must be a class")
        known = cls._abc_impl.get(subclass)
        if known is not True and known != len(_registrations):
            known = cls._abc_impl[subclass] = _is_admitted(cls, subclass) or len(_registrations)
        return known is True


class ABC(metaclass=ABCMeta):
    __slots__ = ()


def get_cache_token() -> int:
    return len(_registrations)


def update_abstractmethods(cls: Any) -> Any:
    if hasattr(cls, "__abstractmethods__"):
        cls.__abstractmethods__ = _find_abstract_methods(cls)
    return cls


class abstractclassmethod(classmethod):
    __isabstractmethod__: Any = True

    def __init__(self, callable: Any) -> None:
        super().__init__(abstractmethod(callable))


class abstractstaticmethod(staticmethod):
    __isabstractmethod__: Any = True

    def __init__(self, callable: Any) -> None:
        super().__init__(abstractmethod(callable))


class abstractproperty(property):
    __isabstractmethod__ = True
