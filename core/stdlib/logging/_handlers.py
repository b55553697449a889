"""Handlers, which write records out."""

from __future__ import annotations

import os.path
import sys

from _model import format_exception, handled_exception

from ._records import NOTSET, Formatter, _Filtering, getLevelName

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class Handler(_Filtering):
    __module__ = "logging"

    def __init__(self, level: Any = NOTSET) -> None:
        super().__init__(level)
        self.name = None
        self.formatter = None

    def setFormatter(self, fmt: Any) -> None:
        self.formatter = fmt

    def format(self, record: Any) -> str:
        return (self.formatter or Formatter()).format(record)

    def handle(self, record: Any) -> bool:
        is_wanted = self.filter(record)
        if is_wanted:
            self.emit(record)
        return is_wanted

    def emit(self, record: Any) -> None:
        raise NotImplementedError("emit must be implemented by Handler subclasses")

    def handleError(self, record: Any) -> None:
        sys.stderr.write("--- Logging error ---\n" + format_exception(handled_exception()))
        sys.stderr.write(f"Message: {record.msg!r}\nArguments: {record.args}\n")

    def flush(self) -> None:
        pass

    def close(self) -> None:
        pass

    def _target(self) -> Any:
        return ""

    def __repr__(self) -> str:
        target = str(self._target())
        return f"<{type(self).__name__} {target and target + ' '}({getLevelName(self.level)})>"


class NullHandler(Handler):
    __module__ = "logging"

    def emit(self, record: Any) -> None:
        pass


class StreamHandler(Handler):
    __module__ = "logging"
    terminator = "\n"

    def __init__(self, stream: Any = None) -> None:
        super().__init__()
        self.stream: Any = sys.stderr if stream is None else stream

    def setStream(self, stream: Any) -> Any:
        self.flush()
        replaced, self.stream = self.stream, stream
        return None if replaced is stream else replaced

    def flush(self) -> None:
        if hasattr(self.stream, "flush"):
            self.stream.flush()

    def emit(self, record: Any) -> None:
        try:
            self.stream.write(self.format(record) + self.terminator)
            self.flush()
        except RecursionError:
            raise
        except Exception:
            self.handleError(record)

    def _target(self) -> Any:
        return getattr(self.stream, "name", "")


class FileHandler(StreamHandler):
    __module__ = "logging"

    def __init__(self, filename, mode="a", encoding=None, delay=False, errors=None):
        super().__init__()
        self.baseFilename = os.path.abspath(filename)
        self.mode = mode
        self.encoding = encoding
        self.errors = errors
        self.stream = None if delay else self._open()

    def _open(self) -> Any:
        return open(self.baseFilename, self.mode, encoding=self.encoding, errors=self.errors)

    def emit(self, record: Any) -> None:
        self.stream = self.stream or self._open()
        super().emit(record)

    def close(self) -> None:
        stream, self.stream = self.stream, None
        if stream is not None:
            stream.close()

    def _target(self) -> Any:
        return self.baseFilename
