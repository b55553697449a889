"""Exports and externs in Python 3, whose types are their annotations."""

from kindling.embed import HostError, export, extern

calls = []


class Shape:
    def __init__(self, name):
        self.name = name


class Square(Shape):
    pass


@extern
def scale(x: float) -> float: ...


@export
def shape(name: str, is_square: bool) -> Shape:
    return (Square if is_square else Shape)(name)


@export
def describe(shape: Shape | None, times: int) -> str:
    calls.append(times)
    return f"{type(shape).__name__} {shape and shape.name * times} {len(calls)} {__name__}"


@export(float, result=str, name="scaled")
def scaled_text(x):
    try:
        return str(scale(x))
    except HostError as error:
        return "failed: " + error.message


@export
def parse(text: str) -> int:
    return int(text)


if __name__ == "__main__":
    print("as a script")
