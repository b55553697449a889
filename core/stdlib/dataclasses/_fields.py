"""Reads the fields of a data class from its annotations."""

from __future__ import annotations

from reprlib import recursive_repr

from _model import GenericAlias, MappingProxyType, is_mentioned

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# The kinds of field.
_STORED = "_FIELD"
_CLASS_VARIABLE = "_FIELD_CLASSVAR"
_INIT_ONLY = "_FIELD_INITVAR"


class _MISSING_TYPE:
    __module__ = "dataclasses"


class _KW_ONLY_TYPE:
    __module__ = "dataclasses"


MISSING: Any = _MISSING_TYPE()
KW_ONLY = _KW_ONLY_TYPE()


class InitVar:
    __module__ = "dataclasses"

    def __init__(self, type: Any) -> None:
        self.type = type

    def __repr__(self) -> str:
        shown = self.type.__name__ if isinstance(self.type, type) else repr(self.type)
        return f"dataclasses.InitVar[{shown}]"

    def __class_getitem__(cls, type: Any) -> Any:
        return InitVar(type)


class Field:
    __module__ = "dataclasses"

    def __init__(self, default, default_factory, init, repr, hash, compare, metadata, kw_only):
        self.name: Any = None
        self.type: Any = None
        self.default = default
        self.default_factory = default_factory
        self.init = init
        self.repr = repr
        self.hash = hash
        self.compare = compare
        if is_mentioned("metadata") or is_mentioned("fields"):
            self.metadata = MappingProxyType({} if metadata is None else metadata)
        self.kw_only = kw_only
        self._field_type: Any = None

    if is_mentioned("fields") or is_mentioned("Field") or is_mentioned("__dataclass_fields__"):

        @recursive_repr()
        def __repr__(self) -> str:
            names = "name type default default_factory init repr hash compare metadata kw_only"
            shown = [f"{name}={getattr(self, name, {})!r}," for name in names.split()]
            return f"Field({''.join(shown)}_field_type={self._field_type})"

        def __class_getitem__(cls, item: Any) -> Any:
            return GenericAlias(cls, item)

    if is_mentioned("__set_name__"):

        def __set_name__(self, owner: Any, name: str) -> None:
            if hasattr(type(self.default), "__set_name__"):
                self.default.__set_name__(owner, name)


def field(
    *,
    default: Any = MISSING,
    default_factory: Any = MISSING,
    init: bool = True,
    repr: bool = True,
    hash: bool | None = None,
    compare: bool = True,
    metadata: Any = None,
    kw_only: Any = MISSING,
) -> Any:
    if default is not MISSING and default_factory is not MISSING:
        raise ValueError("cannot specify both default and default_factory")
    return Field(default, default_factory, init, repr, hash, compare, metadata, kw_only)


def _head_of(annotation: Any) -> str:
    """The last name before any bracket of an annotation that is text or one of `typing`'s."""
    if not isinstance(annotation, str):
        annotation = repr(annotation) if type(annotation).__module__ == "typing" else ""
    return annotation.split("[")[0].split(".")[-1].strip()


def _kind_of(annotation: Any) -> str:
    if is_mentioned("ClassVar") and _head_of(annotation) == "ClassVar":
        return _CLASS_VARIABLE
    if is_mentioned("InitVar"):
        if InitVar in (annotation, type(annotation)) or _head_of(annotation) == "InitVar":
            return _INIT_ONLY
    return _STORED


def _read_field(cls: Any, name: str, annotation: Any, kw_only: bool) -> Field:
    found = getattr(cls, name, MISSING)
    if not isinstance(found, Field):
        if is_mentioned("slots") or is_mentioned("__slots__"):
            if type(found).__name__ == "member_descriptor":
                found = MISSING
        found = Field(found, MISSING, True, True, None, True, None, MISSING)
    elif isinstance(cls.__dict__.get(name), Field):
        if found.default is MISSING:
            delattr(cls, name)
        else:
            setattr(cls, name, found.default)
    found.name = name
    found.type = annotation
    found._field_type = kind = _kind_of(annotation)
    if kind != _STORED and found.default_factory is not MISSING:
        raise TypeError(f"field {name} cannot have a default factory")
    if found.kw_only is MISSING:
        found.kw_only = MISSING if kind == _CLASS_VARIABLE else kw_only
    elif kind == _CLASS_VARIABLE:
        raise TypeError(f"field {name} is a ClassVar but specifies kw_only")
    if kind == _STORED and type(found.default).__hash__ is None:
        raise ValueError(
            f"mutable default {type(found.default)} for field {name} is not allowed: "
            "use default_factory"
        )
    return found


def _collect_fields(cls: Any, kw_only: bool) -> dict[str, Field]:
    """The inherited fields and then the class's own, pseudo-fields included."""
    collected = {}
    for base in cls.__mro__[:0:-1]:
        collected.update(getattr(base, "__dataclass_fields__", {}))
    annotations = cls.__dict__.get("__annotations__", {})
    has_marker = False
    for name, annotation in annotations.items():
        if is_mentioned("KW_ONLY"):
            if annotation is KW_ONLY or _head_of(annotation) == "KW_ONLY":
                if has_marker:
                    raise TypeError(f"{name!r} is KW_ONLY, but KW_ONLY has already been specified")
                has_marker = kw_only = True
                continue
        collected[name] = _read_field(cls, name, annotation, kw_only)
    for name, value in cls.__dict__.items():
        if isinstance(value, Field) and name not in annotations:
            raise TypeError(f"{name!r} is a field but has no type annotation")
    return collected
