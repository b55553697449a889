"""`Enum`, its metaclass, and the enumerations whose members are also ints or strings."""

from __future__ import annotations

from _model import MappingProxyType, caller_module, is_mentioned

from ._namespace import _UNSET, _EnumDict

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def _parent_of(name: str, bases: Any) -> Any:
    """The enumeration that a new one extends, or None for `Enum` itself."""
    for base in bases:
        if isinstance(base, EnumType) and base._member_names_:
            raise TypeError(f"<enum {name!r}> cannot extend {base!r}")
    if bases and not isinstance(bases[-1], EnumType):
        raise TypeError(
            "new enumerations should be created as "
            "`EnumName([mixin_type, ...] [data_type,] enum_type)`"
        )
    return bases[-1] if bases else None


def _data_type(bases: Any) -> Any:
    """The mixed-in class whose instances the members also are."""
    for base in bases:
        if isinstance(base, EnumType):
            if base._member_type_ is not object:
                return base._member_type_
        elif base.__new__ is not object.__new__ or hasattr(base, "__dataclass_fields__"):
            return base
        elif is_mentioned("datetime") and "datetime" in [it.__module__ for it in base.__mro__]:
            # CPython's classes of dates have a `__new__`.
            return base
    return object


def _inherit_texts(cls: Any, parent: Any, namespace: Any) -> None:
    """Chooses between the data type's and the enumeration's `repr`, `str` and `format`."""
    data_type = cls._member_type_
    if any([base.__dict__.get("_shows_value") for base in cls.__bases__]):
        if data_type is object:
            raise TypeError(
                "ReprEnum subclasses must be mixed with a data type (i.e. int, str, float, etc.)"
            )
        has_str = data_type.__str__ is not object.__str__
        namespace.setdefault("__str__", data_type.__str__ if has_str else data_type.__repr__)
        namespace.setdefault("__format__", data_type.__format__)
    for name in ("__repr__", "__str__", "__format__"):
        if name in namespace:
            setattr(cls, name, namespace[name])
        elif getattr(cls, name) in (getattr(data_type, name), getattr(object, name)):
            setattr(cls, name, getattr(parent, name))


def _new_member(cls: Any, name: str, value: Any) -> Any:
    arguments = value if isinstance(value, tuple) else (value,)
    data_type = cls._member_type_
    if data_type is tuple:
        arguments = (arguments,)
    if cls._new_member_ is object.__new__:
        created = object.__new__(cls)
    else:
        created = cls._new_member_(cls, *arguments)
    if not hasattr(created, "_value_"):
        created._value_ = value if data_type is object else data_type(*arguments)
    created._name_ = name
    created.__objclass__ = cls
    created.__init__(*arguments)
    created._sort_order_ = len(cls._member_names_)
    return created


def _find_member(cls: Any, value: Any) -> Any:
    try:
        return cls._value2member_map_.get(value)
    except TypeError:
        for candidate in cls._member_map_.values():
            if candidate._value_ == value:
                return candidate
    return None


def _has_property(cls: Any, name: str) -> bool:
    return any([hasattr(it.__dict__.get(name), "_leaves_room_for_member") for it in cls.__mro__])


def _add_member(cls: Any, name: str, value: Any) -> None:
    created = _new_member(cls, name, value)
    canonical = _find_member(cls, created._value_)
    if canonical is None:
        canonical = created
        cls._member_names_.append(name)
        if type(created._value_).__hash__ is not None:
            try:
                cls._value2member_map_[created._value_] = created
            except TypeError:
                pass
    if not (is_mentioned("property") and _has_property(cls, name)):
        type.__setattr__(cls, name, canonical)
    cls._member_map_[name] = canonical


def _define(parent: Any, name: str, names: Any, options: Any) -> Any:
    """Makes an enumeration from a call such as `Enum("Color", "RED GREEN")`."""
    bases = (options["type"], parent) if options.get("type") else (parent,)
    namespace = type(parent).__prepare__(name, bases)
    if isinstance(names, str):
        names = names.replace(",", " ").split()
    values: list[Any] = []
    for item in names.items() if hasattr(names, "items") else names:
        if isinstance(item, str):
            start = options.get("start", 1)
            item = item, parent._generate_next_value_(item, start, len(values), values[:])
        key, value = item
        namespace[key] = value
        values.append(value)
    namespace["__module__"] = options.get("module") or caller_module()
    namespace["__qualname__"] = options.get("qualname") or name
    return type(parent)(name, bases, namespace, boundary=options.get("boundary"))


