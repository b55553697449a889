"""Decorators that check an enumeration, and the property of its members."""

from __future__ import annotations

from ._kinds import StrEnum

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def _aliases_of(enumeration: Any) -> list[tuple[str, Any]]:
    return [(name, it) for name, it in enumeration._member_map_.items() if name != it._name_]


def _refuse_aliases(enumeration: Any, what: str) -> None:
    aliases = [f"{name} -> {found._name_}" for name, found in _aliases_of(enumeration)]
    if aliases:
        raise ValueError(f"{what} found in {enumeration!r}: {', '.join(aliases)}")


def unique(enumeration: Any) -> Any:
    _refuse_aliases(enumeration, "duplicate values")
    return enumeration


class EnumCheck(StrEnum):
    __module__ = "enum"
    CONTINUOUS = "no skipped integer values"
    NAMED_FLAGS = "multi-flag aliases may not contain unnamed flags"
    UNIQUE = "one name per value"


CONTINUOUS = EnumCheck.CONTINUOUS
NAMED_FLAGS = EnumCheck.NAMED_FLAGS
UNIQUE = EnumCheck.UNIQUE


def _refuse_gaps(enumeration: Any) -> None:
    values = {each.value for each in enumeration}
    if len(values) < 2:
        return
    if hasattr(enumeration, "_flag_mask_"):
        kind = "flag"
        wanted = [1 << bit for bit in range(min(values).bit_length(), max(values).bit_length())]
    else:
        kind, wanted = "enum", range(min(values), max(values))
    missing = ", ".join([str(value) for value in wanted if value not in values])
    if missing:
        raise ValueError(f"invalid {kind} {enumeration.__name__!r}: missing values {missing}"[:256])


def _refuse_unnamed_bits(enumeration: Any) -> None:
    named = sum([each.value for each in enumeration])
    names, bits = [], 0
    for name, each in enumeration._member_map_.items():
        if each.value > 0 and each.value & ~named:
            names.append(name)
            bits |= each.value & ~named
    if names:
        who = f"aliases {', '.join(names[:-1])} and {names[-1]} are"
        who = who if len(names) > 1 else f"alias {names[0]} is"
        what = "combined values of" if bits & (bits - 1) else "value"
        raise ValueError(
            f"invalid Flag {enumeration.__name__!r}: {who} "
            f"missing {what} {bits:#x} [use enum.show_flag_values(value) for details]"
        )


class verify:
    __module__ = "enum"

    def __init__(self, *checks: Any) -> None:
        self.checks = checks

    def __call__(self, enumeration: Any) -> Any:
        if not hasattr(enumeration, "_member_map_"):
            raise TypeError("the 'verify' decorator only works with Enum and Flag")
        for check in self.checks:
            if check is UNIQUE:
                _refuse_aliases(enumeration, "aliases")
            elif check is CONTINUOUS:
                _refuse_gaps(enumeration)
            elif check is NAMED_FLAGS:
                _refuse_unnamed_bits(enumeration)
        return enumeration


class property:
    """An attribute of members alone, which a member's name may share."""

    __module__ = "enum"

    def __init__(self, fget: Any = None, fset: Any = None, fdel: Any = None, doc: Any = None):
        self.fget = fget
        self.fset = fset
        self.fdel = fdel

    def __set_name__(self, owner: Any, name: str) -> None:
        self.name = name
        self.clsname = owner.__name__

    def __get__(self, instance: Any, owner: Any = None) -> Any:
        if instance is not None:
            return self.fget(instance)
        if self.name not in owner._member_map_:
            raise AttributeError(f"{owner!r} has no attribute {self.name!r}")
        return owner._member_map_[self.name]

    def __set__(self, instance: Any, value: Any) -> None:
        if self.fset is None:
            raise AttributeError(self._refusal(instance, "set"))
        self.fset(instance, value)

    def __delete__(self, instance: Any) -> None:
        if self.fdel is None:
            raise AttributeError(self._refusal(instance, "delete"))
        self.fdel(instance)

    def _refusal(self, instance: Any, verb: str) -> str:
        owner = type(instance).__name__ if self.name in instance._member_map_ else self.clsname
        return f"<enum {owner!r}> cannot {verb} attribute {self.name!r}"

    def setter(self, fset: Any) -> Any:
        return type(self)(self.fget, fset, self.fdel)

    def deleter(self, fdel: Any) -> Any:
        return type(self)(self.fget, self.fset, fdel)

    def _leaves_room_for_member(self) -> None:
        """Marks a descriptor that gives the member of its name when the class is asked."""
