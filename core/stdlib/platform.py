"""What `sys` says of the system, in other words."""

from __future__ import annotations

import sys

__all__ = ["python_implementation", "python_version", "python_version_tuple", "system"]


def system() -> str:
    return sys.platform.capitalize()


def python_implementation() -> str:
    return sys.implementation.name.capitalize()


def python_version_tuple() -> tuple[str, ...]:
    return tuple([str(number) for number in sys.version_info[:3]])


def python_version() -> str:
    return ".".join(python_version_tuple())
