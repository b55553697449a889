"""Enumerations. A member is a plain class attribute, and `name` and `value` are plain fields."""

from ._flags import CONFORM, EJECT, KEEP, STRICT, Flag, FlagBoundary, IntFlag
from ._kinds import Enum, EnumMeta, EnumType, IntEnum, ReprEnum, StrEnum, unique
from ._namespace import auto, member, nonmember

__all__ = [
    "CONFORM",
    "EJECT",
    "KEEP",
    "STRICT",
    "Enum",
    "EnumMeta",
    "EnumType",
    "Flag",
    "FlagBoundary",
    "IntEnum",
    "IntFlag",
    "ReprEnum",
    "StrEnum",
    "auto",
    "member",
    "nonmember",
    "unique",
]
