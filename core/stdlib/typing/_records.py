"""`NamedTuple` and `TypedDict`, as bases of a class statement and as functions."""

from __future__ import annotations

from collections import namedtuple

from _model import caller_module, is_mentioned

from ._aliases import _convert

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_RESERVED = """__new__ __init__ __slots__ __getnewargs__ _fields _field_defaults _make _replace
    _asdict _source"""


def _converted(annotations: Any) -> dict[str, Any]:
    return {name: _convert((hint,))[0] for name, hint in dict(annotations).items()}


class _RecordForm:
    """Makes a class with `metaclass`, whether it is called or named as a base."""

    def __init__(self, name: str, metaclass: Any) -> None:
        self.__name__ = name
        self._root = type.__new__(metaclass, name, (), {})

    def __mro_entries__(self, bases: Any) -> Any:
        return (self._root,)

    def __call__(self, typename: str, fields: Any = None, /, **named: Any) -> Any:
        options = {}
        if hasattr(type(self._root), "_takes_total"):
            options["total"] = named.pop("total", True)
        if fields is not None and named:
            raise TypeError(
                "TypedDict takes either a dict or keyword arguments, but not both"
                if options
                else "Either list of fields or keywords can be provided to NamedTuple, not both"
            )
        namespace = {"__annotations__": dict(fields or named), "__module__": caller_module()}
        return type(self._root)(typename, (self._root,), namespace, **options)


class NamedTupleMeta(type):
    __module__ = "typing"

    def __new__(cls, typename: str, bases: Any, namespace: Any) -> Any:
        others = [base for base in bases if not isinstance(base, NamedTupleMeta)]
        if any(["_is_protocol" not in base.__dict__ for base in others]):
            raise TypeError("can only inherit from a NamedTuple type and Generic")
        annotations = _converted(namespace.get("__annotations__", {}))
        optional = []
        for name in annotations:
            if name in namespace:
                optional.append(name)
            elif optional:
                raise TypeError(
                    f"Non-default namedtuple field {name} cannot follow default "
                    f"field{'s' * (len(optional) > 1)} {', '.join(optional)}"
                )
        defaults = [namespace[name] for name in optional]
        module = namespace["__module__"]
        made: Any = namedtuple(typename, list(annotations), defaults=defaults, module=module)
        for name, value in namespace.items():
            if name in _RESERVED.split():
                raise AttributeError("Cannot overwrite NamedTuple attribute " + name)
            if name not in annotations and name != "__classcell__":
                setattr(made, name, value)
        made.__annotations__ = annotations
        if is_mentioned("Generic") and others:
            from ._generics import _variables_in

            made.__parameters__ = _variables_in(namespace["__orig_bases__"])
            made.__class_getitem__ = others[0].__dict__["__class_getitem__"]
        return made


class _TypedDictMeta(type):
    __module__ = "typing"
    _takes_total = True

    def __new__(cls, name: str, bases: Any, namespace: Any, total: bool = True) -> Any:
        generic = tuple([base for base in bases if not isinstance(base, _TypedDictMeta)])
        if any(["_is_protocol" not in base.__dict__ for base in generic]):
            raise TypeError(
                "cannot inherit from both a TypedDict type and a non-TypedDict base class"
            )
        made: Any = type.__new__(cls, name, (*generic, dict), namespace)
        annotations = {}
        required = set()
        for base in bases:
            annotations.update(base.__dict__.get("__annotations__", {}))
            required.update(base.__dict__.get("__required_keys__", ()))
        for key, hint in _converted(namespace.get("__annotations__", {})).items():
            annotations[key] = hint
            head = repr(hint).replace("typing.Annotated[", "").split("[")[0]
            if head == "typing.Required" or (total and head != "typing.NotRequired"):
                required.add(key)
            else:
                required.discard(key)
        made.__annotations__ = annotations
        made.__required_keys__ = frozenset(required)
        made.__optional_keys__ = frozenset(annotations) - required
        made.__total__ = total
        return made

    def __init__(cls, name: str, bases: Any, namespace: Any, total: bool = True) -> None:
        pass

    def __call__(cls, /, *args: Any, **kwargs: Any) -> Any:
        return dict(*args, **kwargs)

    def __subclasscheck__(cls, other: Any) -> bool:
        raise TypeError("TypedDict does not support instance and class checks")

    __instancecheck__ = __subclasscheck__


NamedTuple = _RecordForm("NamedTuple", NamedTupleMeta)
TypedDict = _RecordForm("TypedDict", _TypedDictMeta)


def is_typeddict(tp: Any) -> bool:
    return isinstance(tp, _TypedDictMeta)
