"""Declares arguments, in a parser or in one of its groups."""

from __future__ import annotations

from _model import is_mentioned, unsupported

from ._actions import OPTIONAL, ZERO_OR_MORE, ArgumentError, _action_class

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def _is_negative_number(word: str) -> bool:
    return word[:1] == "-" and word[1:].replace(".", "", 1).isdecimal() and word[-1] != "."


class _Declarations:
    """What a parser and its groups have in common. `_parser` holds every action of them all."""

    _parser: Any
    _add_action: Any

    def _name_options(self, names: Any, options: Any) -> None:
        prefixes = self._parser.prefix_chars
        if not names or (len(names) == 1 and names[0][0] not in prefixes):
            if names and "dest" in options:
                raise ValueError("dest supplied twice for positional argument")
            if "required" in options:
                raise TypeError("'required' is an invalid argument for positionals")
            nargs = options.get("nargs")
            if nargs != OPTIONAL and (nargs != ZERO_OR_MORE or "default" not in options):
                options["required"] = True
            options.update(dest=names[0] if names else options["dest"], option_strings=[])
            return
        for name in names:
            if name[0] not in prefixes:
                raise ValueError(
                    f"invalid option string {name!r}: must start with a character {prefixes!r}"
                )
        if options.get("dest") is None:
            name = [*[name for name in names if name[1:2] and name[1] in prefixes], *names][0]
            options["dest"] = name.lstrip(prefixes).replace("-", "_")
            if not options["dest"]:
                raise ValueError(f"dest= is required for options like {names[-1]!r}")
        options["option_strings"] = list(names)

    def add_argument(self, *names: str, **options: Any) -> Any:
        parser = self._parser
        self._name_options(names, options)
        if "default" not in options:
            if options["dest"] in parser._defaults:
                options["default"] = parser._defaults[options["dest"]]
            elif parser.argument_default is not None:
                options["default"] = parser.argument_default
        make = _action_class(options.pop("action", None))
        if not callable(make):
            raise ValueError(f'unknown action "{make}"')
        action: Any = make(**options)
        if action.type is not None and not callable(action.type):
            raise ValueError(f"{action.type!r} is not callable")
        if not isinstance(action.nargs, int):
            if action.nargs not in (None, "?", "*", "+", "...", "A...", "==SUPPRESS=="):
                raise ValueError("invalid nargs value")
        if is_mentioned("metavar") and isinstance(action.metavar, tuple):
            counts = {None: [1], OPTIONAL: [1], ZERO_OR_MORE: [1, 2], "+": [2], "A...": [1]}
            is_shown = action.nargs not in ("...", "==SUPPRESS==")
            if is_shown and len(action.metavar) not in counts.get(action.nargs, [action.nargs]):
                raise ValueError("length of metavar tuple does not match nargs")
        return self._add_action(action)

    def register(self, registry_name: str, value: Any, object: Any) -> None:
        unsupported("the registries of argparse")

    def set_defaults(self, **kwargs: Any) -> None:
        self._parser._defaults.update(kwargs)
        for action in self._parser._actions:
            action.default = kwargs.get(action.dest, action.default)

    def get_default(self, dest: str) -> Any:
        for action in self._parser._actions:
            if action.dest == dest and action.default is not None:
                return action.default
        return self._parser._defaults.get(dest)

    def add_argument_group(self, title: Any = None, description: Any = None) -> Any:
        group = _ArgumentGroup(self._parser, title, description)
        self._parser._action_groups.append(group)
        return group

    def add_mutually_exclusive_group(self, *, required: bool = False) -> Any:
        group = _MutuallyExclusiveGroup(self, required)
        self._parser._mutually_exclusive_groups.append(group)
        return group


def _resolve_conflicts(parser: Any, action: Any) -> None:
    taken = [name for name in action.option_strings if name in parser._option_string_actions]
    if taken and parser.conflict_handler != "resolve":
        plural = "s" * (len(taken) > 1)
        raise ArgumentError(action, f"conflicting option string{plural}: {', '.join(taken)}")
    for name in taken:
        earlier = parser._option_string_actions.pop(name)
        earlier.option_strings.remove(name)
        if not earlier.option_strings:
            parser._actions.remove(earlier)
            earlier.container._group_actions.remove(earlier)


class _ArgumentGroup(_Declarations):
    """A section of the help."""

    def __init__(self, parser: Any, title: Any, description: Any) -> None:
        self._parser = parser
        self.title = title
        self.description = description
        self._group_actions = []

    def _add_action(self, action: Any) -> Any:
        _resolve_conflicts(self._parser, action)
        for name in action.option_strings:
            self._parser._option_string_actions[name] = action
        self._parser._actions.append(action)
        self._group_actions.append(action)
        action.container = self
        return action


class _MutuallyExclusiveGroup(_Declarations):
    def __init__(self, container: Any, required: bool) -> None:
        self._parser = container._parser
        self._container = container
        self.required = required
        self._group_actions = []
        if isinstance(container, _MutuallyExclusiveGroup):
            unsupported("a mutually exclusive group of arguments inside another")

    def _add_action(self, action: Any) -> Any:
        if action.required:
            raise ValueError("mutually exclusive arguments must be optional")
        self._group_actions.append(self._container._add_action(action))
        return action


def _inherit(parser: Any, parent: Any) -> None:
    """Gives `parser` the arguments, groups and defaults of `parent`."""
    sections = {group.title: group for group in parser._action_groups}
    for group in parent._action_groups:
        if group.title not in sections:
            sections[group.title] = parser.add_argument_group(group.title, group.description)
    homes = {a: sections[g.title] for g in parent._action_groups for a in g._group_actions}
    for action in parent._actions:
        homes[action]._add_action(action)
    for group in parent._mutually_exclusive_groups:
        twin = parser.add_mutually_exclusive_group(required=group.required)
        twin._group_actions += group._group_actions
    parser._defaults.update(parent._defaults)
