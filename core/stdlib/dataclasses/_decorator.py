"""`dataclass`, which adds the methods to a class."""

from __future__ import annotations

from reprlib import recursive_repr

from _model import data_eq, data_hash, data_init, is_mentioned

from ._fields import _CLASS_VARIABLE, _INIT_ONLY, _STORED, MISSING, _collect_fields
from ._options import _add_order, _describe, _with_slots

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class FrozenInstanceError(AttributeError):
    __module__ = "dataclasses"


class _DataclassParams:
    __module__ = "dataclasses"

    def __init__(self, init, repr, eq, order, unsafe_hash, frozen):
        self.init = init
        self.repr = repr
        self.eq = eq
        self.order = order
        self.unsafe_hash = unsafe_hash
        self.frozen = frozen

    if is_mentioned("__dataclass_params__"):

        def __repr__(self) -> str:
            names = ("init", "repr", "eq", "order", "unsafe_hash", "frozen")
            return f"_DataclassParams({','.join([f'{n}={getattr(self, n)!r}' for n in names])})"


class _FromFactory:
    """The default of a parameter whose field has a factory."""

    def __repr__(self) -> str:
        return "<factory>"


_FROM_FACTORY = _FromFactory()


def _make_init(cls: Any, fields: Any, is_frozen: bool, has_slots: bool) -> Any:
    positional = [each for each in fields if each.init and not each.kw_only]
    keywords = [each for each in fields if each.init and each.kw_only]
    defaults = {}
    for each in positional + keywords:
        if each.default_factory is not MISSING:
            defaults[each.name] = _FROM_FACTORY
        elif each.default is not MISSING:
            defaults[each.name] = each.default
        elif defaults and not each.kw_only:
            raise TypeError(f"non-default argument {each.name!r} follows default argument")
    names = tuple([each.name for each in positional + keywords])
    stores = []
    passed_on = []
    for each in fields:
        index = names.index(each.name) if each.init else -1
        if each._field_type == _INIT_ONLY:
            passed_on.append(index)
        elif each.default_factory is not MISSING:
            stores.append((each.name, index, each.default_factory, _FROM_FACTORY))
        elif each.init or (has_slots and each.default is not MISSING):
            stores.append((each.name, index, None, each.default))
    post_init = tuple(passed_on) if hasattr(cls, "__post_init__") else None
    qualname = cls.__qualname__ + ".__init__"
    made = data_init(qualname, names, len(keywords), defaults, tuple(stores), is_frozen, post_init)
    if is_mentioned("inspect") or is_mentioned("signature") or is_mentioned("__annotations__"):
        made.__annotations__ = {
            **{each.name: each.type for each in fields if each.init},
            "return": None,
        }
    return made


def _make_repr(names: list[str]) -> Any:
    def __repr__(self: Any) -> str:
        shown = [f"{name}={getattr(self, name)!r}" for name in names]
        return f"{self.__class__.__qualname__}({', '.join(shown)})"

    guarded: Any = recursive_repr()(__repr__)
    if is_mentioned("pprint"):
        guarded._shows_fields = True
    return guarded


def _check_frozen_bases(cls: Any, is_frozen: bool) -> None:
    options = [getattr(base, "__dataclass_params__", None) for base in cls.__mro__[1:]]
    frozen = [bool(each.frozen) for each in options if each is not None]
    if True in frozen and not is_frozen:
        raise TypeError("cannot inherit non-frozen dataclass from a frozen one")
    if frozen and is_frozen and True not in frozen:
        raise TypeError("cannot inherit frozen dataclass from a non-frozen one")


def _freeze(cls: Any, names: list[str]) -> None:
    def __setattr__(self: Any, name: str, value: Any) -> None:
        if type(self) is cls or name in names:
            raise FrozenInstanceError(f"cannot assign to field {name!r}")
        super(cls, self).__setattr__(name, value)

    def __delattr__(self: Any, name: str) -> None:
        if type(self) is cls or name in names:
            raise FrozenInstanceError(f"cannot delete field {name!r}")
        super(cls, self).__delattr__(name)

    for name, method in (("__setattr__", __setattr__), ("__delattr__", __delattr__)):
        if name in cls.__dict__:
            raise TypeError(f"Cannot overwrite attribute {name} in class {cls.__name__}")
        setattr(cls, name, method)


def _set_hash(cls: Any, own: Any, stored: Any, options: _DataclassParams) -> None:
    # A class statement that defines `__eq__` alone gets a `__hash__` of None, which is not its own.
    has_own = "__hash__" in own and not (own["__hash__"] is None and "__eq__" in own)
    if has_own and options.unsafe_hash:
        raise TypeError(f"Cannot overwrite attribute __hash__ in class {cls.__name__}")
    if options.unsafe_hash or (options.eq and options.frozen and not has_own):
        hashed = [each for each in stored if (each.compare if each.hash is None else each.hash)]
        cls.__hash__ = data_hash(tuple([each.name for each in hashed]))
    elif options.eq and not has_own:
        cls.__hash__ = None


def dataclass(
    cls: Any = None,
    /,
    *,
    init: bool = True,
    repr: bool = True,
    eq: bool = True,
    order: bool = False,
    unsafe_hash: bool = False,
    frozen: bool = False,
    match_args: bool = True,
    kw_only: bool = False,
    slots: bool = False,
    weakref_slot: bool = False,
) -> Any:
    def decorate(cls: Any) -> Any:
        own = dict(cls.__dict__)
        options = _DataclassParams(init, repr, eq, order, unsafe_hash, frozen)
        cls.__dataclass_params__ = options
        cls.__dataclass_fields__ = collected = _collect_fields(cls, kw_only)
        fields = [each for each in collected.values() if each._field_type != _CLASS_VARIABLE]
        stored = [each for each in fields if each._field_type == _STORED]
        compared = tuple([each.name for each in stored if each.compare])
        if is_mentioned("frozen"):
            _check_frozen_bases(cls, frozen)
        added = {}
        if init:
            added["__init__"] = _make_init(cls, fields, frozen, slots)
        if repr:
            added["__repr__"] = _make_repr([each.name for each in stored if each.repr])
        if eq:
            added["__eq__"] = data_eq(compared)
        if match_args:
            added["__match_args__"] = tuple([f.name for f in fields if f.init and not f.kw_only])
        for name, value in added.items():
            if name not in own:
                setattr(cls, name, value)
        if is_mentioned("order") and order:
            _add_order(cls, compared, eq)
        if is_mentioned("frozen") and frozen:
            _freeze(cls, [each.name for each in stored])
        _set_hash(cls, own, stored, options)
        if is_mentioned("__doc__"):
            cls.__doc__ = cls.__doc__ or _describe(cls, fields if init else [])
        if is_mentioned("slots") or is_mentioned("weakref_slot"):
            if slots or weakref_slot:
                cls = _with_slots(cls, [each.name for each in stored], slots, weakref_slot)
        if is_mentioned("abstractmethod") and getattr(cls, "__abstractmethods__", None):
            cls.__abstractmethods__ = frozenset(
                [
                    name
                    for name in cls.__abstractmethods__
                    if getattr(getattr(cls, name, None), "__isabstractmethod__", False)
                ]
            )
        return cls

    return decorate if cls is None else decorate(cls)
