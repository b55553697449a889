"""Actions, each of which describes one argument and stores what is given for it."""

from __future__ import annotations

import sys

from _model import attribute_items, is_mentioned

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

SUPPRESS = "==SUPPRESS=="
OPTIONAL = "?"
ZERO_OR_MORE = "*"
ONE_OR_MORE = "+"
PARSER = "A..."
REMAINDER = "..."


class Namespace:
    __module__ = "argparse"

    def __init__(self, **kwargs: Any) -> None:
        for name, value in kwargs.items():
            setattr(self, name, value)

    def __eq__(self, other: object) -> Any:
        if not isinstance(other, Namespace):
            return NotImplemented
        return dict(attribute_items(self)) == dict(attribute_items(other))

    def __contains__(self, key: str) -> bool:
        return key in dict(attribute_items(self))

    def __repr__(self) -> str:
        items = attribute_items(self)
        shown = [f"{name}={value!r}" for name, value in items if name.isidentifier()]
        odd = {name: value for name, value in items if not name.isidentifier()}
        return f"{type(self).__name__}({', '.join(shown + [f'**{odd!r}'] * bool(odd))})"


def _name_of(action: Any) -> Any:
    """What an error calls an argument."""
    if action.option_strings:
        return "/".join(action.option_strings)
    for name in (action.metavar, action.dest):
        if name not in (None, SUPPRESS):
            return name
    return "{" + ",".join(action.choices) + "}" if action.choices else None


class ArgumentError(Exception):
    __module__ = "argparse"

    def __init__(self, argument: Any, message: str) -> None:
        self.argument_name = None if argument is None else _name_of(argument)
        self.message = message

    def __str__(self) -> str:
        name = self.argument_name
        return self.message if name is None else f"argument {name}: {self.message}"


class ArgumentTypeError(Exception):
    __module__ = "argparse"


class Action:
    __module__ = "argparse"

    def __init__(
        self,
        option_strings: Any,
        dest: str,
        nargs: Any = None,
        const: Any = None,
        default: Any = None,
        type: Any = None,
        choices: Any = None,
        required: bool = False,
        help: Any = None,
        metavar: Any = None,
    ) -> None:
        self.option_strings = option_strings
        self.dest = dest
        self.nargs = nargs
        self.const = const
        self.default = default
        self.type = type
        self.choices = choices
        self.required = required
        self.help = help
        self.metavar = metavar

    def __repr__(self) -> str:
        names = "option_strings dest nargs const default type choices required help metavar"
        shown = [f"{name}={getattr(self, name)!r}" for name in names.split()]
        return f"{type(self).__name__}({', '.join(shown)})"

    def format_usage(self) -> str:
        return self.option_strings[0]

    def __call__(self, parser: Any, namespace: Any, values: Any, option_string: Any = None) -> None:
        raise NotImplementedError(".__call__() not defined")


class _StoreAction(Action):
    def __init__(self, option_strings: Any, dest: str, **options: Any) -> None:
        super().__init__(option_strings, dest, **options)
        if self.nargs == 0:
            raise ValueError(
                "nargs for store actions must be != 0; if you have nothing to store, "
                "actions such as store true or store const may be more appropriate"
            )
        if self.const is not None and self.nargs != OPTIONAL:
            raise ValueError("nargs must be '?' to supply const")

    def __call__(self, parser: Any, namespace: Any, values: Any, option_string: Any = None) -> None:
        setattr(namespace, self.dest, values)


class _AppendAction(_StoreAction):
    def __call__(self, parser: Any, namespace: Any, values: Any, option_string: Any = None) -> None:
        setattr(namespace, self.dest, [*(getattr(namespace, self.dest, None) or ()), values])


class _ExtendAction(_StoreAction):
    def __call__(self, parser: Any, namespace: Any, values: Any, option_string: Any = None) -> None:
        setattr(namespace, self.dest, [*(getattr(namespace, self.dest, None) or ()), *values])


class _StoreConstAction(Action):
    def __init__(
        self,
        option_strings,
        dest,
        const=None,
        default=None,
        required=False,
        help=None,
        metavar=None,
    ):
        super().__init__(
            option_strings, dest, 0, const, default, None, None, required, help, metavar
        )

    def __call__(self, parser: Any, namespace: Any, values: Any, option_string: Any = None) -> None:
        setattr(namespace, self.dest, self.const)


class _StoreTrueAction(_StoreConstAction):
    def __init__(self, option_strings, dest, default=False, required=False, help=None):
        super().__init__(option_strings, dest, True, default, required, help)


class _StoreFalseAction(_StoreConstAction):
    def __init__(self, option_strings, dest, default=True, required=False, help=None):
        super().__init__(option_strings, dest, False, default, required, help)


class _AppendConstAction(_StoreConstAction):
    def __call__(self, parser: Any, namespace: Any, values: Any, option_string: Any = None) -> None:
        setattr(namespace, self.dest, [*(getattr(namespace, self.dest, None) or ()), self.const])


