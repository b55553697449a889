"""Command-line options in the manner of C's `getopt`."""

from __future__ import annotations

import os

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = ["GetoptError", "error", "getopt", "gnu_getopt"]


class GetoptError(Exception):
    def __init__(self, msg: str, opt: str = "") -> None:
        super().__init__(msg, opt)
        self.msg = msg
        self.opt = opt

    def __str__(self) -> str:
        return self.msg


error = GetoptError


def _long_option(word: str, pending: list[str], known: Any) -> tuple[str, str]:
    name, has_value, value = word.partition("=")
    fitting = [each for each in (name, name + "=") if each in known][:1]
    fitting = fitting or [each for each in known if each.startswith(name)]
    if len(fitting) != 1:
        problem = "not a unique prefix" if fitting else "not recognized"
        raise GetoptError(f"option --{name} {problem}", name)
    name = fitting[0].removesuffix("=")
    if name == fitting[0]:
        if has_value:
            raise GetoptError(f"option --{name} must not have an argument", name)
    elif not has_value:
        if not pending:
            raise GetoptError(f"option --{name} requires argument", name)
        value = pending.pop(0)
    return "--" + name, value


def _short_options(word: str, pending: list[str], known: str) -> list[tuple[str, str]]:
    found = []
    for at, letter in enumerate(word):
        if letter == ":" or letter not in known:
            raise GetoptError(f"option -{letter} not recognized", letter)
        if known.startswith(":", known.index(letter) + 1):
            if not word[at + 1 :] and not pending:
                raise GetoptError(f"option -{letter} requires argument", letter)
            return [*found, ("-" + letter, word[at + 1 :] or pending.pop(0))]
        found.append(("-" + letter, ""))
    return found


def _scan(args: Any, letters: str, names: Any, may_mix: bool) -> tuple[list[Any], list[str]]:
    names = [names] if isinstance(names, str) else list(names)
    pending = list(args)
    options = []
    operands = []
    while pending and (may_mix or not operands):
        word = pending.pop(0)
        if word == "--":
            break
        if word.startswith("--"):
            options.append(_long_option(word[2:], pending, names))
        elif word.startswith("-") and word != "-":
            options += _short_options(word[1:], pending, letters)
        else:
            operands.append(word)
    return options, operands + pending


def getopt(args: Any, shortopts: str, longopts: Any = ()) -> tuple[list[Any], list[str]]:
    return _scan(args, shortopts, longopts, False)


def gnu_getopt(args: Any, shortopts: str, longopts: Any = ()) -> tuple[list[Any], list[str]]:
    may_mix = not shortopts.startswith("+") and not os.environ.get("POSIXLY_CORRECT")
    return _scan(args, shortopts.removeprefix("+"), longopts, may_mix)
