"""Matches the words of one command line to a parser's actions.

The line's *shape* has a letter for each word: `O` for an option, `A` for an argument, and `-` for
the `--` after which all are arguments.
"""

from __future__ import annotations

from ._actions import (
    OPTIONAL,
    PARSER,
    REMAINDER,
    SUPPRESS,
    ZERO_OR_MORE,
    ArgumentError,
    ArgumentTypeError,
    _name_of,
)
from ._groups import _is_negative_number

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def _spans(action: Any, shape: str) -> list[int]:
    """How many words at the start of `shape` the action could take, the most first."""
    nargs = action.nargs
    if action.option_strings:
        shape = shape.split("-")[0]
    if nargs == REMAINDER:
        return list(range(len(shape), -1, -1))
    if nargs == PARSER:
        first = len(shape) - len(shape.lstrip("-"))
        return list(range(len(shape), first, -1)) if shape[first : first + 1] == "A" else []
    bounds = {
        None: (1, 1),
        "?": (0, 1),
        "*": (0, len(shape)),
        "+": (1, len(shape)),
        SUPPRESS: (0, 0),
    }
    least, most = bounds.get(nargs, (nargs, nargs))
    run = shape.split("O")[0]
    return [n for n in range(len(run), -1, -1) if least <= n - run.count("-", 0, n) <= most]


def _share(actions: Any, shape: str) -> list[int] | None:
    """How many words each positional takes, if all can be served. Earlier ones are greedy."""
    if not actions:
        return []
    for span in _spans(actions[0], shape):
        rest = _share(actions[1:], shape[span:])
        if rest is not None:
            return [span, *rest]
    return None


def _convert(action: Any, word: Any) -> Any:
    if action.type is None:
        return word
    try:
        return action.type(word)
    except ArgumentTypeError as error:
        raise ArgumentError(action, str(error))
    except (TypeError, ValueError):
        name = getattr(action.type, "__name__", repr(action.type))
        raise ArgumentError(action, f"invalid {name} value: {word!r}")


def _checked(action: Any, value: Any) -> Any:
    if action.choices is not None and value not in action.choices:
        choices = ", ".join([repr(choice) for choice in action.choices])
        raise ArgumentError(action, f"invalid choice: {value!r} (choose from {choices})")
    return value


def _value_of(action: Any, words: list[str]) -> Any:
    nargs = action.nargs
    if nargs not in (PARSER, REMAINDER) and "--" in words:
        words.remove("--")
    if nargs == SUPPRESS:
        return SUPPRESS
    if not words and nargs == OPTIONAL:
        value = action.const if action.option_strings else action.default
        return _checked(action, _convert(action, value)) if isinstance(value, str) else value
    if not words and nargs == ZERO_OR_MORE and not action.option_strings:
        return _checked(action, words if action.default is None else action.default)
    values = [_convert(action, word) for word in words]
    for value in values[:1] if nargs == PARSER else () if nargs == REMAINDER else values:
        _checked(action, value)
    return values[0] if len(values) == 1 and nargs in (None, OPTIONAL) else values


def _too_few(action: Any) -> ArgumentError:
    nargs = action.nargs
    wanted = {None: "one argument", "?": "at most one argument", "+": "at least one argument"}
    return ArgumentError(
        action, "expected " + wanted.get(nargs, f"{nargs} argument{'s' * (nargs != 1)}")
    )


