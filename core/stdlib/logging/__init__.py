"""Loggers and their handlers. There are no frames, so a record does not know its caller."""

from __future__ import annotations

from ._handlers import FileHandler, Handler, NullHandler, StreamHandler
from ._loggers import Logger, _loggers, _settings, root
from ._records import (
    BASIC_FORMAT,
    CRITICAL,
    DEBUG,
    ERROR,
    FATAL,
    INFO,
    NOTSET,
    WARN,
    WARNING,
    Filter,
    Formatter,
    LogRecord,
    _level_of,
    addLevelName,
    getLevelName,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = [
    "BASIC_FORMAT",
    "CRITICAL",
    "DEBUG",
    "ERROR",
    "FATAL",
    "INFO",
    "NOTSET",
    "WARN",
    "WARNING",
    "FileHandler",
    "Filter",
    "Formatter",
    "Handler",
    "LogRecord",
    "Logger",
    "NullHandler",
    "StreamHandler",
    "addLevelName",
    "basicConfig",
    "critical",
    "debug",
    "disable",
    "error",
    "exception",
    "fatal",
    "getLevelName",
    "getLogger",
    "info",
    "log",
    "root",
    "shutdown",
    "warning",
]


def getLogger(name: str | None = None) -> Logger:
    if not name or name == "root":
        return root
    if not isinstance(name, str):
        raise TypeError("A logger name must be a string")
    if name not in _loggers:
        _loggers[name] = Logger(name)
        for logger in _loggers.values():
            above = [each for each in _loggers if logger.name.startswith(each + ".")]
            logger.parent = _loggers[max(above)] if above else root
    return _loggers[name]


def _default_handlers(options: Any) -> Any:
    if "handlers" in options:
        if "stream" in options or "filename" in options:
            raise ValueError(
                "'stream' or 'filename' should not be specified together with 'handlers'"
            )
        return options.pop("handlers")
    if "stream" in options and "filename" in options:
        raise ValueError("'stream' and 'filename' should not be specified together")
    path, mode = options.pop("filename", None), options.pop("filemode", "a")
    encoding, errors = options.pop("encoding", None), options.pop("errors", "backslashreplace")
    if path:
        return [FileHandler(path, mode, encoding, errors=errors)]
    return [StreamHandler(options.pop("stream", None))]


def basicConfig(**options: Any) -> None:
    if options.pop("force", False):
        while root.handlers:
            root.handlers.pop().close()
    if root.handlers:
        return
    handlers = _default_handlers(options)
    style = options.pop("style", "%")
    usual = {"{": "{levelname}:{name}:{message}", "$": "${levelname}:${name}:${message}"}
    text = options.pop("format", usual.get(style, BASIC_FORMAT))
    formatter = Formatter(text, options.pop("datefmt", None), style)
    for handler in handlers:
        handler.formatter = handler.formatter or formatter
        root.addHandler(handler)
    level = options.pop("level", None)
    if level is not None:
        root.setLevel(level)
    if options:
        raise ValueError("Unrecognised argument(s): " + ", ".join(options))


def disable(level: Any = CRITICAL) -> None:
    _settings.disabled_up_to = _level_of(level)


def shutdown() -> None:
    for logger in (root, *_loggers.values()):
        for handler in logger.handlers:
            handler.close()


def log(level: int, msg: Any, *args: Any, **kwargs: Any) -> None:
    if not root.handlers:
        basicConfig()
    root.log(level, msg, *args, **kwargs)


def debug(msg: Any, *args: Any, **kwargs: Any) -> None:
    log(DEBUG, msg, *args, **kwargs)


def info(msg: Any, *args: Any, **kwargs: Any) -> None:
    log(INFO, msg, *args, **kwargs)


def warning(msg: Any, *args: Any, **kwargs: Any) -> None:
    log(WARNING, msg, *args, **kwargs)


def error(msg: Any, *args: Any, **kwargs: Any) -> None:
    log(ERROR, msg, *args, **kwargs)


def exception(msg: Any, *args: Any, exc_info: Any = True, **kwargs: Any) -> None:
    log(ERROR, msg, *args, exc_info=exc_info, **kwargs)


def critical(msg: Any, *args: Any, **kwargs: Any) -> None:
    log(CRITICAL, msg, *args, **kwargs)


fatal = critical
