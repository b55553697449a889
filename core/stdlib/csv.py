"""Reading and writing comma-separated values."""

from __future__ import annotations

from _model import unsupported

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = [
    "QUOTE_ALL",
    "QUOTE_MINIMAL",
    "QUOTE_NONE",
    "QUOTE_NONNUMERIC",
    "Dialect",
    "DictReader",
    "DictWriter",
    "Error",
    "excel",
    "excel_tab",
    "reader",
    "unix_dialect",
    "writer",
]

QUOTE_MINIMAL = 0
QUOTE_ALL = 1
QUOTE_NONNUMERIC = 2
QUOTE_NONE = 3

_LONGEST_FIELD = 131072
_DEFAULTS = {
    "delimiter": ",", "quotechar": '"', "escapechar": None, "doublequote": True,
    "skipinitialspace": False, "lineterminator": "\r\n", "quoting": QUOTE_MINIMAL, "strict": False,
}  # fmt: skip


class Error(Exception):
    __module__ = "_csv"


class Dialect:
    delimiter: Any = None
    quotechar: Any = None
    escapechar: Any = None
    doublequote: Any = None
    skipinitialspace: Any = None
    lineterminator: Any = None
    quoting: Any = None


class excel(Dialect):
    delimiter = ","
    quotechar = '"'
    doublequote = True
    skipinitialspace = False
    lineterminator = "\r\n"
    quoting = QUOTE_MINIMAL


class excel_tab(excel):
    delimiter = "\t"


class unix_dialect(excel):
    lineterminator = "\n"
    quoting = QUOTE_ALL


def _settled(dialect: Any, options: Any) -> Any:
    if isinstance(dialect, str):
        dialect = {"excel": excel, "excel-tab": excel_tab, "unix": unix_dialect}.get(dialect)
        if dialect is None:
            raise Error("unknown dialect")
    for name in options:
        if name not in _DEFAULTS:
            raise TypeError(f"{name!r} is an invalid keyword argument for this function")
    made: Any = Dialect()
    for name, default in _DEFAULTS.items():
        setattr(made, name, options.get(name, getattr(dialect, name, default)))
    for name in ("delimiter", "escapechar", "quotechar"):
        char = getattr(made, name)
        if isinstance(char, str) and len(char) != 1:
            raise TypeError(f'"{name}" must be a 1-character string')
        if not isinstance(char, str) and (char is not None or name == "delimiter"):
            wanted = "string" if name == "delimiter" else "string or None"
            raise TypeError(f'"{name}" must be {wanted}, not {type(char).__name__}')
    if made.quotechar is None and dialect is None and "quoting" not in options:
        made.quoting = QUOTE_NONE
    if made.quoting not in range(4) or not isinstance(made.lineterminator, str):
        unsupported("a dialect of `csv` with a wrong `quoting` or `lineterminator`")
    if made.quotechar is None and made.quoting != QUOTE_NONE:
        raise TypeError("quotechar must be set if quoting enabled")
    return made


class reader:
    """`_place` tells where in a field the last character was, and "" is the end of a line."""

    __module__ = "_csv"

    def __init__(self, iterable: Any, dialect: Any = None, **options: Any) -> None:
        self._lines = iter(iterable)
        self.dialect = _settled(dialect, options)
        self.line_num = 0

    def __iter__(self) -> Any:
        return self

    def __next__(self) -> list[Any]:
        self._row, self._chars, self._place = [], [], "before the row"
        self._is_number = self._is_escaped = False
        for line in self._lines:
            if not isinstance(line, str):
                raise Error(
                    f"iterator should return strings, not {type(line).__name__} "
                    "(the file should be opened in text mode)"
                )
            self.line_num += 1
            for char in line:
                self._take(char)
            self._take("")
            if self._place == "after the row":
                return self._row
        if not self._chars and (self._place != "in quotes" or self._is_escaped):
            raise StopIteration
        if self.dialect.strict:
            raise Error("unexpected end of data")
        self._end_field()
        return self._row

    def _add(self, char: str) -> None:
        if len(self._chars) >= _LONGEST_FIELD:
            raise Error(f"field larger than field limit ({_LONGEST_FIELD})")
        self._chars.append(char)

    def _end_field(self) -> None:
        text = "".join(self._chars)
        self._row.append(float(text) if self._is_number else text)
        self._chars, self._is_number = [], False

    def _take(self, char: str) -> None:
        dialect, place = self.dialect, self._place
        is_quote = char == dialect.quotechar and dialect.quoting != QUOTE_NONE
        is_end = char in ("", "\n", "\r")
        if self._is_escaped:
            self._is_escaped = False
            self._add(char or "\n")
            if place != "in quotes":
                self._place = "after an escaped end" if char and is_end else "in the open"
        elif place == "in quotes":
            if char == dialect.escapechar:
                self._is_escaped = True
            elif is_quote:
                self._place = "after a quote" if dialect.doublequote else "in the open"
            elif char:
                self._add(char)
        elif place == "after the row":
            if not is_end:
                raise Error(
                    "new-line character seen in unquoted field - "
                    "do you need to open the file in universal-newline mode?"
                )
        elif is_end:
            if char or place != "after an escaped end":
                if place != "before the row":
                    self._end_field()
                self._place = "after the row"
        else:
            self._take_unquoted(char, is_quote)

    def _take_unquoted(self, char: str, is_quote: bool) -> None:
        dialect, place = self.dialect, self._place
        is_first = place in ("before the row", "before a field")
        if is_quote and (is_first or place == "after a quote"):
            if not is_first:
                self._add(char)
            self._place = "in quotes"
        elif char == dialect.escapechar and place != "after a quote":
            self._is_escaped, self._place = True, "in the open"
        elif is_first and char == " " and dialect.skipinitialspace:
            self._place = "before a field"
        elif char == dialect.delimiter:
            self._end_field()
            self._place = "before a field"
        elif place == "after a quote" and dialect.strict:
            raise Error(f"'{dialect.delimiter}' expected after '{dialect.quotechar}'")
        else:
            self._is_number |= is_first and dialect.quoting == QUOTE_NONNUMERIC
            self._add(char)
            if place != "after an escaped end":
                self._place = "in the open"