class _Match:
    def __init__(self, parser: Any, words: list[str], namespace: Any) -> None:
        self.parser = parser
        self.words = words
        self.namespace = namespace
        self.known = parser._option_string_actions
        end = words.index("--") if "--" in words else len(words)
        # For each option: its action or None, its full spelling, and any value attached to it.
        self.options = [self._classify(word) for word in words[:end]]
        self.shape = "".join(["O" if option else "A" for option in self.options])
        self.shape = (self.shape + "-" + "A" * len(words))[: len(words)]
        self.positionals = [action for action in parser._actions if not action.option_strings]
        self.seen = []
        self.given = []
        self.unknown = []

    def _completions(self, word: str) -> list[Any]:
        name, has_value, value = word.partition("=")
        if word[1] in self.parser.prefix_chars:
            spellings = [each for each in self.known if each.startswith(name)]
            found = [(self.known[each], each, value if has_value else None) for each in spellings]
            return found if self.parser.allow_abbrev else []
        return [
            (action, each, word[2:] if each == word[:2] else None)
            for each, action in self.known.items()
            if each == word[:2] or each.startswith(word)
        ]

    def _classify(self, word: str) -> Any:
        if word in self.known:
            return self.known[word], word, None
        if len(word) < 2 or word[0] not in self.parser.prefix_chars:
            return None
        name, _, value = word.partition("=")
        if name in self.known:
            return self.known[name], name, value
        found = self._completions(word)
        if len(found) > 1:
            spellings = ", ".join([spelling for _, spelling, _ in found])
            self.parser.error(f"ambiguous option: {word} could match {spellings}")
        if found:
            return found[0]
        if _is_negative_number(word) and not any([_is_negative_number(n) for n in self.known]):
            return None
        return None if " " in word else (None, word, None)

    def _apply(self, action: Any, words: list[str], spelling: Any = None) -> None:
        self.seen.append(action)
        value = _value_of(action, words)
        if value is not action.default:
            for group in self.parser._mutually_exclusive_groups:
                for rival in group._group_actions if action in group._group_actions else ():
                    if rival is not action and rival in self.given:
                        raise ArgumentError(action, f"not allowed with argument {_name_of(rival)}")
            self.given.append(action)
        if value is not SUPPRESS:
            action(self.parser, self.namespace, value, spelling)

    def _take_option(self, at: int) -> int:
        action, spelling, attached = self.options[at]
        end = at + 1
        if action is None:
            self.unknown.append(spelling)
            return end
        flags = []
        while attached is not None:
            spans = _spans(action, "A")
            if not spans:
                raise _too_few(action)
            if spans[0] == 1:
                break
            following = spelling[0] + attached[:1]
            if (
                spelling[1] in self.parser.prefix_chars
                or not attached
                or following not in self.known
            ):
                raise ArgumentError(action, f"ignored explicit argument {attached!r}")
            flags.append((action, spelling))
            action, spelling, attached = self.known[following], following, attached[1:] or None
        words: Any = [attached]
        if attached is None:
            spans = _spans(action, self.shape[end:])
            if not spans:
                raise _too_few(action)
            words = self.words[end : end + spans[0]]
            end += spans[0]
        for flag, flag_spelling in flags:
            self._apply(flag, [], flag_spelling)
        self._apply(action, words, spelling)
        return end

    def _take_positionals(self, at: int) -> int:
        for count in range(len(self.positionals), 0, -1):
            spans = _share(self.positionals[:count], self.shape[at:])
            if spans is not None:
                for span in spans:
                    self._apply(self.positionals.pop(0), self.words[at : at + span])
                    at += span
                break
        return at

    def run(self) -> list[str]:
        """Applies the actions, and gives the words that none took."""
        at = 0
        while "O" in self.shape[at:]:
            if self.shape[at] != "O":
                end = self._take_positionals(at)
                if end > at:
                    at = end
                    continue
                end = self.shape.index("O", at)
                self.unknown += self.words[at:end]
                at = end
            at = self._take_option(at)
        self.unknown += self.words[self._take_positionals(at) :]
        self._finish()
        return self.unknown

    def _finish(self) -> None:
        missing = []
        for action in self.parser._actions:
            if action in self.seen:
                continue
            if action.required:
                missing.append(_name_of(action))
            elif isinstance(action.default, str):
                if getattr(self.namespace, action.dest, None) is action.default:
                    setattr(self.namespace, action.dest, _convert(action, action.default))
        if missing:
            self.parser.error("the following arguments are required: " + ", ".join(missing))
        for group in self.parser._mutually_exclusive_groups:
            if group.required and not any([each in self.given for each in group._group_actions]):
                names = [_name_of(each) for each in group._group_actions if each.help != SUPPRESS]
                self.parser.error(f"one of the arguments {' '.join(names)} is required")
