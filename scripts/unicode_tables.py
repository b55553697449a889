"""Writes Python 3's tables of characters and of codecs. Run it with CPython 3.11."""

import encodings
import encodings.aliases
import pkgutil
import sys
import unicodedata
from collections.abc import Callable, Iterable
from pathlib import Path

FOLDER = Path(__file__).parent.parent / "core/lib/kindling/python3/text/tables"
HEADER = '"""Made by scripts/unicode_tables.py, which describes the formats."""\n'
CHARACTERS = [chr(code) for code in range(sys.maxunicode + 1)]
LINE_WIDTH = 92
CODECS = ["ascii", "latin_1", "utf_8", "utf_8_sig", "unicode_escape", "raw_unicode_escape"]
CODECS += [f"utf_{bits}{order}" for bits in (16, 32) for order in ("", "_le", "_be")]


def changes(value_of: Callable[[str], object]) -> list[str]:
    """The characters whose value differs from that of the one before."""
    values = list(map(value_of, CHARACTERS))
    return [CHARACTERS[i] for i in range(1, len(values)) if values[i] != values[i - 1]]


def ranges(test: Callable[[str], bool]) -> list[str]:
    """A set: the first character of each range, and the one after its last."""
    assert not test("\0")
    return changes(test)


def runs(convert: Callable[[str], str]) -> list[str]:
    """A mapping to single characters, in rows: first, last, step, and what the first becomes."""
    rows: list[list[int]] = []
    for code, result in enumerate(map(convert, CHARACTERS)):
        if len(result) > 1 or ord(result) == code:
            continue
        if rows:
            first, last, step, target = rows[-1]
            is_next = code - last == step or first == last and code - last == 2
            if is_next and ord(result) - code == target - first:
                rows[-1] = [first, code, code - last, target]
                continue
        rows.append([code, code, 1, ord(result)])
    return [chr(code) for row in rows for code in row]


def expansions(convert: Callable[[str], str]) -> str:
    """A mapping to several characters, in rows: one character, and three padded with NUL."""
    return "".join(c + convert(c).ljust(3, "\0") for c in CHARACTERS if len(convert(c)) > 1)


def is_case_ignorable(char: str) -> bool:
    """Whether the search for a cased letter after a sigma passes over the character."""
    return ("aΣ" + char).lower()[1] == "ς" and ("aΣ" + char + "a").lower()[1] == "σ"


def case_cycles() -> Callable[[str], str]:
    """Leads from a character round all those that a pattern takes for the same, ignoring case."""
    groups: dict[str, list[str]] = {}
    for char in CHARACTERS:
        groups.setdefault(char.lower()[0].upper(), []).append(char)
    following = {a: b for group in groups.values() for a, b in zip(group, group[1:] + group[:1])}
    return following.__getitem__


def labelled(name: str, label_of: Callable[[str], str]) -> dict[str, Iterable[str]]:
    """Where each range after the first starts, and two letters for each range."""
    starts = changes(label_of)
    labels = "".join(label_of(char).ljust(2) for char in ["\0", *starts])
    return {name + "_STARTS": starts, name + "_LABELS": labels}


def codec_names() -> dict[str, Iterable[str]]:
    """` name=codec ` for each name of a codec that the run time has, and ` name ` for the rest."""
    names = {module.name: module.name for module in pkgutil.iter_modules(encodings.__path__)}
    names |= encodings.aliases.aliases
    known = [f"{name}={codec}" for name, codec in sorted(names.items()) if codec in CODECS]
    others = [name for name, codec in sorted(names.items()) if codec not in CODECS]
    return {"IMPLEMENTED": f" {' '.join(known)} ", "OTHERS": f" {' '.join(others)} "}


def write(module: str, tables: dict[str, Iterable[str]]) -> None:
    text = HEADER
    for name, table in tables.items():
        lines = [""]
        for char in table:
            escaped = r"\'" if char == "'" else char.encode("unicode_escape").decode()
            if len(lines[-1] + escaped) > LINE_WIDTH:
                lines.append("")
            lines[-1] += escaped
        text += f"\n{name} = (\n" + "\n".join(f"    u'{line}'" for line in lines) + ")\n"
    (FOLDER / f"{module}.py").write_text(text)


def main() -> None:
    assert unicodedata.unidata_version == "14.0.0"
    FOLDER.mkdir(exist_ok=True)
    write("__init__", {})
    write("printable", {"PRINTABLE": ranges(str.isprintable)})
    write("letters", {"ALPHABETIC": ranges(str.isalpha)})
    write("digits", {
        "DECIMAL": ranges(str.isdecimal),
        "DIGIT": ranges(str.isdigit),
        "NUMERIC": ranges(str.isnumeric),
    })
    write("identifiers", {
        "START": ranges(str.isidentifier),
        "CONTINUATION": ranges(lambda char: ("a" + char).isidentifier()),
    })
    write("cased", {
        "LOWER": ranges(str.islower),
        "UPPER": ranges(str.isupper),
        "TITLE": ranges(lambda char: char.istitle() and not char.isupper()),
        "IGNORABLE": ranges(is_case_ignorable),
    })
    mappings: dict[str, Iterable[str]] = {}
    for convert in str.lower, str.upper, str.title, str.casefold:
        mappings[convert.__name__.upper() + "_RUNS"] = runs(convert)
        mappings[convert.__name__.upper() + "_EXPANSIONS"] = expansions(convert)
    write("case_mappings", mappings)
    write("case_cycles", {"CYCLE_RUNS": runs(case_cycles())})
    write("categories", labelled("CATEGORY", unicodedata.category))
    write("widths", labelled("WIDTH", unicodedata.east_asian_width))
    write("codec_names", codec_names())


main()
