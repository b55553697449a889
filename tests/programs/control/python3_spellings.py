"""The spellings of Python 3 that don't conflict with Python 2."""
import sys


class Shape(object):
    def __init__(self, name: str):
        super().__init__()
        self.name = name

    def describe(self) -> str:
        return self.name


class Square(Shape):
    def __init__(self, side: int):
        super().__init__("square")
        self.side: int = side

    def describe(self) -> str:
        return f"{super().describe()} of {self.side * self.side}"


def main(argv):
    one = len(argv)
    word = "ab" * one
    print(Square(3 * one).describe())
    print(one, word, sep="-", end="!\n")
    print(f"[{one:4}] [{word:4}] [{word:>{one + 4}}] [{word:*^6}] [{255 * one:04x}] [{one / 8.0:.2f}]")
    sys.stdout.write(f"{{{one=}}} 100%\n")
    try:
        try:
            int(word)
        except ValueError as error:
            raise KeyError from error
    except KeyError:
        print("replaced")
    return 0
