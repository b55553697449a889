"""Generators, exceptions, `with` and `match`, where they meet."""

import sys
import traceback


def inner():
    try:
        received = yield "first"
        yield received
    except KeyError:
        yield "caught"
    finally:
        print("inner ends")
    return "result"


def outer():
    print((yield from inner()))
    yield from range(2)


for action in (lambda g: g.send(5), lambda g: g.throw(KeyError), lambda g: g.close()):
    generator = outer()
    print(next(generator), action(generator), list(generator))


def first_of_inner():
    for item in inner():
        return item


print(first_of_inner())


def stops():
    yield next(iter([]))


def handles():
    try:
        raise ValueError("own")
    except ValueError:
        yield sys.exception()
        yield sys.exception()
    yield sys.exception()


try:
    list(stops())
except RuntimeError as error:
    print(error, repr(error.__cause__))
generator = handles()
print(repr(next(generator)), sys.exception())
try:
    raise KeyError("outer")
except KeyError:
    print(list(generator))


def leaves(how):
    for n in range(2):
        try:
            if how == "raise":
                raise ValueError(n)
            if how == "return":
                return "body"
        finally:
            if n == 0:
                continue  # noqa: B012
    else:  # noqa: PLW0120
        return "else"


def chained():
    try:
        try:
            1 / 0  # noqa: B018
        finally:
            {}["key"]
    except KeyError as error:
        return repr(error.__context__)


print(leaves("return"), leaves("pass"), chained())


class Manager:
    def __init__(self, swallows):
        self.swallows = swallows

    def __enter__(self):
        return 1, 2

    def __exit__(self, kind, error, trace):
        print("exit", kind, trace is not None)
        return self.swallows


def managed():
    for n in range(3):
        with Manager(n == 1) as (a, b):
            if n == 0:
                continue
            if n == 1:
                raise ValueError
            return a + b


print(managed())


class Point:
    __match_args__ = ("x", "y")

    def __init__(self, x, y):
        self.x, self.y = x, y


def describe(value):
    match value:
        case 0 | 1.5 | "one" | None:
            return "constant"
        case Point(0, y) | Point(x=y, y=0) if y > 0:
            return f"axis {y}"
        case Point(x, y=[first, *_]) as point:
            return x, first, point.y
        case [] | [[]]:
            return "empty"
        case [int(a), *middle, str() as z]:
            return a, middle, z
        case {"op": "+" | "-" as op, **rest}:
            return op, rest
        case bool(truth):
            return not truth
        case other:
            return type(other).__name__


print([describe(value) for value in (
    0, "one", Point(0, 2), Point(3, 0), Point(0, 0), Point(1, (8, 9)), (), [[]], (1, 2, 3, "z"),
    {"op": "-", "n": 1}, {"op": "*"}, True, "ab")])


match range(1 << 60):
    case [first, *_, last]:
        print(first, last)


def fails(table):
    return [table[key] + 1 for key in "ab"]


try:
    try:
        fails({"a": 1, "b": None})
    except TypeError as error:
        raise ValueError("wrapped") from error
except ValueError as error:
    print(traceback.format_exc().replace(__file__, "FILE"), error.__traceback__.tb_lineno)

for wrong in (lambda: [*1], lambda: (yield_ for yield_ in 1)):
    try:
        wrong()
    except TypeError as error:
        print(error)
for value in ((1,), (1, 2, 3), 5):
    try:
        a, b = value
    except (TypeError, ValueError) as error:
        print(error)
