"""`range`. Its bounds are Python ints, and only its usual iterator counts with machine ints."""
from kindling.python3 import py
from kindling.python3.containers.iterators import CountedIterator, counted_iterator_type
from kindling.python3.containers.sequences import position_of
from kindling.python3.containers.slices import Slice, exact_bounds
from kindling.python3.model.objects import EQ, GT, LT, NE, Iterator, Object
from kindling.python3.numbers.integers import plain

# The difference of two ints of less than this magnitude is a machine int.
_MODEST = 1 << 62


class Range(Object):
    _immutable_fields_ = ['start', 'stop', 'step', 'count']

    def __init__(self, start, stop, step):
        self.start = start
        self.stop = stop
        self.step = step
        self.count = _count(start, stop, step)

    def length(self):
        if not isinstance(self.count, py.Int):
            raise py.error('OverflowError', "Python int too large to convert to C ssize_t")
        return py.to_index(self.count)

    def truth(self):
        return self.count.truth()

    def iterate(self):
        start, step, count = self.start, self.step, self.count
        if (isinstance(start, py.Int) and isinstance(self.stop, py.Int)
                and isinstance(step, py.Int) and isinstance(count, py.Int)):
            return RangeIterator(start.value, step.value, count.value)
        return LongRangeIterator(start, step, count)

    def at(self, position):
        return py.add(self.start, py.mul(position, self.step))

    def get_item(self, key):
        if isinstance(key, Slice):
            start, stop, step = exact_bounds(key, self.count)
            return Range(self.at(start), self.at(stop), py.mul(step, self.step))
        if not py.is_index(key):
            position_of(key, 'range')
        position = py.index(key)
        if _is_negative(position):
            position = py.add(position, self.count)
        if not self._has_position(position):
            raise py.error('IndexError', "range object index out of range")
        return self.at(position)

    def _has_position(self, position):
        return not _is_negative(position) and py.holds(LT, position, self.count)

    def find(self, item):
        """The position of the first equal item, or None."""
        if isinstance(item, py.Integer) and not item.is_customizable:
            offset = py.sub(item, self.start)
            position = py.floordiv(offset, self.step)
            if self._has_position(position) and py.equal(py.mul(position, self.step), offset):
                return position
            return None
        iterator, skipped = self.iterate(), 0
        while True:
            candidate = iterator.next_item()
            if candidate is None:
                return None
            if py.equal(candidate, item):
                return py.Int(skipped)
            skipped += 1

    def contains(self, item):
        return self.find(item) is not None

    def _essence(self):
        """What equal ranges have in common."""
        start = self.start if self.truth() else py.NONE
        step = self.step if py.holds(GT, self.count, py.Int(1)) else py.NONE
        return py.Tuple([self.count, start, step])

    def hash(self):
        return self._essence().hash()

    def compare(self, operator, other):
        if isinstance(other, Range) and (operator == EQ or operator == NE):
            return self._essence().compare(operator, other._essence())
        return None

    def repr(self):
        if py.equal(self.step, py.Int(1)):
            return u'range' + py.Tuple([self.start, self.stop]).repr()
        return u'range' + py.Tuple([self.start, self.stop, self.step]).repr()


def _is_negative(number):
    return py.holds(LT, number, py.Int(0))


def _count(start, stop, step):
    if (isinstance(start, py.Int) and isinstance(stop, py.Int) and isinstance(step, py.Int)
            and -_MODEST < start.value < _MODEST and -_MODEST < stop.value < _MODEST):
        if step.value == 1:
            return py.Int(max(stop.value - start.value, 0))
        return py.Int(max(-((start.value - stop.value) // step.value), 0))
    negated = py.floordiv(py.sub(start, stop), step)
    return py.sub(py.Int(0), negated) if _is_negative(negated) else py.Int(0)


class RangeIterator(CountedIterator):
    def __init__(self, current, step, left):
        self.current = current
        self.step = step
        self.left = left

    def next_item(self):
        if self.left <= 0:
            return None
        current = self.current
        self.current = current + self.step
        self.left -= 1
        return py.Int(current)

    def remaining(self):
        return self.left


class LongRangeIterator(Iterator):
    def __init__(self, current, step, left):
        self.current = current
        self.step = step
        self.left = left

    def next_item(self):
        if not self.left.truth():
            return None
        current = self.current
        self.current = py.add(current, self.step)
        self.left = py.sub(self.left, py.Int(1))
        return current


RANGE = py.builtin_type('range', Range, match_kind=py.MATCHES_SEQUENCE)
counted_iterator_type('range_iterator', RangeIterator)
py.builtin_type('longrange_iterator', LongRangeIterator)


def _plain(value):
    """The value as an int that is no bool and of no subclass."""
    return value if type(value) is py.Int else plain(py.index(value))


@RANGE.constructor
def construct(cls, first, stop=None, step=None):
    return new_range(first, stop, step)


@RANGE.direct_call
def new_range(first, stop=None, step=None):
    if stop is None:
        return Range(py.Int(0), _plain(first), py.Int(1))
    first, stop = _plain(first), _plain(stop)
    step = py.Int(1) if step is None else _plain(step)
    if not step.truth():
        raise py.error('ValueError', "range() arg 3 must not be zero")
    return Range(first, stop, step)


@RANGE.getter
def start(self):
    return self.start


@RANGE.getter
def stop(self):
    return self.stop


@RANGE.getter
def step(self):
    return self.step


@RANGE.method
def __reversed__(self):
    last = self.at(py.sub(self.count, py.Int(1)))
    return Range(last, py.sub(self.start, self.step), py.sub(py.Int(0), self.step)).iterate()


@RANGE.method
def __reduce__(self):
    return py.Tuple([RANGE, py.Tuple([self.start, self.stop, self.step])])


@RANGE.method
def index(self, value):
    position = self.find(value)
    if position is not None:
        return position
    if isinstance(value, py.Integer) and not value.is_customizable:
        raise py.error('ValueError', "%R is not in range", value)
    raise py.error('ValueError', "sequence.index(x): x not in sequence")


@RANGE.method
def count(self, value):
    if isinstance(value, py.Integer) and not value.is_customizable:
        return py.Int(int(self.contains(value)))
    return py.Int(py.List(py.to_list(self)).count(value))
