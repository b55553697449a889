"""Protocols: classes that stand for whatever has their members."""

from __future__ import annotations

from abc import ABCMeta, _has_methods, abstractmethod  # pyright: ignore

from _model import set_plain_checks

from ._generics import Generic, TypeVar

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# What a class has without its author's having declared it.
_IMPLICIT = """__abstractmethods__ __annotations__ __class_getitem__ __dict__ __doc__ __final__
    __init__ __module__ __new__ __orig_bases__ __parameters__ __qualname__ __slots__
    __subclasshook__ __weakref__ _abc_impl _is_protocol _is_runtime_protocol"""


# A protocol may extend the ABCs of these.
_ALLOWED_MODULES = "collections.abc contextlib"


def _members_of(protocol: Any) -> list[str]:
    names = []
    for base in protocol.__mro__:
        if base not in (Protocol, Generic, object):
            names += [*base.__dict__, *base.__dict__.get("__annotations__", ())]
    implicit = _IMPLICIT.split()
    return [name for name in names if name not in implicit]


def _require_runtime(protocol: Any) -> None:
    if not protocol._is_runtime_protocol:
        raise TypeError(
            "Instance and class checks can only be used with @runtime_checkable protocols"
        )


def _refuse_instance(self: Any, *args: Any, **kwargs: Any) -> None:
    """The `__init__` of a protocol. A class that implements one gets the next in its order."""
    cls = type(self)
    if cls._is_protocol:
        raise TypeError("Protocols cannot be instantiated")
    if cls.__init__ is _refuse_instance:
        found = [base.__dict__.get("__init__", _refuse_instance) for base in cls.__mro__]
        cls.__init__ = next(init for init in found if init is not _refuse_instance)
        cls.__init__(self, *args, **kwargs)


class _ProtocolMeta(ABCMeta):
    __module__ = "typing"

    def __init__(cls: Any, name: str, bases: Any, namespace: Any, **kwargs: Any) -> None:
        if bases == (Generic,) and "_is_protocol" in namespace:
            cls._is_protocol_root = cls
            return
        cls._is_protocol = namespace.get("_is_protocol") or Protocol in bases
        if not cls._is_protocol:
            set_plain_checks(
                cls, type(cls) is _ProtocolMeta and "__subclasshook__" not in namespace
            )
            return
        for base in bases:
            is_allowed = base in (object, Generic) or getattr(base, "_is_protocol", False)
            if not is_allowed and base.__module__ not in _ALLOWED_MODULES.split():
                raise TypeError(f"Protocols can only inherit from other protocols, got {base!r}")
        if cls.__init__ is object.__init__:
            cls.__init__ = _refuse_instance

    def __instancecheck__(cls: Any, instance: Any) -> bool:
        if not cls._is_protocol or cls is Protocol:
            return super().__instancecheck__(instance)
        _require_runtime(cls)
        if ABCMeta.__subclasscheck__(cls, type(instance)):
            return True
        for name in _members_of(cls):
            if not hasattr(instance, name):
                return False
            if getattr(instance, name) is None and callable(getattr(cls, name, None)):
                return False
        return True

    def __subclasscheck__(cls: Any, subclass: Any) -> bool:
        if cls._is_protocol and cls is not Protocol:
            _require_runtime(cls)
            if not all([callable(getattr(cls, name, None)) for name in _members_of(cls)]):
                raise TypeError("Protocols with non-method members don't support issubclass()")
            if isinstance(subclass, type) and _has_methods(subclass, _members_of(cls)) is True:
                return True
        return super().__subclasscheck__(subclass)


class Protocol(Generic, metaclass=_ProtocolMeta):
    __module__ = "typing"
    __slots__ = ()
    _is_protocol = True
    _is_runtime_protocol = False


def runtime_checkable(cls: Any) -> Any:
    if not getattr(cls, "_is_protocol", False):
        raise TypeError(f"@runtime_checkable can be only applied to protocol classes, got {cls!r}")
    cls._is_runtime_protocol = True
    return cls


def _supports(name: str, method: str, base: Any = Protocol) -> Any:
    class Supports(base):
        __module__ = "typing"
        __slots__ = ()

    cls: Any = Supports
    cls.__name__ = cls.__qualname__ = name
    setattr(cls, method, abstractmethod(lambda self, *args: None))
    cls.__abstractmethods__ = frozenset([method])
    return runtime_checkable(cls)


_Result: Any = TypeVar("T_co", covariant=True)

SupportsAbs = _supports("SupportsAbs", "__abs__", Protocol[_Result])
SupportsBytes = _supports("SupportsBytes", "__bytes__")
SupportsComplex = _supports("SupportsComplex", "__complex__")
SupportsFloat = _supports("SupportsFloat", "__float__")
SupportsIndex = _supports("SupportsIndex", "__index__")
SupportsInt = _supports("SupportsInt", "__int__")
SupportsRound = _supports("SupportsRound", "__round__", Protocol[_Result])
