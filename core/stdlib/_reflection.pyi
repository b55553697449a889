"""The built-in module `_reflection`, for type checkers."""

from typing import Any

def __getattr__(name: str) -> Any: ...
