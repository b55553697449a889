"""Classes whose methods are made from their annotated fields."""

from ._decorator import FrozenInstanceError, dataclass
from ._fields import KW_ONLY, MISSING, Field, InitVar, field
from ._helpers import asdict, astuple, fields, is_dataclass, make_dataclass, replace

__all__ = [
    "KW_ONLY",
    "MISSING",
    "Field",
    "FrozenInstanceError",
    "InitVar",
    "asdict",
    "astuple",
    "dataclass",
    "field",
    "fields",
    "is_dataclass",
    "make_dataclass",
    "replace",
]
