"""`ArgumentParser`."""

from __future__ import annotations

import sys

from _model import is_mentioned, unsupported

from ._actions import SUPPRESS, ArgumentError, Namespace, _SubParsersAction
from ._groups import _Declarations, _inherit
from ._help import HelpFormatter
from ._matching import _Match

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class ArgumentParser(_Declarations):
    __module__ = "argparse"

    def __init__(
        self,
        prog: Any = None,
        usage: Any = None,
        description: Any = None,
        epilog: Any = None,
        parents: Any = (),
        formatter_class: Any = HelpFormatter,
        prefix_chars: str = "-",
        fromfile_prefix_chars: Any = None,
        argument_default: Any = None,
        conflict_handler: str = "error",
        add_help: bool = True,
        allow_abbrev: bool = True,
        exit_on_error: bool = True,
    ) -> None:
        if conflict_handler not in ("error", "resolve"):
            raise ValueError(f"invalid conflict_resolution value: {conflict_handler!r}")
        self.prog = sys.argv[0].split("/")[-1] if prog is None else prog
        self.usage = usage
        self.description = description
        self.epilog = epilog
        self.formatter_class = formatter_class
        self.prefix_chars = prefix_chars
        self.fromfile_prefix_chars = fromfile_prefix_chars
        self.argument_default = argument_default
        self.conflict_handler = conflict_handler
        self.add_help = add_help
        self.allow_abbrev = allow_abbrev
        self.exit_on_error = exit_on_error
        self._parser = self
        self._actions = []
        self._option_string_actions = {}
        self._action_groups = []
        self._mutually_exclusive_groups = []
        self._defaults = {}
        self._has_commands = False
        self._positionals = self.add_argument_group("positional arguments")
        self._optionals = self.add_argument_group("options")
        if add_help:
            prefix = "-" if "-" in prefix_chars else prefix_chars[0]
            names = (prefix + "h", prefix * 2 + "help")
            text = "show this help message and exit"
            self.add_argument(*names, action="help", default=SUPPRESS, help=text)
        if is_mentioned("parents"):
            for parent in parents:
                _inherit(self, parent)

    def __repr__(self) -> str:
        names = "prog usage description formatter_class conflict_handler add_help"
        shown = [f"{name}={getattr(self, name)!r}" for name in names.split()]
        return f"{type(self).__name__}({', '.join(shown)})"

    def _add_action(self, action: Any) -> Any:
        return (self._optionals if action.option_strings else self._positionals)._add_action(action)

    def add_subparsers(self, **kwargs: Any) -> Any:
        if self._has_commands:
            self.error("cannot have multiple subparser arguments")
        self._has_commands = True
        group = self._positionals
        if "title" in kwargs or "description" in kwargs:
            title = kwargs.pop("title", "subcommands")
            group = self.add_argument_group(title, kwargs.pop("description", None))
        if kwargs.get("prog") is None:
            earlier = [action for action in self._actions if not action.option_strings]
            kwargs["prog"] = self._get_formatter()._usage(self, earlier, "").strip()
        kwargs.setdefault("parser_class", type(self))
        return group._add_action(kwargs.pop("action", _SubParsersAction)([], **kwargs))

    def parse_args(self, args: Any = None, namespace: Any = None) -> Any:
        namespace, unknown = self.parse_known_args(args, namespace)
        if unknown:
            self.error("unrecognized arguments: " + " ".join(unknown))
        return namespace

    def parse_known_args(self, args: Any = None, namespace: Any = None) -> tuple[Any, list[str]]:
        words = sys.argv[1:] if args is None else list(args)
        namespace = Namespace() if namespace is None else namespace
        defaults = [(action.dest, action.default) for action in self._actions]
        defaults = [(name, value) for name, value in defaults if value is not SUPPRESS]
        for name, value in [*defaults, *self._defaults.items()]:
            if name != SUPPRESS and not hasattr(namespace, name):
                setattr(namespace, name, value)
        if is_mentioned("fromfile_prefix_chars"):
            words = self._expand_files(words)
        self._left_by_commands = []
        try:
            return namespace, _Match(self, words, namespace).run() + self._left_by_commands
        except ArgumentError as error:
            if not self.exit_on_error:
                raise
            return self.error(str(error))

    def parse_intermixed_args(self, args: Any = None, namespace: Any = None) -> Any:
        unsupported("parsing intermixed arguments")

    def parse_known_intermixed_args(self, args: Any = None, namespace: Any = None) -> Any:
        return self.parse_intermixed_args(args, namespace)

    def _expand_files(self, words: list[str]) -> list[str]:
        expanded = []
        for word in words:
            if not word or word[0] not in (self.fromfile_prefix_chars or ""):
                expanded.append(word)
                continue
            try:
                with open(word[1:]) as source:
                    for line in source.read().splitlines():
                        expanded += self._expand_files(self.convert_arg_line_to_args(line))
            except OSError as error:
                self.error(str(error))
        return expanded

    def convert_arg_line_to_args(self, arg_line: str) -> list[str]:
        return [arg_line]

    def _get_formatter(self) -> Any:
        return self.formatter_class(prog=self.prog)

    def format_usage(self) -> str:
        formatter = self._get_formatter()
        return formatter._tidy(formatter._usage(self, self._actions, "usage: "))

    def format_help(self) -> str:
        return self._get_formatter()._page(self)

    def _print_message(self, message: Any, file: Any = None) -> None:
        if message:
            (file or sys.stderr).write(message)

    def print_usage(self, file: Any = None) -> None:
        self._print_message(self.format_usage(), file or sys.stdout)

    def print_help(self, file: Any = None) -> None:
        self._print_message(self.format_help(), file or sys.stdout)

    def exit(self, status: int = 0, message: Any = None) -> Any:
        self._print_message(message, sys.stderr)
        raise SystemExit(status)

    def error(self, message: str) -> Any:
        self.print_usage(sys.stderr)
        self.exit(2, f"{self.prog}: error: {message}\n")
