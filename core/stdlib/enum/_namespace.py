"""The namespace of an enumeration's class statement, which tells members from other names."""

from __future__ import annotations

from _model import is_mentioned

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_UNSET: Any = object()
_HOOKS = ("_order_", "_generate_next_value_", "_numeric_repr_", "_missing_", "_ignore_")


class auto:
    __module__ = "enum"

    def __init__(self, value: Any = _UNSET) -> None:
        self.value = value

    def __repr__(self) -> str:
        return "auto(_auto_null)" if self.value is _UNSET else f"auto({self.value!r})"


class member:
    __module__ = "enum"

    def __init__(self, value: Any) -> None:
        self.value = value


class nonmember:
    __module__ = "enum"

    def __init__(self, value: Any) -> None:
        self.value = value


def _is_wrapped(name: str, mark: str) -> bool:
    """Whether exactly the underscores of `mark` stand at each end of `name`."""
    core = name.strip("_")
    return core != "" and name == mark + core + mark


class _EnumDict(dict):
    def __init__(self, class_name: str, generate: Any) -> None:
        self._private_prefix = f"_{class_name}__"
        self._generate = generate
        self._member_names: dict[str, Any] = {}
        self._last_values: list[Any] = []
        self._ignored: Any = ()
        self._has_generated = False

    def __setitem__(self, name: str, value: Any) -> None:
        if name.startswith(self._private_prefix) and not name.endswith("__"):
            pass
        elif _is_wrapped(name, "_"):
            self._note_hook(name, value)
        elif name in self._member_names:
            raise TypeError(f"{name!r} already defined as {self[name]!r}")
        elif not (
            _is_wrapped(name, "__")
            or name in self._ignored
            or hasattr(type(value), "__get__")
            or hasattr(type(value), "__set__")
        ):
            if is_mentioned("nonmember") and isinstance(value, nonmember):
                return super().__setitem__(name, value.value)
            if name in self:
                raise TypeError(f"{name!r} already defined as {self[name]!r}")
            if is_mentioned("member") and isinstance(value, member):
                value = value.value
            if is_mentioned("auto"):
                value = self._fill_in(name, value)
            self._member_names[name] = value
        super().__setitem__(name, value)

    def update(self, members: Any, **more: Any) -> None:
        for name, value in dict(members, **more).items():
            self[name] = value

    def _note_hook(self, name: str, value: Any) -> None:
        if name not in _HOOKS:
            raise ValueError(f"_sunder_ names, such as {name!r}, are reserved for future Enum use")
        if name == "_generate_next_value_":
            if self._has_generated:
                raise TypeError("_generate_next_value_ must be defined before members")
            self._generate = value.__func__ if isinstance(value, staticmethod) else value
        if is_mentioned("_ignore_") and name == "_ignore_":
            self._ignored = value.replace(",", " ").split() if type(value) is str else value
            taken = set(self._ignored) & set(self._member_names)
            if taken:
                raise ValueError(f"_ignore_ cannot specify already set names: {taken!r}")

    def _fill_in(self, name: str, value: Any) -> Any:
        """Replaces `auto()`, alone or in a tuple, with the next value."""
        parts = list(value) if type(value) is tuple else [value]
        earlier = self._last_values
        count = len(earlier)
        for index, part in enumerate(parts):
            if isinstance(part, auto):
                if part.value is _UNSET:
                    part.value = self._generate(name, 1, len(self._member_names), earlier[:])
                    self._has_generated = True
                parts[index] = part.value
                earlier.append(part.value)
        if len(earlier) == count:
            earlier.append(value)
        return tuple(parts) if type(value) is tuple else parts[0]
