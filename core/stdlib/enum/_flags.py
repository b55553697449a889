"""Enumerations whose members combine as sets of bits."""

from __future__ import annotations

from ._kinds import Enum, ReprEnum, StrEnum

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class FlagBoundary(StrEnum):
    __module__ = "enum"
    STRICT = "strict"
    CONFORM = "conform"
    EJECT = "eject"
    KEEP = "keep"


STRICT = FlagBoundary.STRICT
CONFORM = FlagBoundary.CONFORM
EJECT = FlagBoundary.EJECT
KEEP = FlagBoundary.KEEP


def _is_one_bit(value: int) -> bool:
    return value > 0 and value & (value - 1) == 0


def _show_bits(value: int, width: int) -> str:
    """`value` in two's complement, with its sign bit set apart."""
    digits = format(value & ((1 << width) - 1), "b").rjust(width, "0")
    return f"0b{int(value < 0)} {digits}"


def _fit(cls: Any, value: int) -> int:
    """Applies the class's boundary to bits that no member has, and makes `value` positive."""
    everything = cls._all_bits_
    if not ~everything <= value <= everything or value & (everything ^ cls._flag_mask_):
        if cls._boundary_ == "strict":
            width = max(value.bit_length(), cls._flag_mask_.bit_length())
            raise ValueError(
                f"{cls!r} invalid value {value!r}\n    given {_show_bits(value, width)}\n"
                f"  allowed {_show_bits(cls._flag_mask_, width)}"
            )
        if cls._boundary_ == "conform":
            return value & cls._flag_mask_
        if value < 0:
            return value + max(everything + 1, 1 << value.bit_length())
    return value + everything + 1 if value < 0 else value


def _combination_name(cls: Any, value: int) -> str | None:
    parts = [cls._member_map_[name] for name in cls._member_names_]
    parts = [part for part in parts if part._value_ & value]
    if value & cls._flag_mask_ & ~cls._singles_mask_:
        for part in cls._member_map_.values():
            if part._value_ and part._value_ & value == part._value_ and part not in parts:
                parts.append(part)
    unnamed = value
    for part in parts:
        unnamed &= ~part._value_
    if not parts:
        return None
    if unnamed and cls._boundary_ == "strict":
        raise ValueError(f"{cls!r}: no members with value {unnamed!r}")
    names = [part._name_ for part in parts]
    return "|".join(names + [cls._numeric_repr_(unnamed)] if unnamed else names)


class Flag(Enum):
    __module__ = "enum"
    _numeric_repr_ = repr

    @staticmethod
    def _generate_next_value_(name: str, start: Any, count: int, last_values: Any) -> Any:
        if not count:
            return 1 if start is None else start
        highest = max(last_values)
        if not isinstance(highest, int):
            raise TypeError(f"invalid flag value {highest!r}")
        return 1 << highest.bit_length()

    @classmethod
    def _complete(cls: Any, boundary: Any) -> None:
        cls._boundary_ = boundary or getattr(cls, "_boundary_", "strict")
        if cls._member_type_ is not object:
            # The data type comes first among the bases, and its operators would give plain values.
            for name in [
                "__or__",
                "__and__",
                "__xor__",
                "__ror__",
                "__rand__",
                "__rxor__",
                "__invert__",
            ]:
                if name not in cls.__dict__:
                    setattr(cls, name, getattr(Flag, name))
        members = cls._member_map_
        cls._member_names_ = [n for n in cls._member_names_ if _is_one_bit(members[n]._value_)]
        cls._singles_mask_ = sum([members[name]._value_ for name in cls._member_names_])
        mask = 0
        for each in members.values():
            mask |= each._value_
        cls._flag_mask_ = mask
        cls._all_bits_ = (1 << mask.bit_length()) - 1

    @classmethod
    def _may_eject(cls: Any, value: Any) -> bool:
        return cls._boundary_ == "eject" and isinstance(value, int)

    @classmethod
    def _missing_(cls: Any, value: Any) -> Any:
        if not isinstance(value, int):
            raise ValueError(f"{value!r} is not a valid {cls.__qualname__}")
        if cls._boundary_ == "eject" and (value if value >= 0 else ~value) & ~cls._flag_mask_:
            return value
        bits = _fit(cls, value)
        known = cls._value2member_map_
        if bits not in known:
            data_type = cls._member_type_
            created = object.__new__(cls) if data_type is object else data_type.__new__(cls, bits)
            created._value_ = bits
            created._name_ = _combination_name(cls, bits)
            known[bits] = created
        if value < 0:
            known[value] = known[bits]
        return known[bits]

    def __contains__(self, other: Any) -> bool:
        if not isinstance(other, type(self)):
            raise TypeError(
                f"unsupported operand type(s) for 'in': {type(other).__qualname__!r} "
                f"and {type(self).__qualname__!r}"
            )
        return other._value_ & ~self._value_ == 0

    def __iter__(self) -> Any:
        return (each for each in type(self) if each._value_ & self._value_)

    def __len__(self) -> int:
        return self._value_.bit_count()

    def __bool__(self) -> bool:
        return self._value_ != 0

    def __repr__(self) -> str:
        suffix = "" if self._name_ is None else "." + self._name_
        return f"<{type(self).__name__}{suffix}: {self._value_!r}>"

    def __str__(self) -> str:
        suffix = f"({self._value_!r})" if self._name_ is None else "." + self._name_
        return type(self).__name__ + suffix

    def _bits_of(self: Any, other: Any) -> Any:
        if isinstance(other, type(self)):
            return other._value_
        is_data = self._member_type_ is not object and isinstance(other, self._member_type_)
        return other if is_data else None

    def __or__(self, other: Any) -> Any:
        bits = self._bits_of(other)
        return NotImplemented if bits is None else type(self)(self._value_ | bits)

    def __and__(self, other: Any) -> Any:
        bits = self._bits_of(other)
        return NotImplemented if bits is None else type(self)(self._value_ & bits)

    def __xor__(self, other: Any) -> Any:
        bits = self._bits_of(other)
        return NotImplemented if bits is None else type(self)(self._value_ ^ bits)

    def __invert__(self: Any) -> Any:
        if self._boundary_ in ("eject", "keep"):
            return type(self)(~self._value_)
        return type(self)(self._singles_mask_ & ~self._value_)

    __ror__ = __or__
    __rand__ = __and__
    __rxor__ = __xor__


class IntFlag(int, ReprEnum, Flag, boundary="keep"):
    __module__ = "enum"
