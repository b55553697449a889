"""Helpers for the `with` statement."""

from __future__ import annotations

import os
import sys
from abc import ABC, _recognized_by, abstractmethod  # pyright: ignore
from functools import update_wrapper

from _model import GenericAlias

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = [
    "AbstractContextManager",
    "ContextDecorator",
    "ExitStack",
    "chdir",
    "closing",
    "contextmanager",
    "nullcontext",
    "redirect_stderr",
    "redirect_stdout",
    "suppress",
]


@_recognized_by("__enter__", "__exit__")
class AbstractContextManager(ABC):
    __class_getitem__ = classmethod(GenericAlias)

    def __enter__(self) -> Any:
        return self

    @abstractmethod
    def __exit__(self, exc_type: Any, exc_value: Any, traceback: Any) -> Any:
        return None


class ContextDecorator:
    def _recreate_cm(self) -> Any:
        return self

    def __call__(self, func: Any) -> Any:
        def within(*args: Any, **kwds: Any) -> Any:
            with self._recreate_cm():
                return func(*args, **kwds)

        return update_wrapper(within, func)


class _GeneratorContextManager(ContextDecorator):
    def __init__(self, func: Any, args: Any, kwds: Any) -> None:
        self.gen = func(*args, **kwds)
        self._call = (func, args, kwds)

    def _recreate_cm(self) -> Any:
        return _GeneratorContextManager(*self._call)

    def __enter__(self) -> Any:
        for value in self.gen:
            return value
        raise RuntimeError("generator didn't yield") from None

    def __exit__(self, kind: Any, error: Any, traceback: Any) -> bool:
        if kind is None:
            for _ in self.gen:
                self.gen.close()
                raise RuntimeError("generator didn't stop")
            return False
        error = kind() if error is None else error
        try:
            self.gen.throw(error)
        except StopIteration as stop:
            return stop is not error
        except BaseException as raised:
            # A generator turns a StopIteration that passes through it into a RuntimeError.
            is_converted = isinstance(error, StopIteration) and isinstance(raised, RuntimeError)
            if raised is not error and not (is_converted and raised.__cause__ is error):
                raise
            error.__traceback__ = traceback
            return False
        self.gen.close()
        raise RuntimeError("generator didn't stop after throw()")


def contextmanager(func: Any) -> Any:
    return update_wrapper(lambda *args, **kwds: _GeneratorContextManager(func, args, kwds), func)


class closing:
    def __init__(self, thing: Any) -> None:
        self.thing = thing

    def __enter__(self) -> Any:
        return self.thing

    def __exit__(self, *details: object) -> None:
        self.thing.close()


class nullcontext:
    def __init__(self, enter_result: Any = None) -> None:
        self.enter_result = enter_result

    def __enter__(self) -> Any:
        return self.enter_result

    def __exit__(self, *details: object) -> None:
        pass


class suppress:
    def __init__(self, *exceptions: Any) -> None:
        self._exceptions = exceptions

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: Any, error: Any, traceback: Any) -> bool:
        return kind is not None and issubclass(kind, self._exceptions)


class _Replacement:
    """Puts a value in force for the length of a block. `_swap` gives the one that it replaces."""

    _swap: Any

    def __init__(self, new_target: Any) -> None:
        self._target = new_target
        self._replaced = []

    def __enter__(self) -> Any:
        self._replaced.append(self._swap(self._target))
        return self._target

    def __exit__(self, *details: object) -> None:
        self._swap(self._replaced.pop())


class redirect_stdout(_Replacement):
    def _swap(self, stream: Any) -> Any:
        replaced, sys.stdout = sys.stdout, stream
        return replaced


class redirect_stderr(_Replacement):
    def _swap(self, stream: Any) -> Any:
        replaced, sys.stderr = sys.stderr, stream
        return replaced


class chdir(_Replacement):
    def __enter__(self) -> None:
        super().__enter__()

    def _swap(self, path: Any) -> Any:
        replaced = os.getcwd()
        os.chdir(path)
        return replaced


def _chain(raised: Any, earlier: Any, outer: Any) -> None:
    """Makes `earlier` the context of `raised`, as nested `with` statements would have."""
    link = raised
    while link.__context__ is not None and link.__context__ is not earlier:
        if link.__context__ is outer:
            link.__context__ = earlier
            return
        link = link.__context__


class ExitStack:
    def __init__(self) -> None:
        self._exits = []

    def __enter__(self) -> Any:
        return self

    def enter_context(self, cm: Any) -> Any:
        cls = type(cm)
        if not hasattr(cls, "__enter__") or not hasattr(cls, "__exit__"):
            raise TypeError(
                f"'{cls.__module__}.{cls.__qualname__}' object does not support "
                "the context manager protocol"
            )
        result = cls.__enter__(cm)
        self.push(cm)
        return result

    def push(self, exit: Any) -> Any:
        self._exits.append(exit.__exit__ if hasattr(type(exit), "__exit__") else exit)
        return exit

    def callback(self, callback: Any, /, *args: Any, **kwds: Any) -> Any:
        def call(*details: Any) -> None:
            callback(*args, **kwds)

        self._exits.append(call)
        return callback

    def pop_all(self) -> Any:
        heir = type(self)()
        heir._exits, self._exits = self._exits, []
        return heir

    def close(self) -> None:
        self.__exit__(None, None, None)

    def __exit__(self, kind: Any, error: Any, traceback: Any) -> bool:
        outer = sys.exc_info()[1]
        details = (kind, error, traceback)
        while self._exits:
            try:
                if self._exits.pop()(*details):
                    details = (None, None, None)
            except BaseException as raised:
                if raised is not details[1]:
                    _chain(raised, details[1], outer)
                details = (type(raised), raised, raised.__traceback__)
        pending = details[1]
        if pending is None or pending is error:
            return kind is not None and details[0] is None
        context = pending.__context__
        try:
            raise pending
        finally:
            pending.__context__ = context
