"""Attribute hooks and operators. The expected output is that of Python 2.7."""
from rpython.rlib.objectmodel import specialize
from rpython.rlib.unroll import unrolling_iterable


@specialize.memo()
def is_swizzle(name):
    return len(name) == 2 and set(name) <= set('xy')


class Vector(object):
    _attrs_ = ['x', 'y']

    def __init__(self, x, y):
        self.x = x
        self.y = y

    def __getattr__(self, name):
        if name.startswith('sum_'):
            total = 0.0
            for axis in unrolling_iterable(name[4:]):
                total += getattr(self, axis)
            return total
        if not is_swizzle(name):
            raise AttributeError(name)
        return Vector(getattr(self, name[0]), getattr(self, name[1]))

    def __setattr__(self, name, value):
        if name == 'both':
            self.x = self.y = value
        elif is_swizzle(name):
            first, second = value.x, value.y
            object.__setattr__(self, name[0], first)
            object.__setattr__(self, name[1], second)
        else:
            object.__setattr__(self, name, value)

    def __add__(self, other):
        return Vector(self.x + other.x, self.y + other.y)

    def __mul__(self, other):
        if isinstance(other, Vector):
            return Vector(self.x * other.x, self.y * other.y)
        if isinstance(other, (int, float)):
            return Vector(self.x * other, self.y * other)
        return NotImplemented

    __rmul__ = __mul__

    def __neg__(self):
        return self * -1

    def __lt__(self, other):
        return self.sum_xy < (other.sum_xy if isinstance(other, Vector) else other)

    def text(self):
        return '(%f, %f)' % (self.x, self.y)


class Tracked(Vector):
    """Overrides the hook and an operator, and has an in-place one that its base lacks."""
    _attrs_ = []

    def __getattr__(self, name):
        print 'reading', name
        return Vector.__getattr__(self, name)

    def __iadd__(self, other):
        print 'in place'
        self.xy = self + other
        return self

    def __neg__(self):
        return self

    @property
    def xx(self):
        return Vector(7.0, 7.0)


class Swap(object):
    def __rmul__(self, vector):
        return vector.yx


class Version(object):
    __slots__ = ('number',)

    def __init__(self, number):
        self.number = number

    def __cmp__(self, other):
        return self.number - (other.number if isinstance(other, Version) else other)

    def __divmod__(self, base):
        return self.number // base, self.number % base


class Options(object):
    """Its hook is for import time only, and could not be typed."""
    _attrs_ = ['level']

    def __getattr__(self, name):
        return sorted({name})


class Verbose(Options):
    _attrs_ = []
    prefix = '>>'


OPTIONS = [Verbose(), Verbose()]
assert Options().anything == ['anything']


def yes(flag):
    return 'yes' if flag else 'no'


def entry_point(argv):
    one = len(argv)
    v = Vector(1.0 * one, 2.0)
    print v.yx.text(), '%f' % v.sum_xyy, getattr(v, 'yy').text()
    v.yx = v
    print v.text()
    v.xy += v
    print v.text(), (-v).text()
    print (v * 2).text(), (0.5 * v).text(), (v * v).text(), (v * Swap()).text()
    scale = 3.0 * one
    for each in [v, Tracked(3.0, 4.0)]:
        alias = each
        each += v
        print each.yx.text(), each.xx.text(), (-each).text(), yes(alias is each)
        each *= scale
        each.both = 9
        print each.text()
    print yes(v < v + v), yes(v < 1), yes(100.0 > v), max(v, v * 3).text()
    try:
        print v.missing
    except AttributeError:
        print 'no such attribute'
    old, new = Version(one), Version(12)
    print yes(old < new), yes(old >= new), yes(5 < new), yes(new <= 5)
    tens, units = divmod(new, 10)
    print tens, units, OPTIONS[one].prefix
    return 0


def target(*args):
    return entry_point
