"""Parameters of each kind, and CPython's words for arguments that don't fit."""


def plain(a, b, c=3):
    return a, b, c


def mixed(a, /, b, *rest, key, other=5, **named):
    return a, b, rest, key, other, named


def keywords(*, first, second):
    return first, second


def many(a, b, c, d, e, f, g=7):
    return a + b + c + d + e + f + g


class Callable:
    def __call__(self, *arguments, **named):
        return arguments, named

    def method(self, x):
        return x

    @classmethod
    def make(cls, x):
        return cls.__name__, x

    @staticmethod
    def alone(x):
        return x


class Bare:
    pass


class Returns:
    def __init__(self):
        return 1  # noqa: PLE0101


def deep(n):
    return 0 if n == 0 else 1 + deep(n - 1)


def depth(n=1):
    try:
        return depth(n + 1)
    except RecursionError:
        return n


CASES = [
    lambda: plain(1, 2), lambda: plain(c=1, b=2, a=3), lambda: plain(), lambda: plain(1),
    lambda: plain(1, 2, 3, 4), lambda: plain(1, a=2), lambda: plain(1, 2, d=4),
    lambda: plain(*[1], *(2,), **{"c": 4}), lambda: plain(*5), lambda: plain(1, *5),  # noqa: PIE804
    lambda: plain(**[]), lambda: plain(a=1, **{"a": 2}), lambda: plain(**{1: 2}),  # noqa: PIE804, PLE1132
    lambda: mixed(1, 2, 3, key=4, a=6), lambda: mixed(1, 2), lambda: mixed(b=2, key=1),
    lambda: keywords(), lambda: keywords(1, first=2), lambda: (lambda a, /: a)(a=1),  # noqa: PLC3002
    lambda: many(1, 2, 3, 4, 5, 6), lambda: many(*range(7)), lambda: many(1, 2),
    lambda: Callable()(1, x=2), lambda: Callable().method(), lambda: Callable.method(0, 1),
    lambda: Callable.make(1), lambda: Callable().make(x=1), lambda: Callable().alone(1),
    lambda: Bare(1), lambda: Bare()(), lambda: Returns(), lambda: None(), lambda: len(),
    lambda: len(1, 2), lambda: [].append(), lambda: {}.get(), lambda: [].append(x=1),
    lambda: list.append((), 1), lambda: deep(900), lambda: deep(1000),
    lambda: (plain.__name__, plain.__defaults__, mixed.__kwdefaults__, Callable.make.__qualname__),
]
for case in CASES:
    try:
        print(case())
    except (TypeError, RecursionError) as error:
        print(type(error).__name__, error)
print(depth())


def default_like_a_keyword(word="word"):
    return word


print(default_like_a_keyword(), default_like_a_keyword(word=1))
pending = [1, 2]
print(*pending, sep=str(pending.pop()))
