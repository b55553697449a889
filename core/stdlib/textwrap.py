"""Wrapping, filling and indenting text."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = ["TextWrapper", "dedent", "fill", "indent", "shorten", "wrap"]

_SPACES = "\t\n\x0b\x0c\r "


def _shape(word: str) -> str:
    """`word` with `a` for a letter, `0` for a digit, `.` for punctuation and `?` for the rest."""
    kinds = []
    for c in word:
        if c.isalnum() or c == "_":
            kinds.append("0" if c.isdecimal() else "a")
        else:
            kinds.append("-" if c == "-" else "." if c in "!\"'&.,?" else "?")
    return "".join(kinds)


def _dash_end(shape: str, at: int) -> int:
    """The end of a dash of two or more hyphens that starts at `at` between words, or 0."""
    if shape[at : at + 2] != "--" or at == 0 or shape[at - 1] not in "a0.":
        return 0
    rest = shape[at:].lstrip("-")
    return len(shape) - len(rest) if rest[:1] in ("a", "0") else 0


def _split_at_hyphens(word: str) -> list[str]:
    shape = _shape(word)
    parts = []
    start = 0
    while start < len(word):
        end = _dash_end(shape, start)
        if not end:
            end = start + 1
            while end < len(word) and not _dash_end(shape, end):
                end += 1
                is_after_word = shape.endswith(("aa-", "a-a-"), 0, end)
                if is_after_word and shape.startswith(("aa", "a-a"), end):
                    break
        parts.append(word[start:end])
        start = end
    return parts


def _ends_sentence(chunk: str) -> bool:
    chunk = chunk[:-1] if chunk.endswith(('"', "'")) else chunk
    return len(chunk) > 1 and chunk[-1] in ".!?" and "a" <= chunk[-2] <= "z"


class TextWrapper:
    def __init__(
        self,
        width: int = 70,
        initial_indent: str = "",
        subsequent_indent: str = "",
        expand_tabs: bool = True,
        replace_whitespace: bool = True,
        fix_sentence_endings: bool = False,
        break_long_words: bool = True,
        drop_whitespace: bool = True,
        break_on_hyphens: bool = True,
        tabsize: int = 8,
        *,
        max_lines: int | None = None,
        placeholder: str = " [...]",
    ) -> None:
        self.width = width
        self.initial_indent = initial_indent
        self.subsequent_indent = subsequent_indent
        self.expand_tabs = expand_tabs
        self.replace_whitespace = replace_whitespace
        self.fix_sentence_endings = fix_sentence_endings
        self.break_long_words = break_long_words
        self.drop_whitespace = drop_whitespace
        self.break_on_hyphens = break_on_hyphens
        self.tabsize = tabsize
        self.max_lines = max_lines
        self.placeholder = placeholder

    def _split(self, text: str) -> list[str]:
        """The runs of spaces and the pieces of words, between any two of which a line may end."""
        chunks = []
        start = 0
        for end in range(1, len(text) + 1):
            if end == len(text) or (text[end] in _SPACES) != (text[start] in _SPACES):
                run = text[start:end]
                chunks += _split_at_hyphens(run) if self.break_on_hyphens and "-" in run else [run]
                start = end
        return chunks

    def _take_line(self, pending: list[str], room: int) -> list[str]:
        """Takes as much as fits from the end of `pending`, which holds the chunks in reverse."""
        line = []
        left = room
        while pending and len(pending[-1]) <= left:
            left -= len(pending[-1])
            line.append(pending.pop())
        if pending and len(pending[-1]) > room:
            word = pending[-1]
            if self.break_long_words:
                cut = left if room > 0 else 1
                hyphen = word.rfind("-", 0, cut) if self.break_on_hyphens else -1
                if hyphen > 0 and word[:hyphen].strip("-") and len(word) > cut:
                    cut = hyphen + 1
                line.append(word[:cut])
                pending[-1] = word[cut:]
            elif not line:
                line.append(pending.pop())
        if self.drop_whitespace and line and not line[-1].strip():
            line.pop()
        return line

    def _truncate(self, lines: list[str], margin: str, line: list[str]) -> list[str]:
        """Ends the text with the placeholder, after as much of its last line as leaves room."""
        for count in range(len(line), 0, -1):
            text = margin + "".join(line[:count]) + self.placeholder
            if line[count - 1].strip() and len(text) <= self.width:
                return [*lines, text]
        if lines and len(lines[-1].rstrip() + self.placeholder) <= self.width:
            return [*lines[:-1], lines[-1].rstrip() + self.placeholder]
        return [*lines, margin + self.placeholder.lstrip()]

    def _check_width(self) -> None:
        if self.width <= 0:
            raise ValueError(f"invalid width {self.width!r} (must be > 0)")
        if self.max_lines is not None:
            margin = self.subsequent_indent if self.max_lines > 1 else self.initial_indent
            if len(margin + self.placeholder.lstrip()) > self.width:
                raise ValueError("placeholder too large for max width")

    def wrap(self, text: str) -> list[str]:
        self._check_width()
        if self.expand_tabs:
            text = text.expandtabs(self.tabsize)
        for space in _SPACES if self.replace_whitespace else "":
            text = text.replace(space, " ")
        pending = self._split(text)[::-1]
        for index in range(len(pending) - 1) if self.fix_sentence_endings else ():
            if pending[index] == " " and _ends_sentence(pending[index + 1]):
                pending[index] = "  "
        lines = []
        while pending:
            margin = self.subsequent_indent if lines else self.initial_indent
            if lines and self.drop_whitespace and not pending[-1].strip():
                pending.pop()
            line = self._take_line(pending, self.width - len(margin))
            if not line:
                continue
            text = margin + "".join(line)
            if self.max_lines is not None and len(lines) + 1 >= self.max_lines:
                is_blank = self.drop_whitespace and len(pending) == 1 and not pending[0].strip()
                if (pending and not is_blank) or len(text) > self.width:
                    return self._truncate(lines, margin, line)
            lines.append(text)
        return lines

    def fill(self, text: str) -> str:
        return "\n".join(self.wrap(text))


def wrap(text: str, width: int = 70, **kwargs: Any) -> list[str]:
    return TextWrapper(width, **kwargs).wrap(text)


def fill(text: str, width: int = 70, **kwargs: Any) -> str:
    return TextWrapper(width, **kwargs).fill(text)


def shorten(text: str, width: int, **kwargs: Any) -> str:
    return fill(" ".join(text.split()), width, max_lines=1, **kwargs)


def dedent(text: str) -> str:
    lines = [line if line.strip(" \t") else "" for line in text.split("\n")]
    margins = [line[: len(line) - len(line.lstrip(" \t"))] for line in lines if line]
    common = min(margins, default="")
    while not all([margin.startswith(common) for margin in margins]):
        common = common[:-1]
    return "\n".join([line[len(common) :] for line in lines])


def indent(text: str, prefix: str, predicate: Any = None) -> str:
    is_chosen = predicate or str.strip
    return "".join([prefix + line if is_chosen(line) else line for line in text.splitlines(True)])
