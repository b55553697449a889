"""Functions that make or change functions."""

from ._caches import cache, cached_property, lru_cache
from ._dispatch import singledispatch, singledispatchmethod
from ._ordering import cmp_to_key, total_ordering
from ._wrappers import (
    WRAPPER_ASSIGNMENTS,
    WRAPPER_UPDATES,
    partial,
    partialmethod,
    reduce,
    update_wrapper,
    wraps,
)

__all__ = [
    "WRAPPER_ASSIGNMENTS",
    "WRAPPER_UPDATES",
    "cache",
    "cached_property",
    "cmp_to_key",
    "lru_cache",
    "partial",
    "partialmethod",
    "reduce",
    "singledispatch",
    "singledispatchmethod",
    "total_ordering",
    "update_wrapper",
    "wraps",
]
