"""Tests narrow a variable even when their outcome is kept, combined or negated first."""


class Value(object):
    _attrs_ = []


class Int(Value):
    def __init__(self, n):
        self.n = n


class Printable(object):
    _mixin_ = True


class Text(Value, Printable):
    def __init__(self, text):
        self.text = text


class Unused(Value):
    pass


ZERO = Int(0)


def kept(a, b, noisy):
    both = isinstance(a, Int) and isinstance(b, Int)
    if noisy:
        print "adding",
    if both:
        return a.n + b.n
    return -1


def negated(value):
    is_other = not isinstance(value, Text)
    if is_other:
        return "other"
    return value.text


def by_class(value):
    if value is ZERO:
        return value.n
    if isinstance(value, Unused):
        return value.never_assigned
    if type(value) == Int:
        return value.n
    assert value.__class__ is Text
    return len(value.text)


def same_kind(a, b):
    return isinstance(a, type(b))


def entry_point(argv):
    one = len(argv)
    values = [Int(one), Text("two"), ZERO]
    for value in values:
        print kept(value, values[0], one > 0), negated(value), by_class(value),
        print int(same_kind(value, values[1])), int(isinstance(value, (Unused, Int))),
        print int(isinstance(value, Printable)), int(issubclass(type(value), object))
    return 0


def target(*args):
    return entry_point, None
