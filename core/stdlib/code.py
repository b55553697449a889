"""The loop of a console, for a subclass that has a language of its own in `runsource`."""

from __future__ import annotations

import sys

from _model import unsupported

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = ["InteractiveConsole", "InteractiveInterpreter"]


class InteractiveInterpreter:
    def __init__(self, locals: Any = None) -> None:
        self.locals = {"__name__": "__console__", "__doc__": None} if locals is None else locals

    def runsource(self, source: str, filename: str = "<input>", symbol: str = "single") -> Any:
        unsupported("running Python's own source in a console")

    def runcode(self, code: Any) -> None:
        unsupported("running Python's own code in a console")

    def showtraceback(self) -> None:
        unsupported("`showtraceback` of a console")

    def showsyntaxerror(self, filename: Any = None) -> None:
        unsupported("`showsyntaxerror` of a console")

    def write(self, data: str) -> None:
        sys.stderr.write(data)


class InteractiveConsole(InteractiveInterpreter):
    def __init__(self, locals: Any = None, filename: str = "<console>") -> None:
        super().__init__(locals)
        self.filename = filename
        self.resetbuffer()

    def resetbuffer(self) -> None:
        self.buffer: list[str] = []

    def raw_input(self, prompt: str = "") -> str:
        return input(prompt)

    def push(self, line: str) -> Any:
        self.buffer.append(line)
        wants_more = self.runsource("\n".join(self.buffer), self.filename)
        if not wants_more:
            self.resetbuffer()
        return wants_more

    def interact(self, banner: Any = None, exitmsg: Any = None) -> None:
        for name, prompt in (("ps1", ">>> "), ("ps2", "... ")):
            setattr(sys, name, getattr(sys, name, prompt))
        title = type(self).__name__
        if banner is None:
            advice = 'Type "help", "copyright", "credits" or "license" for more information.'
            banner = f"Python {sys.version} on {sys.platform}\n{advice}\n({title})"
        if banner:
            self.write(f"{banner}\n")
        self._converse()
        if exitmsg != "":
            self.write(f"now exiting {title}...\n" if exitmsg is None else f"{exitmsg}\n")

    def _converse(self) -> None:
        wants_more = False
        while True:
            try:
                try:
                    line = self.raw_input(getattr(sys, "ps2" if wants_more else "ps1"))
                except EOFError:
                    return self.write("\n")
                wants_more = self.push(line)
            except KeyboardInterrupt:
                self.write("\nKeyboardInterrupt\n")
                self.resetbuffer()
                wants_more = False
