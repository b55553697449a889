"""The iterators that need not end."""
from kindling.python3 import py
from kindling.python3.containers.iterators import plus
from kindling.python3.model.objects import Iterator


class Count(Iterator):
    def __init__(self, current, step):
        self.current = current
        self.step = step

    def next_item(self):
        current = self.current
        self.current = plus(current, self.step)
        return current

    def repr(self):
        text = py.type_of(self).name + u'(' + py.repr(self.current)
        step = self.step
        if isinstance(step, py.Int) and step.value == 1:
            return text + u')'
        return text + u', ' + py.repr(step) + u')'


class Cycle(Iterator):
    def __init__(self, source):
        self.source = source
        self.seen = []
        self.position = 0

    def next_item(self):
        if self.source is not None:
            item = py.next_item(self.source)
            if item is not None:
                self.seen.append(item)
                return item
            self.source = None
        if not self.seen:
            return None
        item = self.seen[self.position]
        self.position = self.position + 1 if self.position + 1 < len(self.seen) else 0
        return item


class Repeat(Iterator):
    """`left` is negative for no limit."""

    def __init__(self, item, left):
        self.item = item
        self.left = left

    def next_item(self):
        if self.left == 0:
            return None
        if self.left > 0:
            self.left -= 1
        return self.item

    def repr(self):
        text = py.type_of(self).name + u'(' + py.repr(self.item)
        return text + (u')' if self.left < 0 else u', %d)' % self.left)


COUNT = py.builtin_type('itertools.count', Count, is_base=True)
CYCLE = py.builtin_type('itertools.cycle', Cycle, is_base=True)
REPEAT = py.builtin_type('itertools.repeat', Repeat, is_base=True)


def _number(given, default):
    if given is None:
        return py.Int(default)
    is_number = py.is_index(given) or given.neg() is not None
    if not is_number and py.find_special(given, u'__float__') is None:
        if py.find_special(given, u'__int__') is None:
            raise py.error('TypeError', "a number is required")
    return given


@COUNT.constructor('cls, /, start=, step=')
def construct_count(cls, start, step):
    return py.make(Count, cls, _number(start, 0), _number(step, 1))


@CYCLE.constructor
def construct_cycle(cls, iterable):
    return py.make(Cycle, cls, py.iterate(iterable))


@REPEAT.constructor('cls, /, object, times=')
def construct_repeat(cls, item, times):
    return py.make(Repeat, cls, item, -1 if times is None else max(py.to_index(times), 0))


@REPEAT.method
def __length_hint__(self):
    if self.left < 0:
        raise py.error('TypeError', "len() of unsized object")
    return py.Int(self.left)