class EnumType(type):
    __module__ = "enum"
    _member_names_: list[str]
    _member_map_: dict[str, Any]
    _member_type_: Any

    @classmethod
    def __prepare__(metacls, cls: str, bases: Any, /, **kwds: Any) -> Any:
        return _EnumDict(cls, getattr(_parent_of(cls, bases), "_generate_next_value_", None))

    def __new__(metacls, name: str, bases: Any, classdict: Any, *, boundary: Any = None, **kwds):
        members = classdict._member_names
        if "mro" in members or "" in members:
            raise ValueError(f"invalid enum member name(s) {'mro' if 'mro' in members else ''!r}")
        left_out = ("__new__", "_ignore_", "_order_", *classdict._ignored)
        namespace = {k: v for k, v in classdict.items() if k not in members and k not in left_out}
        parent = _parent_of(name, bases)
        data_type = _data_type(bases)
        namespace.update(
            _member_names_=[], _member_map_={}, _value2member_map_={}, _member_type_=data_type
        )
        if "__new__" in classdict:
            namespace["__new_member__"] = staticmethod(classdict["__new__"])
        cls: Any = super().__new__(metacls, name, bases, namespace, **kwds)
        cls._new_member_ = staticmethod(getattr(cls, "__new_member__", data_type.__new__))
        if data_type is not object:
            _inherit_texts(cls, parent, namespace)
        for key, value in members.items():
            _add_member(cls, key, value)
        cls._complete(boundary)
        if is_mentioned("_order_"):
            _check_order(cls, classdict.get("_order_"))
        return cls

    def __call__(cls: Any, value: Any, names: Any = None, **options: Any) -> Any:
        if names is not None:
            return _define(cls, value, names, options)
        if type(value) is cls:
            return value
        found = _find_member(cls, value)
        if found is None:
            found = cls._missing_(value)
            if found is None:
                raise ValueError(f"{value!r} is not a valid {cls.__qualname__}")
            if not isinstance(found, cls) and not cls._may_eject(found):
                raise TypeError(
                    f"error in {cls.__name__}._missing_: returned {found!r} "
                    "instead of None or a valid member"
                )
        return found

    def __bool__(cls) -> bool:
        return True

    def __contains__(cls, member: Any) -> bool:
        if not isinstance(member, Enum):
            raise TypeError(
                f"unsupported operand type(s) for 'in': '{type(member).__qualname__}' "
                f"and '{type(cls).__qualname__}'"
            )
        return isinstance(member, cls) and member._name_ in cls._member_map_

    def __getattr__(cls, name: str) -> Any:
        raise AttributeError(name)

    def __getitem__(cls, name: str) -> Any:
        return cls._member_map_[name]

    def __iter__(cls) -> Any:
        return (cls._member_map_[name] for name in cls._member_names_)

    if is_mentioned("reversed"):

        def __reversed__(cls) -> Any:
            return (cls._member_map_[name] for name in cls._member_names_[::-1])

    if is_mentioned("dir"):

        def __dir__(cls) -> list[str]:
            names = """__class__ __contains__ __doc__ __getitem__ __init_subclass__ __iter__ __len__
                __members__ __module__ __name__ __qualname__""".split()  # noqa: SIM905
            if cls._member_type_ is not object:
                names += dir(cls._member_type_)
            elif hasattr(cls, "__new_member__"):
                names.append("__new__")
            return list({*names, *cls._member_names_})

    def __len__(cls) -> int:
        return len(cls._member_names_)

    def __repr__(cls) -> str:
        return f"<{'flag' if hasattr(cls, '_flag_mask_') else 'enum'} {cls.__name__!r}>"

    def __setattr__(cls, name: str, value: Any) -> None:
        if name in cls._member_map_:
            raise AttributeError(f"cannot reassign member {name!r}")
        super().__setattr__(name, value)

    def __delattr__(cls, name: str) -> None:
        if name in cls._member_map_:
            raise AttributeError(f"{cls.__name__!r} cannot delete member {name!r}.")
        super().__delattr__(name)

    if is_mentioned("__members__"):

        @property
        def __members__(cls) -> Any:
            return MappingProxyType(cls._member_map_)


