"""Levels, records, and what filters and formats them."""

from __future__ import annotations

import time

from _model import attribute_items, is_mentioned, unsupported

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

NOTSET = 0
DEBUG = 10
INFO = 20
WARNING = 30
WARN = WARNING
ERROR = 40
CRITICAL = 50
FATAL = CRITICAL

BASIC_FORMAT = "%(levelname)s:%(name)s:%(message)s"

_names = {0: "NOTSET", 10: "DEBUG", 20: "INFO", 30: "WARNING", 40: "ERROR", 50: "CRITICAL"}
_levels = {"WARN": WARN, "FATAL": FATAL, **{name: level for level, name in _names.items()}}
_OF_CALLER = ("pathname", "filename", "module", "lineno", "funcName")
# In place of the path of a record's caller, since there are no frames.
_UNKNOWN: Any = object()
_start = time.time()


def addLevelName(level: int, levelName: str) -> None:
    _names[level] = levelName
    _levels[levelName] = level


def getLevelName(level: Any) -> Any:
    return _names.get(level, _levels.get(level, f"Level {level}"))


def _level_of(level: Any) -> int:
    if isinstance(level, int):
        return level
    if not isinstance(level, str):
        raise TypeError(f"Level not an integer or a valid string: {level!r}")
    if level not in _levels:
        raise ValueError(f"Unknown level: {level!r}")
    return _levels[level]


def _refuse_caller(name: str) -> None:
    if name in _OF_CALLER:
        unsupported(f"`{name}` of a log record, which does not know its caller")


class LogRecord:
    __module__ = "logging"

    def __init__(self, name, level, pathname, lineno, msg, args, exc_info, func=None, sinfo=None):
        is_by_name = args and len(args) == 1 and isinstance(args[0], dict) and args[0]
        self.name = name
        self.msg = msg
        self.args = args[0] if is_by_name else args
        self.levelno = level
        self.levelname = getLevelName(level)
        if pathname is not _UNKNOWN:
            self.pathname = pathname
            self.filename = pathname.split("/")[-1]
            self.module = self.filename.removesuffix(".py")
            self.lineno = lineno
            self.funcName = func
        self.exc_info = exc_info
        self.exc_text = None
        self.stack_info = sinfo
        self.created = time.time()
        self.msecs = float(int(self.created % 1 * 1000))
        self.relativeCreated = (self.created - _start) * 1000
        self.threadName = "MainThread"
        self.processName = "MainProcess"

    def __getattr__(self, name: str) -> Any:
        _refuse_caller(name)
        raise AttributeError(f"{type(self).__name__!r} object has no attribute {name!r}")

    def getMessage(self) -> str:
        return str(self.msg) % self.args if self.args else str(self.msg)

    def __repr__(self) -> str:
        place = f"{self.pathname}, {self.lineno}"
        return f'<LogRecord: {self.name}, {self.levelno}, {place}, "{self.msg}">'


class Formatter:
    __module__ = "logging"
    default_time_format = "%Y-%m-%d %H:%M:%S"
    default_msec_format = "%s,%03d"

    def __init__(self, fmt=None, datefmt=None, style="%", validate=True, *, defaults=None):
        usual = {"%": "%(message)s", "{": "{message}", "$": "${message}"}
        if style not in usual:
            raise ValueError("Style must be one of: %,{,$")
        self._fmt = fmt or usual[style]
        self._style = style
        self._defaults = defaults or {}
        self.datefmt = datefmt

    def converter(self, seconds: float) -> Any:
        return time.localtime(seconds)

    def formatTime(self, record: Any, datefmt: Any = None) -> str:
        text = time.strftime(datefmt or self.default_time_format, self.converter(record.created))
        if datefmt or not self.default_msec_format:
            return text
        return self.default_msec_format % (text, record.msecs)

    def formatException(self, ei: Any) -> str:
        from traceback import format_exception

        return "".join(format_exception(*ei)).removesuffix("\n")

    def usesTime(self) -> bool:
        return "asctime" in self._fmt

    def formatMessage(self, record: Any) -> str:
        fields = {**self._defaults, **dict(attribute_items(record))}
        try:
            if is_mentioned("style"):
                from string import Template

                if self._style == "{":
                    return self._fmt.format(**fields)
                if self._style == "$":
                    return Template(self._fmt).substitute(fields)
            return self._fmt % fields
        except KeyError as error:
            _refuse_caller(error.args[0])
            raise ValueError(f"Formatting field not found in record: {error}")

    def format(self, record: Any) -> str:
        record.message = record.getMessage()
        if self.usesTime():
            record.asctime = self.formatTime(record, self.datefmt)
        text = self.formatMessage(record)
        if is_mentioned("exc_info") or is_mentioned("exception"):
            if record.exc_info and not record.exc_text:
                record.exc_text = self.formatException(record.exc_info)
        return text.removesuffix("\n") + "\n" + record.exc_text if record.exc_text else text


class Filter:
    __module__ = "logging"

    def __init__(self, name: str = "") -> None:
        self.name = name

    def filter(self, record: Any) -> bool:
        return not self.name or (record.name + ".").startswith(self.name + ".")


class _Filtering:
    """What loggers and handlers have in common: a level and filters."""

    def __init__(self, level: Any = NOTSET) -> None:
        self.level = _level_of(level)
        self.filters = []

    def setLevel(self, level: Any) -> None:
        self.level = _level_of(level)

    def addFilter(self, filter: Any) -> None:
        if filter not in self.filters:
            self.filters.append(filter)

    def removeFilter(self, filter: Any) -> None:
        if filter in self.filters:
            self.filters.remove(filter)

    def filter(self, record: Any) -> bool:
        return all(getattr(each, "filter", each)(record) for each in self.filters)
