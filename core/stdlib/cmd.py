"""Interpreters of commands, one a line."""

from __future__ import annotations

import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = ["Cmd"]

_LETTERS = "abcdefghijklmnopqrstuvwxyz"


def _columns(words: list[str], width: int) -> list[str]:
    """The words in as few rows as fit, to be read down each column."""
    for height in range(1, len(words)):
        columns = [words[top : top + height] for top in range(0, len(words), height)]
        widths = [max([len(word) for word in column]) for column in columns]
        if sum(widths) + 2 * (len(columns) - 1) <= width:
            return [
                "  ".join([c[row].ljust(w) for c, w in zip(columns, widths) if row < len(c)])
                for row in range(height)
            ]
    return words


class Cmd:
    prompt = "(Cmd) "
    identchars = _LETTERS + _LETTERS.upper() + "0123456789_"
    ruler = "="
    lastcmd = ""
    intro: Any = None
    doc_leader = ""
    doc_header = "Documented commands (type help <topic>):"
    misc_header = "Miscellaneous help topics:"
    undoc_header = "Undocumented commands:"
    nohelp = "*** No help on %s"
    use_rawinput = 1
    # `onecmd` finds a command by a computed name, which alone would not keep the method.
    _own_commands = ("do_help",)

    def __init__(self, completekey: Any = "tab", stdin: Any = None, stdout: Any = None) -> None:
        self.completekey = completekey
        self.stdin = sys.stdin if stdin is None else stdin
        self.stdout = sys.stdout if stdout is None else stdout
        self.cmdqueue = []

    def _next_line(self) -> str:
        if self.cmdqueue:
            return self.cmdqueue.pop(0)
        if self.use_rawinput:
            try:
                return input(self.prompt)
            except EOFError:
                return "EOF"
        self.stdout.write(self.prompt)
        self.stdout.flush()
        return (self.stdin.readline() or "EOF").rstrip("\r\n")

    def _say(self, text: Any) -> None:
        self.stdout.write(f"{text}\n")

    def cmdloop(self, intro: Any = None) -> None:
        self.preloop()
        self.intro = self.intro if intro is None else intro
        if self.intro:
            self._say(self.intro)
        while True:
            line = self.precmd(self._next_line())
            if self.postcmd(self.onecmd(line), line):
                break
        self.postloop()

    def preloop(self) -> None:
        pass

    def postloop(self) -> None:
        pass

    def precmd(self, line: str) -> str:
        return line

    def postcmd(self, stop: Any, line: str) -> Any:
        return stop

    def parseline(self, line: str) -> tuple[Any, Any, str]:
        line = line.strip()
        if line[:1] == "?":
            line = "help " + line[1:]
        elif line[:1] == "!" and hasattr(self, "do_shell"):
            line = "shell " + line[1:]
        elif line[:1] in ("", "!"):
            return None, None, line
        rest = line.lstrip(self.identchars)
        return line[: len(line) - len(rest)], rest.strip(), line

    def onecmd(self, line: str) -> Any:
        command, argument, line = self.parseline(line)
        if not line:
            return self.emptyline()
        if command is not None:
            self.lastcmd = "" if line == "EOF" else line
        method = getattr(self, "do_" + command, None) if command else None
        return self.default(line) if method is None else method(argument)

    def emptyline(self) -> Any:
        return self.onecmd(self.lastcmd) if self.lastcmd else None

    def default(self, line: str) -> Any:
        self._say(f"*** Unknown syntax: {line}")

    def get_names(self) -> list[str]:
        return dir(type(self))

    def completenames(self, text: str, *ignored: Any) -> list[str]:
        return [name[3:] for name in self.get_names() if name.startswith("do_" + text)]

    def do_help(self, arg: str) -> None:
        if arg and hasattr(self, "help_" + arg):
            getattr(self, "help_" + arg)()
        elif arg:
            method = getattr(self, "do_" + arg, None)
            self._say((method and method.__doc__) or self.nohelp % (arg,))
        else:
            commands = sorted(set(Cmd.completenames(self, "")))
            topics = sorted({name[5:] for name in self.get_names() if name.startswith("help_")})
            documented = [c for c in commands if c in topics or getattr(self, "do_" + c).__doc__]
            self._say(self.doc_leader)
            self.print_topics(self.doc_header, documented, 15, 80)
            self.print_topics(self.misc_header, [t for t in topics if t not in commands], 15, 80)
            self.print_topics(
                self.undoc_header, [c for c in commands if c not in documented], 15, 80
            )

    # Translation drops the library's docstrings, and the help shows this one.
    do_help.__doc__ = 'List available commands with "help" or detailed help with "help cmd".'

    def print_topics(self, header: Any, cmds: Any, cmdlen: int, maxcol: int) -> None:
        if cmds:
            self._say(header)
            if self.ruler:
                self._say(self.ruler * len(header))
            self.columnize(cmds, maxcol - 1)
            self._say("")

    def columnize(self, list: Any, displaywidth: int = 80) -> None:
        wrong = [str(at) for at, word in enumerate(list or ()) if not isinstance(word, str)]
        if wrong:
            raise TypeError("list[i] not a string for i in " + ", ".join(wrong))
        for row in _columns(list, displaywidth) if list else ["<empty>"]:
            self._say(row)
