"""The numbers of signals. No handler can be set: Ctrl-C raises KeyboardInterrupt."""

from __future__ import annotations

from enum import IntEnum

from _model import unsupported

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class Signals(IntEnum):
    SIGHUP = 1
    SIGINT = 2
    SIGQUIT = 3
    SIGILL = 4
    SIGTRAP = 5
    SIGABRT = 6
    SIGBUS = 7
    SIGFPE = 8
    SIGKILL = 9
    SIGUSR1 = 10
    SIGSEGV = 11
    SIGUSR2 = 12
    SIGPIPE = 13
    SIGALRM = 14
    SIGTERM = 15


class Handlers(IntEnum):
    SIG_DFL = 0
    SIG_IGN = 1


SIGHUP = Signals.SIGHUP
SIGINT = Signals.SIGINT
SIGQUIT = Signals.SIGQUIT
SIGABRT = Signals.SIGABRT
SIGKILL = Signals.SIGKILL
SIGUSR1 = Signals.SIGUSR1
SIGUSR2 = Signals.SIGUSR2
SIGPIPE = Signals.SIGPIPE
SIGALRM = Signals.SIGALRM
SIGTERM = Signals.SIGTERM
SIG_DFL = Handlers.SIG_DFL
SIG_IGN = Handlers.SIG_IGN


def signal(signalnum: int, handler: Any) -> Any:
    unsupported("setting the handler of a signal")
