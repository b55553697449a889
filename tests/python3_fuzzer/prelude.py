"""What each generated program starts with. It is plain Python 3, and prints nothing itself."""

import sys  # noqa: F401

from kindling.jit import JitDriver, unroll_safe  # pyright: ignore[reportMissingImports]

notes = []
# Kindling does not close a generator that is dropped, so none that has a `finally` may be.
kept = []
driver = JitDriver(greens=["case"])


class Failure(Exception):
    pass


class Meta(type):
    def __call__(cls, *arguments):
        return super().__call__(*note(arguments))


class Point:
    __match_args__ = ("x", "y")

    def __init__(self, x, y):
        self.x, self.y = x, y


class Descriptor:
    def __get__(self, instance, owner):
        return owner.__name__

    def __set__(self, instance, value):
        note(("set", value))


class Manager:
    def __init__(self, value, swallows):
        self.value, self.swallows = value, swallows

    def __enter__(self):
        return note(self.value)

    def __exit__(self, kind, error, traceback):
        note(("exit", kind, error, traceback is None))
        return self.swallows


def note(value):
    notes.append(ascii(value)[:300])
    return value


def describe(error):
    return type(error).__name__, str(error), repr(error.__cause__), repr(error.__context__)


def attempt(function):
    try:
        note(function())
    except Exception as error:  # noqa: BLE001
        note(describe(error))


def echo(count):
    received = None
    while count > 0:
        count -= 1
        try:
            received = yield count, received
        except KeyError:
            received = "caught"
    return received


@unroll_safe
def drive(generator, steps):
    for step in steps:
        try:
            if step == "close":
                note(generator.close())
            elif isinstance(step, Exception):
                note(generator.throw(step))
            else:
                note(generator.send(step))
        except Exception as error:  # noqa: BLE001
            note(describe(error))


def turn(case, row):
    i, j, f, s, t, v = row
    attempt(lambda: case(i, j, f, s, t, v))
    print(case.__name__, *notes)
    notes.clear()


def run(case, rows):
    for row in rows:
        turn(case, row)


def run_traced(case, rows):
    """Stays on the first row until it is compiled, so that the others fail its guards."""
    rows = rows[:1] * 5 + rows * 4
    count = 0
    while count < len(rows):
        driver.jit_merge_point(case=case)
        turn(case, rows[count])
        count += 1
        driver.can_enter_jit(case=case)
