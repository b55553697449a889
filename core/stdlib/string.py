"""Sets of characters, templates with `$` placeholders, and `str.format` in steps."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = [
    "Formatter",
    "Template",
    "ascii_letters",
    "ascii_lowercase",
    "ascii_uppercase",
    "capwords",
    "digits",
    "hexdigits",
    "octdigits",
    "printable",
    "punctuation",
    "whitespace",
]

ascii_lowercase = "abcdefghijklmnopqrstuvwxyz"
ascii_uppercase = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
ascii_letters = ascii_lowercase + ascii_uppercase
digits = "0123456789"
hexdigits = "0123456789abcdefABCDEF"
octdigits = "01234567"
punctuation = "!\"#$%&'()*+,-./:;<=>?@[\\]^_`{|}~"
whitespace = " \t\n\r\x0b\x0c"
printable = digits + ascii_letters + punctuation + whitespace


def capwords(s: str, sep: str | None = None) -> str:
    return (sep or " ").join([word.capitalize() for word in s.split(sep)])


class Template:
    delimiter = "$"
    idpattern = "(?a:[_a-z][_a-z0-9]*)"
    braceidpattern = None
    flags = 2  # re.IGNORECASE
    pattern: Any = None

    def __init__(self, template: str) -> None:
        self.template = template

    def _placeholders(self) -> Any:
        import re

        pattern = self.pattern
        if pattern is None:
            mark = re.escape(self.delimiter)
            braced = self.braceidpattern or self.idpattern
            pattern = (
                f"{mark}(?:(?P<escaped>{mark})|(?P<named>{self.idpattern})"
                f"|{{(?P<braced>{braced})}}|(?P<invalid>))"
            )
        if isinstance(pattern, str):
            pattern = re.compile(pattern, self.flags | re.VERBOSE)
        return pattern

    def _fill(self, mapping: Any, named: Any, is_safe: bool) -> str:
        def replacement(match: Any) -> str:
            name = match["named"] or match["braced"]
            if name is not None:
                try:
                    return str(named[name] if name in named or mapping is None else mapping[name])
                except KeyError:
                    if not is_safe:
                        raise
            elif match["escaped"] is not None:
                return self.delimiter
            elif not is_safe:
                lines = self.template[: match.start("invalid")].splitlines(True) or [" "]
                raise ValueError(
                    f"Invalid placeholder in string: line {len(lines)}, col {len(lines[-1])}"
                )
            return match[0]

        return self._placeholders().sub(replacement, self.template)

    def substitute(self, mapping: Any = None, /, **kws: Any) -> str:
        return self._fill(mapping, kws, False)

    def safe_substitute(self, mapping: Any = None, /, **kws: Any) -> str:
        return self._fill(mapping, kws, True)

    def is_valid(self) -> bool:
        return all(m["invalid"] is None for m in self._placeholders().finditer(self.template))

    def get_identifiers(self) -> list[str]:
        names = [m["named"] or m["braced"] for m in self._placeholders().finditer(self.template)]
        return list({name: None for name in names if name is not None})


def _index_of_any(text: str, chars: str, start: int) -> int:
    while start < len(text) and text[start] not in chars:
        start += 1
    return start


def _read_field(text: str, start: int) -> tuple[str, str, str | None, int]:
    """The name, the spec and the conversion of the field at `start`, and where it ends."""
    at = _index_of_any(text, "{}:![", start)
    while text[at : at + 1] == "[":
        at = _index_of_any(text, "{}:![", _index_of_any(text, "]", at))
    if at == len(text):
        raise ValueError("expected '}' before end of string")
    if text[at] == "{":
        raise ValueError("unexpected '{' in field name")
    name, conversion = text[start:at], None
    if text[at] == "!":
        if at + 1 == len(text):
            raise ValueError("end of string while looking for conversion specifier")
        conversion = text[at + 1]
        at += 2
        if text[at : at + 1] not in ":}":
            raise ValueError("expected ':' after conversion specifier")
    if text[at : at + 1] == "}":
        return name, "", conversion, at + 1
    depth = 1
    for end in range(at + 1, len(text)):
        depth += (text[end] == "{") - (text[end] == "}")
        if depth == 0:
            return name, text[at + 1 : end], conversion, end + 1
    raise ValueError("unmatched '{' in format spec")


def _key_of(text: str) -> Any:
    return int(text) if text.isdecimal() else text


class Formatter:
    def format(self, format_string: str, /, *args: Any, **kwargs: Any) -> str:
        return self.vformat(format_string, args, kwargs)

    def vformat(self, format_string: str, args: Any, kwargs: Any) -> str:
        used: set[Any] = set()
        # How many fields have been numbered automatically, or None once one has its own number.
        count: Any = 0

        def expanded(template: str, depth: int) -> str:
            nonlocal count
            if depth > 2:
                raise ValueError("Max string recursion exceeded")
            pieces = []
            for literal, name, spec, conversion in self.parse(template):
                pieces.append(literal or "")
                if name is None:
                    continue
                if (name == "" and count is None) or (name.isdigit() and count):
                    raise ValueError(
                        "cannot switch from manual field specification to automatic field numbering"
                    )
                if name == "":
                    name, count = str(count), count + 1
                elif name.isdigit():
                    count = None
                value, key = self.get_field(name, args, kwargs)
                used.add(key)
                value = self.convert_field(value, conversion)
                pieces.append(self.format_field(value, expanded(spec, depth + 1)))
            return "".join(pieces)

        result = expanded(format_string, 0)
        self.check_unused_args(used, args, kwargs)
        return result

    def parse(self, format_string: str) -> Any:
        text, start = format_string, 0
        if not isinstance(text, str):
            raise TypeError(f"expected str, got {type(text).__name__}")
        while start < len(text):
            at = _index_of_any(text, "{}", start)
            if at == len(text) or text[at] == text[at + 1 : at + 2]:
                yield text[start : at + 1], None, None, None
                start = at + 2
            elif text[at] == "}" or at + 1 == len(text):
                raise ValueError(f"Single {text[at]!r} encountered in format string")
            else:
                name, spec, conversion, end = _read_field(text, at + 1)
                yield text[start:at], name, spec, conversion
                start = end

    def get_field(self, field_name: str, args: Any, kwargs: Any) -> Any:
        at = _index_of_any(field_name, ".[", 0)
        first = _key_of(field_name[:at])
        value = self.get_value(first, args, kwargs)
        while at < len(field_name):
            mark = field_name[at]
            if mark not in ".[":
                raise ValueError("Only '.' or '[' may follow ']' in format field specifier")
            end = _index_of_any(field_name, ".[" if mark == "." else "]", at + 1)
            if mark == "[" and end == len(field_name):
                raise ValueError("Missing ']' in format string")
            step = field_name[at + 1 : end]
            if not step:
                raise ValueError("Empty attribute in format string")
            value = getattr(value, step) if mark == "." else value[_key_of(step)]
            at = end + (mark == "[")
        return value, first

    def get_value(self, key: Any, args: Any, kwargs: Any) -> Any:
        return (args if isinstance(key, int) else kwargs)[key]

    def check_unused_args(self, used_args: Any, args: Any, kwargs: Any) -> None:
        pass

    def format_field(self, value: Any, format_spec: str) -> Any:
        return format(value, format_spec)

    def convert_field(self, value: Any, conversion: str | None) -> Any:
        if conversion is None:
            return value
        if conversion not in ("s", "r", "a"):
            raise ValueError(f"Unknown conversion specifier {conversion}")
        return {"s": str, "r": repr, "a": ascii}[conversion](value)
