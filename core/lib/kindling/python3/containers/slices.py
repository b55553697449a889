"""`slice`."""
import sys

from kindling.python3 import py
from kindling.python3.model.objects import GT, LT, Object


class Slice(Object):
    _immutable_fields_ = ['start', 'stop', 'step']

    def __init__(self, start, stop, step):
        self.start = start
        self.stop = stop
        self.step = step

    def bounds(self, length):
        """(start, stop, step, count) in a sequence of that length."""
        step = 1 if self.step is py.NONE else max(_to_int(self.step), -sys.maxint)
        if step > 0:
            start = _clamp(self.start, length, 0, 0)
            stop = _clamp(self.stop, length, 0, length)
            if step == 1:
                return start, stop, 1, max(stop - start, 0)
            distance = stop - start
        elif step < 0:
            start = _clamp(self.start, length, -1, length - 1)
            stop = _clamp(self.stop, length, -1, -1)
            distance = start - stop
        else:
            raise py.error('ValueError', "slice step cannot be zero")
        return start, stop, step, (distance - 1) // abs(step) + 1 if distance > 0 else 0

    def resolved(self):
        """An equal slice whose `bounds` runs no Python code, which might resize the sequence."""
        if not (self.start.is_customizable or self.stop.is_customizable
                or self.step.is_customizable):
            return self
        step = _resolve(self.step)
        return Slice(_resolve(self.start), _resolve(self.stop), step)

    def parts(self):
        return py.Tuple([self.start, self.stop, self.step])

    def repr(self):
        return u'slice' + self.parts().repr()

    def compare(self, operator, other):
        return self.parts().compare(operator, other.parts()) if isinstance(other, Slice) else None


def _to_int(part):
    if type(part) is py.Int:
        return part.value
    _check(part)
    return py.to_clamped_index(part)


def _check(part):
    if not py.is_index(part):
        raise py.error('TypeError',
                       "slice indices must be integers or None or have an __index__ method")


def _resolve(part):
    return part if part is py.NONE else py.Int(_to_int(part))


def _clamp(part, length, lowest, default):
    if part is py.NONE:
        return default
    position = _to_int(part)
    return max(position + length, lowest) if position < 0 else min(position, length + lowest)


def exact_bounds(key, length):
    """(start, stop, step) as Python ints, for a length that may be too big for a machine int."""
    zero = py.Int(0)
    step = py.Int(1) if key.step is py.NONE else _to_integer(key.step)
    if not py.truth(step):
        raise py.error('ValueError', "slice step cannot be zero")
    is_backward = py.holds(LT, step, zero)
    lowest = py.Int(-1) if is_backward else zero
    highest = py.add(length, lowest)
    start = _clamp_exactly(key.start, length, lowest, highest, is_backward)
    return start, _clamp_exactly(key.stop, length, lowest, highest, not is_backward), step


def _to_integer(part):
    _check(part)
    return py.index(part)


def _clamp_exactly(part, length, lowest, highest, defaults_to_highest):
    if part is py.NONE:
        return highest if defaults_to_highest else lowest
    position = _to_integer(part)
    if py.holds(LT, position, py.Int(0)):
        position = py.add(position, length)
        return lowest if py.holds(LT, position, lowest) else position
    return highest if py.holds(GT, position, highest) else position


SLICE = py.builtin_type('slice', Slice, is_hashable=False)


@SLICE.constructor
def construct(cls, first, stop=None, step=None):
    if stop is None:
        return Slice(py.NONE, first, py.NONE)
    return Slice(first, stop, py.NONE if step is None else step)


@SLICE.getter
def start(self):
    return self.start


@SLICE.getter
def stop(self):
    return self.stop


@SLICE.getter
def step(self):
    return self.step


@SLICE.method
def indices(self, length):
    length = py.index(length)
    if py.holds(LT, length, py.Int(0)):
        raise py.error('ValueError', "length should not be negative")
    first, last, stride = exact_bounds(self, length)
    return py.Tuple([first, last, stride])


@SLICE.method
def __reduce__(self):
    return py.Tuple([SLICE, self.parts()])
