"""Writes a parser's usage and help."""

from __future__ import annotations

import os
from textwrap import wrap

from _model import attribute_items

from ._actions import OPTIONAL, PARSER, REMAINDER, SUPPRESS, ZERO_OR_MORE

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def _usage_words(text: str) -> list[str]:
    """Splits a usage where a line may end: at spaces, but not within brackets."""
    words = []
    closer = ""
    for word in text.split():
        if closer:
            words[-1] += " " + word
        else:
            words.append(word)
            closer = {"[": "]", "(": ")"}.get(word[0], "")
        if word.endswith(closer):
            closer = ""
    return words


def _respaced(text: str) -> str:
    """One space for each run of ASCII whitespace. A space that must not break stays."""
    for char in "\t\n\r\f\v":
        text = text.replace(char, " ")
    return " ".join([word for word in text.split(" ") if word]).strip()


def _pack(words: list[str], margin: int, width: int) -> list[str]:
    """Lines of words that fit between `margin` and `width`, without the margin."""
    lines = []
    for word in words:
        if lines and margin + len(lines[-1]) + 1 + len(word) <= width:
            lines[-1] += " " + word
        else:
            lines.append(word)
    return lines


class HelpFormatter:
    __module__ = "argparse"

    def __init__(
        self, prog: str, indent_increment: int = 2, max_help_position: int = 24, width: Any = None
    ) -> None:
        if width is None:
            columns = os.environ.get("COLUMNS", "")
            width = (columns.isdecimal() and int(columns) or 80) - 2
        self._prog = prog
        self._step = indent_increment
        self._max_help_position = min(max_help_position, max(width - 20, 2 * indent_increment))
        self._width = width

    def _split_lines(self, text: str, width: int) -> list[str]:
        return wrap(_respaced(text), width)

    def _fill_text(self, text: str, width: int, indent: str) -> str:
        lines = wrap(_respaced(text), width, initial_indent=indent, subsequent_indent=indent)
        return "\n".join(lines)

    def _get_help_string(self, action: Any) -> str:
        return action.help

    def _get_default_metavar_for_optional(self, action: Any) -> str:
        return action.dest.upper()

    def _get_default_metavar_for_positional(self, action: Any) -> str:
        return action.dest

    def _metavar(self, action: Any) -> Any:
        if action.metavar is not None:
            return action.metavar
        if action.choices is not None:
            return "{" + ",".join([str(choice) for choice in action.choices]) + "}"
        if action.option_strings:
            return self._get_default_metavar_for_optional(action)
        return self._get_default_metavar_for_positional(action)

    def _operands(self, action: Any) -> str:
        metavar = self._metavar(action)
        names = metavar if isinstance(metavar, tuple) else (metavar,)
        first, last = names[0], names[-1]
        if isinstance(action.nargs, int):
            return " ".join(names if len(names) > 1 else [str(first)] * action.nargs)
        return {
            None: str(first),
            OPTIONAL: f"[{first}]",
            ZERO_OR_MORE: f"[{first} [{last} ...]]" if len(names) > 1 else f"[{first} ...]",
            "+": f"{first} [{last} ...]",
            REMAINDER: "...",
            PARSER: f"{first} ...",
            SUPPRESS: "",
        }[action.nargs]

    def _synopsis(self, action: Any, is_grouped: bool) -> str:
        if not action.option_strings:
            text = self._operands(action)
            return text[1:-1] if is_grouped and text[:1] + text[-1:] == "[]" else text
        if action.nargs == 0:
            text = action.format_usage()
        else:
            text = f"{action.option_strings[0]} {self._operands(action)}"
        return text if action.required or is_grouped else f"[{text}]"

    def _synopses(self, actions: Any, groups: Any) -> str:
        """The usage of the actions. An exclusive group shows as one if its actions are adjacent."""
        parts = []
        at = 0
        while at < len(actions):
            here = [
                g for g in groups if g._group_actions == actions[at : at + len(g._group_actions)]
            ]
            here = [group for group in here if group._group_actions]
            members = here[0]._group_actions if here else actions[at : at + 1]
            at += len(members)
            shown = [self._synopsis(each, bool(here)) for each in members if each.help != SUPPRESS]
            text = " | ".join(shown)
            if here and shown and not here[0].required:
                text = f"[{text}]"
            elif len(shown) > 1:
                text = f"({text})"
            parts += [text] if text else []
        return " ".join(parts)

    def _usage(self, parser: Any, actions: Any, prefix: str) -> str:
        if parser.usage is not None:
            return "" if parser.usage == SUPPRESS else prefix + parser.usage % {"prog": self._prog}
        groups = parser._mutually_exclusive_groups
        options = [action for action in actions if action.option_strings]
        operands = [action for action in actions if not action.option_strings]
        line = f"{prefix}{self._prog} {self._synopses(options + operands, groups)}".rstrip()
        if len(line) <= self._width:
            return line
        options = _usage_words(self._synopses(options, groups))
        operands = _usage_words(self._synopses(operands, groups))
        head = prefix + self._prog
        is_beside = len(head) <= 0.75 * self._width
        margin = len(head) + 1 if is_beside else len(prefix)
        lines = _pack(options + operands, margin, self._width)
        if is_beside or len(lines) > 1:
            lines = _pack(options, margin, self._width) + _pack(operands, margin, self._width)
        new_line = "\n" + " " * margin
        return head + (" " if is_beside else new_line) + new_line.join(lines) if lines else head

    def _paragraph(self, text: Any, margin: int = 0) -> str:
        if text is None or text == SUPPRESS:
            return ""
        if "%(prog)" in text:
            text = text % {"prog": self._prog}
        return self._fill_text(text, max(self._width - margin, 11), " " * margin) + "\n\n"

    def _format_action_invocation(self, action: Any) -> str:
        if not action.option_strings:
            return str(self._metavar(action))
        operands = "" if action.nargs == 0 else " " + self._operands(action)
        return ", ".join([spelling + operands for spelling in action.option_strings])

    def _explanation(self, action: Any) -> str:
        fields = {name: value for name, value in attribute_items(action) if value is not SUPPRESS}
        fields = {name: getattr(value, "__name__", value) for name, value in fields.items()}
        if action.choices is not None:
            fields["choices"] = ", ".join([str(choice) for choice in action.choices])
        return self._get_help_string(action) % {**fields, "prog": self._prog}

    def _entry(self, action: Any, margin: int, column: int) -> str:
        text = " " * margin + self._format_action_invocation(action)
        if action.help and action.help.strip():
            lines = self._split_lines(self._explanation(action), max(self._width - column, 11))
            new_line = "\n" + " " * column
            text = text.ljust(column) if len(text) + 2 <= column else text + new_line
            text += new_line.join(lines)
        elif action.help:
            text = text.ljust(column) if len(text) + 2 <= column else text
        listed = getattr(action, "_listed", ())
        return (
            text
            + "\n"
            + "".join([self._entry(each, margin + self._step, column) for each in listed])
        )

    def _page(self, parser: Any) -> str:
        shown = [action for action in parser._actions if action.help != SUPPRESS]
        listed = [each for action in shown for each in getattr(action, "_listed", ())]
        lengths = [len(self._format_action_invocation(action)) for action in shown + listed]
        column = min(max(lengths, default=0) + self._step + 2, self._max_help_position)
        text = self._usage(parser, parser._actions, "usage: ") + "\n\n"
        text += self._paragraph(parser.description)
        for group in parser._action_groups:
            entries = [
                self._entry(a, self._step, column) for a in group._group_actions if a in shown
            ]
            body = self._paragraph(group.description, self._step) + "".join(entries)
            if body:
                heading = "" if group.title in (None, SUPPRESS) else f"{group.title}:\n"
                text += f"\n{heading}{body}\n"
        return self._tidy(text + self._paragraph(parser.epilog))

    def _tidy(self, text: str) -> str:
        while "\n\n\n" in text:
            text = text.replace("\n\n\n", "\n\n")
        text = text.strip("\n")
        return text and text + "\n"


class RawDescriptionHelpFormatter(HelpFormatter):
    __module__ = "argparse"

    def _fill_text(self, text: str, width: int, indent: str) -> str:
        return "".join([indent + line for line in text.splitlines(True)])


class RawTextHelpFormatter(RawDescriptionHelpFormatter):
    __module__ = "argparse"

    def _split_lines(self, text: str, width: int) -> list[str]:
        return text.splitlines()


class ArgumentDefaultsHelpFormatter(HelpFormatter):
    __module__ = "argparse"

    def _get_help_string(self, action: Any) -> str:
        may_default = action.option_strings or action.nargs in (OPTIONAL, ZERO_OR_MORE)
        if may_default and action.default is not SUPPRESS and "%(default)" not in action.help:
            return action.help + " (default: %(default)s)"
        return action.help


class MetavarTypeHelpFormatter(HelpFormatter):
    __module__ = "argparse"

    def _get_default_metavar_for_optional(self, action: Any) -> str:
        return action.type.__name__

    def _get_default_metavar_for_positional(self, action: Any) -> str:
        return action.type.__name__
