"""Enumerations. A member is a plain class attribute, and `name` and `value` are plain fields."""

from ._checks import CONTINUOUS, NAMED_FLAGS, UNIQUE, EnumCheck, property, unique, verify
from ._flags import CONFORM, EJECT, KEEP, STRICT, Flag, FlagBoundary, IntFlag
from ._kinds import Enum, EnumMeta, EnumType, IntEnum, ReprEnum, StrEnum
from ._namespace import auto, member, nonmember

__all__ = [
    "CONFORM",
    "CONTINUOUS",
    "EJECT",
    "KEEP",
    "NAMED_FLAGS",
    "STRICT",
    "UNIQUE",
    "Enum",
    "EnumCheck",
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
    "property",
    "unique",
    "verify",
]