def _is_number(value: Any) -> bool:
    hooks = ("__index__", "__int__", "__float__", "__complex__")
    return isinstance(value, (int, float)) or any([hasattr(type(value), it) for it in hooks])


class writer:
    __module__ = "_csv"

    def __init__(self, fileobj: Any, dialect: Any = None, **options: Any) -> None:
        if not callable(getattr(fileobj, "write", None)):
            raise TypeError('argument 1 must have a "write" method')
        self._write = fileobj.write
        self.dialect = _settled(dialect, options)

    def _field(self, value: Any) -> str:
        dialect = self.dialect
        is_quoted = dialect.quoting == QUOTE_ALL or (
            dialect.quoting == QUOTE_NONNUMERIC and not _is_number(value)
        )
        special = (
            dialect.delimiter,
            dialect.escapechar,
            dialect.quotechar,
            *dialect.lineterminator,
        )
        pieces = []
        for char in "" if value is None else value if isinstance(value, str) else str(value):
            if char in special:
                is_quote = char == dialect.quotechar
                needs_escape = not dialect.doublequote if is_quote else char == dialect.escapechar
                if needs_escape or dialect.quoting == QUOTE_NONE:
                    if dialect.escapechar is None:
                        raise Error("need to escape, but no escapechar set")
                    pieces.append(dialect.escapechar)
                else:
                    is_quoted = True
                    pieces.append(char * is_quote)
            pieces.append(char)
        quote = dialect.quotechar if is_quoted else ""
        return quote + "".join(pieces) + quote

    def writerow(self, row: Any, /) -> Any:
        try:
            values = iter(row)
        except TypeError:
            raise Error(f"iterable expected, not {type(row).__name__}") from None
        fields = [self._field(value) for value in values]
        if fields == [""]:
            if self.dialect.quoting == QUOTE_NONE:
                raise Error("single empty field record must be quoted")
            fields = [self.dialect.quotechar * 2]
        return self._write(self.dialect.delimiter.join(fields) + self.dialect.lineterminator)

    def writerows(self, rows: Any, /) -> None:
        for row in rows:
            self.writerow(row)


class DictReader:
    def __init__(
        self,
        f: Any,
        fieldnames: Any = None,
        restkey: Any = None,
        restval: Any = None,
        dialect: Any = "excel",
        **options: Any,
    ) -> None:
        self._fieldnames = fieldnames
        self.restkey = restkey
        self.restval = restval
        self.reader = reader(f, dialect, **options)
        self.dialect = dialect
        self.line_num = 0

    @property
    def fieldnames(self) -> Any:
        if self._fieldnames is None:
            self._fieldnames = next(self.reader, None)
        self.line_num = self.reader.line_num
        return self._fieldnames

    @fieldnames.setter
    def fieldnames(self, value: Any) -> None:
        self._fieldnames = value

    def __iter__(self) -> Any:
        return self

    def __next__(self) -> dict[Any, Any]:
        names, row = self.fieldnames, []
        while not row:
            row = next(self.reader)
        self.line_num = self.reader.line_num
        record = dict(zip(names, row + [self.restval] * (len(names) - len(row))))
        if len(row) > len(names):
            record[self.restkey] = row[len(names) :]
        return record


class DictWriter:
    def __init__(
        self,
        f: Any,
        fieldnames: Any,
        restval: Any = "",
        extrasaction: str = "raise",
        dialect: Any = "excel",
        **options: Any,
    ) -> None:
        if extrasaction.lower() not in ("raise", "ignore"):
            raise ValueError(f"extrasaction ({extrasaction}) must be 'raise' or 'ignore'")
        self.fieldnames = fieldnames
        self.restval = restval
        self.extrasaction = extrasaction
        self.writer = writer(f, dialect, **options)

    def writeheader(self) -> Any:
        return self.writerow({name: name for name in self.fieldnames})

    def writerow(self, rowdict: Any) -> Any:
        extras = [repr(key) for key in rowdict.keys() if key not in self.fieldnames]
        if extras and self.extrasaction == "raise":
            raise ValueError("dict contains fields not in fieldnames: " + ", ".join(extras))
        return self.writer.writerow([rowdict.get(name, self.restval) for name in self.fieldnames])

    def writerows(self, rowdicts: Any) -> None:
        for each in rowdicts:
            self.writerow(each)
