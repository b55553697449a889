"""Loggers, which pass a record to their handlers and to those of the loggers above."""

from __future__ import annotations

from _model import handled_exception

from ._handlers import StreamHandler
from ._records import (
    _OF_CALLER,
    _UNKNOWN,
    CRITICAL,
    DEBUG,
    ERROR,
    INFO,
    NOTSET,
    WARNING,
    LogRecord,
    _Filtering,
    getLevelName,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class _settings:
    disabled_up_to = NOTSET


def _exception_details(exc_info: Any) -> Any:
    if not exc_info or isinstance(exc_info, tuple):
        return exc_info
    error = exc_info if isinstance(exc_info, BaseException) else handled_exception()
    return (None, None, None) if error is None else (type(error), error, error.__traceback__)


class Logger(_Filtering):
    __module__ = "logging"

    def __init__(self, name: str, level: Any = NOTSET) -> None:
        super().__init__(level)
        self.name = name
        self.parent: Any = None
        self.propagate = True
        self.handlers = []
        self.disabled = False

    def getEffectiveLevel(self) -> int:
        return self.level or (NOTSET if self.parent is None else self.parent.getEffectiveLevel())

    def isEnabledFor(self, level: int) -> bool:
        is_allowed = not self.disabled and level > _settings.disabled_up_to
        return is_allowed and level >= self.getEffectiveLevel()

    def getChild(self, suffix: str) -> Logger:
        from . import getLogger

        return getLogger(suffix if self is root else f"{self.name}.{suffix}")

    def addHandler(self, hdlr: Any) -> None:
        if hdlr not in self.handlers:
            self.handlers.append(hdlr)

    def removeHandler(self, hdlr: Any) -> None:
        if hdlr in self.handlers:
            self.handlers.remove(hdlr)

    def _reached_handlers(self) -> list[Any]:
        if self.propagate and self.parent is not None:
            return self.handlers + self.parent._reached_handlers()
        return self.handlers

    def hasHandlers(self) -> bool:
        return bool(self._reached_handlers())

    def handle(self, record: Any) -> None:
        if self.disabled or not self.filter(record):
            return
        handlers = self._reached_handlers()
        if not handlers and record.levelno >= WARNING:
            handlers = [StreamHandler()]
        for handler in handlers:
            if record.levelno >= handler.level:
                handler.handle(record)

    def _log(self, level, msg, args, exc_info=None, extra=None, stack_info=False, stacklevel=1):
        details = _exception_details(exc_info)
        record = LogRecord(self.name, level, _UNKNOWN, 0, msg, args, details)
        for name, value in (extra or {}).items():
            if name in ("message", "asctime", *_OF_CALLER) or hasattr(record, name):
                raise KeyError(f"Attempt to overwrite {name!r} in LogRecord")
            setattr(record, name, value)
        self.handle(record)

    def log(self, level: int, msg: Any, *args: Any, **kwargs: Any) -> None:
        if not isinstance(level, int):
            raise TypeError("level must be an integer")
        if self.isEnabledFor(level):
            self._log(level, msg, args, **kwargs)

    def debug(self, msg: Any, *args: Any, **kwargs: Any) -> None:
        if self.isEnabledFor(DEBUG):
            self._log(DEBUG, msg, args, **kwargs)

    def info(self, msg: Any, *args: Any, **kwargs: Any) -> None:
        if self.isEnabledFor(INFO):
            self._log(INFO, msg, args, **kwargs)

    def warning(self, msg: Any, *args: Any, **kwargs: Any) -> None:
        self.log(WARNING, msg, *args, **kwargs)

    def warn(self, msg: Any, *args: Any, **kwargs: Any) -> None:
        self.warning(msg, *args, **kwargs)

    def error(self, msg: Any, *args: Any, **kwargs: Any) -> None:
        self.log(ERROR, msg, *args, **kwargs)

    def exception(self, msg: Any, *args: Any, exc_info: Any = True, **kwargs: Any) -> None:
        self.error(msg, *args, exc_info=exc_info, **kwargs)

    def critical(self, msg: Any, *args: Any, **kwargs: Any) -> None:
        self.log(CRITICAL, msg, *args, **kwargs)

    def fatal(self, msg: Any, *args: Any, **kwargs: Any) -> None:
        self.critical(msg, *args, **kwargs)

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.name} ({getLevelName(self.getEffectiveLevel())})>"


class RootLogger(Logger):
    __module__ = "logging"


root = RootLogger("root", WARNING)
_loggers: dict[str, Logger] = {}
