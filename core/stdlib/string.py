"""Sets of characters, and templates with `$` placeholders."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = [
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
