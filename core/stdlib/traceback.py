"""Prints exceptions as the top level does."""

from __future__ import annotations

import sys

import _model

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = [
    "FrameSummary",
    "StackSummary",
    "extract_tb",
    "format_exc",
    "format_exception",
    "format_exception_only",
    "format_list",
    "format_tb",
    "print_exc",
    "print_exception",
    "print_tb",
]

_ABSENT: Any = object()
_HEADING = "Traceback (most recent call last):\n"
_CAUSE = "\nThe above exception was the direct cause of the following exception:\n\n"
_CONTEXT = "\nDuring handling of the above exception, another exception occurred:\n\n"


def _stack_entries(tb: Any, limit: int | None) -> list[str]:
    """The text of each frame, as the run time writes it for an exception with this traceback."""
    entries = []
    for line in _model.format_exception(Exception().with_traceback(tb)).splitlines(True)[1:-1]:
        if line.startswith("    "):
            entries[-1] += line
        else:
            entries.append(line)
    return _limited(entries, limit)


def _limited(items: Any, limit: int | None) -> Any:
    return items if limit is None else items[:limit] if limit >= 0 else items[limit:]


def format_tb(tb: Any, limit: int | None = None) -> list[str]:
    return _stack_entries(tb, limit)


def print_tb(tb: Any, limit: int | None = None, file: Any = None) -> None:
    print("".join(format_tb(tb, limit)), end="", file=file or sys.stderr)


def _describe(error: Any) -> list[str]:
    cls = type(error)
    title = cls.__qualname__
    if cls.__module__ not in ("__main__", "builtins"):
        title = f"{cls.__module__}.{title}"
    lines = []
    if isinstance(error, SyntaxError):
        lines = _locate(error)
        suffix = f" ({error.filename})" if error.filename and error.lineno is None else ""
        text = f"{error.msg or '<no detail available>'}{suffix}"
    else:
        try:
            text = str(error)
        except Exception:
            text = "<exception str() failed>"
    lines.append(f"{title}: {text}\n" if text else title + "\n")
    for note in getattr(error, "__notes__", ()):
        lines += [line + "\n" for line in str(note).split("\n")]
    return lines


def _locate(error: Any) -> list[str]:
    """The lines that show where a `SyntaxError` is."""
    lines = []
    if error.lineno is not None:
        lines.append(f'  File "{error.filename or "<string>"}", line {error.lineno}\n')
    if error.text is not None:
        full = error.text.rstrip("\n")
        source = full.lstrip(" \n\f")
        lines.append(f"    {source}\n")
        column = -1 if error.offset is None else error.offset - 1 - (len(full) - len(source))
        if error.offset is not None and column >= 0:
            margin = "".join([c if c.isspace() else " " for c in source[:column]])
            width = max((getattr(error, "end_offset", None) or 0) - error.offset, 1)
            lines.append(f"    {margin}{'^' * width}\n")
    return lines


def format_exception_only(exc: Any, /, value: Any = _ABSENT) -> list[str]:
    return _describe(exc if value is _ABSENT else value)


def format_exception(
    exc: Any, /, value: Any = _ABSENT, tb: Any = _ABSENT, limit: Any = None, chain: bool = True
) -> list[str]:
    if (value is _ABSENT) != (tb is _ABSENT):
        raise ValueError("Both or neither of value and tb must be given")
    if value is _ABSENT:
        if exc is not None and not isinstance(exc, BaseException):
            raise TypeError(f"Exception expected for value, {type(exc).__name__} found")
        value, tb = exc, getattr(exc, "__traceback__", None)
    lines = []
    seen = set()
    while True:
        seen.add(id(value))
        entries = _stack_entries(tb, limit)
        lines[:0] = ([_HEADING] if entries else []) + entries + _describe(value)
        if value is None or not chain:
            return lines
        link, earlier = _CAUSE, value.__cause__
        if earlier is None and not value.__suppress_context__:
            link, earlier = _CONTEXT, value.__context__
        if earlier is None or id(earlier) in seen:
            return lines
        lines.insert(0, link)
        value, tb = earlier, earlier.__traceback__


def print_exception(
    exc: Any,
    /,
    value: Any = _ABSENT,
    tb: Any = _ABSENT,
    limit: Any = None,
    file: Any = None,
    chain: bool = True,
) -> None:
    print("".join(format_exception(exc, value, tb, limit, chain)), end="", file=file or sys.stderr)


def format_exc(limit: int | None = None, chain: bool = True) -> str:
    return "".join(format_exception(_model.handled_exception(), limit=limit, chain=chain))


def print_exc(limit: int | None = None, file: Any = None, chain: bool = True) -> None:
    print(format_exc(limit, chain), end="", file=file or sys.stderr)


def _source_line(filename: str, lineno: int) -> str:
    try:
        with open(filename, encoding="utf-8") as source:
            return source.read().split("\n")[lineno - 1].strip()
    except (OSError, IndexError):
        return ""


class FrameSummary:
    def __init__(self, filename: str, lineno: int, name: str, *, line: Any = None, **span: Any):
        self.filename = filename
        self.lineno = lineno
        self.name = name
        self.end_lineno = span.get("end_lineno")
        self.colno = span.get("colno")
        self.end_colno = span.get("end_colno")
        self._line = line
        self._text = None

    @property
    def line(self) -> str:
        return (
            _source_line(self.filename, self.lineno) if self._line is None else self._line.strip()
        )

    def __iter__(self) -> Any:
        return iter((self.filename, self.lineno, self.name, self.line))

    def __getitem__(self, position: Any) -> Any:
        return tuple(self)[position]

    def __len__(self) -> int:
        return 4

    def __eq__(self, other: object) -> Any:
        is_comparable = isinstance(other, (tuple, FrameSummary))
        return tuple(self) == tuple(other) if is_comparable else NotImplemented

    def __repr__(self) -> str:
        return f"<FrameSummary file {self.filename}, line {self.lineno} in {self.name}>"


class StackSummary(list):
    def format(self) -> list[str]:
        return format_list(self)


def extract_tb(tb: Any, limit: int | None = None) -> StackSummary:
    frames: Any = [
        FrameSummary(filename, lineno, name, end_lineno=last, colno=column, end_colno=end)
        for filename, lineno, last, column, end, name in (_model.extract_tb(tb) if tb else ())
    ]
    texts = _stack_entries(tb, None)
    for frame, text in zip(frames, texts) if len(texts) == len(frames) else ():
        frame._text = text
    return StackSummary(_limited(frames, limit))


def _format_frame(filename: str, lineno: int, name: str, line: str | None) -> str:
    source = f"    {line.strip()}\n" if line else ""
    return f'  File "{filename}", line {lineno}, in {name}\n{source}'


def format_list(extracted_list: Any) -> list[str]:
    return [getattr(frame, "_text", None) or _format_frame(*frame) for frame in extracted_list]