EnumMeta = EnumType


def _check_order(cls: Any, order: Any) -> None:
    if order is None:
        return
    names = order.replace(",", " ").split() if isinstance(order, str) else order
    names = [name for name in names if name in cls._member_names_ or name not in cls._member_map_]
    if names != cls._member_names_:
        raise TypeError(
            f"member order does not match _order_:\n  {cls._member_names_!r}\n  {names!r}"
        )


class Enum(metaclass=EnumType):
    __module__ = "enum"
    _name_: Any
    _value_: Any

    def __init__(self, *args: Any, **kwds: Any) -> None:
        pass

    @staticmethod
    def _generate_next_value_(name: str, start: Any, count: int, last_values: Any) -> Any:
        try:
            return max(last_values) + 1 if last_values else start
        except TypeError:
            numbers = [value for value in last_values if isinstance(value, (int, float))]
            return numbers[-1] + 1 if numbers else start

    @classmethod
    def _missing_(cls, value: Any) -> Any:
        return None

    @classmethod
    def _complete(cls, boundary: Any) -> None:
        """Runs when the class has all its members."""

    @classmethod
    def _may_eject(cls, value: Any) -> bool:
        """Whether a lookup by value may give `value`, which is no member."""
        return False

    def __setattr__(self, name: str, value: Any) -> None:
        if name in ("name", "value", "_name_", "_value_"):
            field = name.strip("_")
            own = getattr(type(self), field, _UNSET)
            if own is _UNSET or isinstance(own, Enum):
                if name == field:
                    raise AttributeError(f"<enum 'Enum'> cannot set attribute {name!r}")
                object.__setattr__(self, field, value)
        object.__setattr__(self, name, value)

    def __delattr__(self, name: str) -> None:
        if name in ("name", "value"):
            raise AttributeError(f"<enum 'Enum'> cannot delete attribute {name!r}")
        object.__delattr__(self, name)

    def __repr__(self) -> str:
        return f"<{type(self).__name__}.{self._name_}: {self._value_!r}>"

    def __str__(self) -> str:
        return f"{type(self).__name__}.{self._name_}"

    def __format__(self, format_spec: str) -> str:
        return str.__format__(str(self), format_spec)

    if is_mentioned("dir"):

        def __dir__(self: Any) -> list[str]:
            names = {"__class__", "__doc__", "__eq__", "__hash__", "__module__", "name", "value"}
            for owner in (self, *type(self).__mro__):
                names.update([name for name in owner.__dict__ if name[0] != "_"])
            return list(names - (self._member_map_.keys() - {"name", "value"}))

    def __copy__(self, memo: Any = None) -> Any:
        return self

    __deepcopy__ = __copy__


class ReprEnum(Enum):
    __module__ = "enum"

    @staticmethod
    def _shows_value() -> None:
        """Marks the class whose direct heirs take `str` and `format` from their data type."""


class IntEnum(int, ReprEnum):
    __module__ = "enum"


class StrEnum(str, ReprEnum):
    __module__ = "enum"

    def __new__(cls, *values: Any) -> Any:
        if len(values) > 3:
            raise TypeError(f"too many arguments for str(): {values!r}")
        if len(values) == 1 and not isinstance(values[0], str):
            raise TypeError(f"{values[0]!r} is not a string")
        for role, given in zip(("encoding", "errors"), values[1:]):
            if not isinstance(given, str):
                raise TypeError(f"{role} must be a string, not {given!r}")
        created = str.__new__(cls, *values)
        created._value_ = str(*values)
        return created

    @staticmethod
    def _generate_next_value_(name: str, start: Any, count: int, last_values: Any) -> Any:
        return name.lower()
