"""Helpers for `with`, at import time."""
from functools import wraps


class _GeneratorManager(object):
    def __init__(self, generator):
        self.generator = generator

    def __enter__(self):
        for value in self.generator:
            return value
        raise RuntimeError("generator didn't yield")

    def __exit__(self, kind, error, traceback):
        try:
            if kind is None:
                self.generator.next()
            else:
                self.generator.throw(error)
        except BaseException as outcome:
            if outcome is not error and not isinstance(outcome, StopIteration):
                raise
            return outcome is not error
        raise RuntimeError("generator didn't stop")


def contextmanager(function):
    return wraps(function)(lambda *args, **named: _GeneratorManager(function(*args, **named)))


class closing(object):
    def __init__(self, thing):
        self.thing = thing

    def __enter__(self):
        return self.thing

    def __exit__(self, kind, error, traceback):
        self.thing.close()