class _CountAction(Action):
    def __init__(self, option_strings, dest, default=None, required=False, help=None):
        super().__init__(option_strings, dest, 0, default=default, required=required, help=help)

    def __call__(self, parser: Any, namespace: Any, values: Any, option_string: Any = None) -> None:
        setattr(namespace, self.dest, (getattr(namespace, self.dest, None) or 0) + 1)


class _HelpAction(Action):
    def __init__(self, option_strings, dest=SUPPRESS, default=SUPPRESS, help=None):
        super().__init__(option_strings, dest, 0, default=default, help=help)

    def __call__(self, parser: Any, namespace: Any, values: Any, option_string: Any = None) -> None:
        parser.print_help()
        parser.exit()


class _VersionAction(Action):
    def __init__(
        self,
        option_strings,
        version=None,
        dest=SUPPRESS,
        default=SUPPRESS,
        help="show program's version number and exit",
    ):
        super().__init__(option_strings, dest, 0, default=default, help=help)
        self.version = version

    def __call__(self, parser: Any, namespace: Any, values: Any, option_string: Any = None) -> None:
        formatter = parser._get_formatter()
        text = formatter._paragraph(parser.version if self.version is None else self.version)
        parser._print_message(formatter._tidy(text), sys.stdout)
        parser.exit()


def _action_class(name: Any) -> Any:
    classes = {
        None: _StoreAction,
        "store": _StoreAction,
        "store_true": _StoreTrueAction,
        "help": _HelpAction,
    }
    if is_mentioned("store_const"):
        classes["store_const"] = _StoreConstAction
    if is_mentioned("store_false"):
        classes["store_false"] = _StoreFalseAction
    if is_mentioned("append"):
        classes["append"] = _AppendAction
    if is_mentioned("append_const"):
        classes["append_const"] = _AppendConstAction
    if is_mentioned("extend"):
        classes["extend"] = _ExtendAction
    if is_mentioned("count"):
        classes["count"] = _CountAction
    if is_mentioned("version"):
        classes["version"] = _VersionAction
    return classes.get(name, name)


class BooleanOptionalAction(Action):
    __module__ = "argparse"

    def __init__(
        self,
        option_strings,
        dest,
        default=None,
        type=None,
        choices=None,
        required=False,
        help=None,
        metavar=None,
    ):
        spellings = []
        for option in option_strings:
            spellings += [option, "--no-" + option[2:]] if option.startswith("--") else [option]
        super().__init__(spellings, dest, 0, None, default, type, choices, required, help, metavar)

    def __call__(self, parser: Any, namespace: Any, values: Any, option_string: Any = None) -> None:
        setattr(namespace, self.dest, not option_string.startswith("--no-"))

    def format_usage(self) -> str:
        return " | ".join(self.option_strings)


class _SubParsersAction(Action):
    __module__ = "argparse"

    def __init__(
        self,
        option_strings,
        prog,
        parser_class,
        dest=SUPPRESS,
        required=False,
        help=None,
        metavar=None,
    ):
        super().__init__(
            option_strings, dest, PARSER, None, None, None, {}, required, help, metavar
        )
        self._prog = prog
        self._parser_class = parser_class
        # An action for each command that has help, to be listed under this one.
        self._listed = []

    def add_parser(self, name: str, *, aliases: Any = (), **kwargs: Any) -> Any:
        for spelling in (name, *aliases):
            if spelling in self.choices:
                kind = "subparser" if spelling == name else "subparser alias"
                raise ArgumentError(self, f"conflicting {kind}: {spelling}")
        if "help" in kwargs:
            title = f"{name} ({', '.join(aliases)})" if aliases else name
            self._listed.append(Action([], name, help=kwargs.pop("help"), metavar=title))
        if kwargs.get("prog") is None:
            kwargs["prog"] = f"{self._prog} {name}"
        parser = self._parser_class(**kwargs)
        for spelling in (name, *aliases):
            self.choices[spelling] = parser
        return parser

    def __call__(self, parser: Any, namespace: Any, values: Any, option_string: Any = None) -> None:
        if self.dest != SUPPRESS:
            setattr(namespace, self.dest, values[0])
        inner, unknown = self.choices[values[0]].parse_known_args(values[1:], None)
        for name, value in attribute_items(inner):
            setattr(namespace, name, value)
        parser._left_by_commands += unknown


class FileType:
    __module__ = "argparse"

    def __init__(
        self, mode: str = "r", bufsize: int = -1, encoding: Any = None, errors: Any = None
    ):
        self._options = (mode, bufsize, encoding, errors)

    def __call__(self, string: str) -> Any:
        mode = self._options[0]
        if string == "-":
            stream = sys.stdin if "r" in mode else sys.stdout
            return stream.buffer if "b" in mode else stream
        try:
            return open(string, *self._options)
        except OSError as error:
            raise ArgumentTypeError(f"can't open '{string}': {error}")

    def __repr__(self) -> str:
        mode, bufsize, encoding, errors = self._options
        shown = [repr(mode)] + [repr(bufsize)] * (bufsize != -1)
        shown += [f"{k}={v!r}" for k, v in (("encoding", encoding), ("errors", errors)) if v]
        return f"{type(self).__name__}({', '.join(shown)})"
