"""A loop of swizzles and operators, whose trace is arithmetic on floats."""
from rpython.rlib.jit import JitDriver

driver = JitDriver(greens=[], reds=['step', 'position', 'velocity'])


class Vector(object):
    _attrs_ = ['x', 'y']

    def __init__(self, x, y):
        self.x = x
        self.y = y

    def __getattr__(self, name):
        if len(name) != 2:
            raise AttributeError(name)
        return Vector(getattr(self, name[0]), getattr(self, name[1]))

    def __setattr__(self, name, value):
        if len(name) == 1:  # Only Python comes here with a declared field.
            return object.__setattr__(self, name, value)
        object.__setattr__(self, name[0], value.x)
        object.__setattr__(self, name[1], value.y)

    def __add__(self, other):
        return Vector(self.x + other.x, self.y + other.y)

    def __mul__(self, other):
        if isinstance(other, Vector):
            return Vector(self.x * other.x, self.y * other.y)
        return Vector(self.x * other, self.y * other)

    __rmul__ = __mul__

    def __neg__(self):
        return Vector(-self.x, -self.y)

    def __lt__(self, limit):
        return self.x < limit and self.y < limit


def entry_point(argv):
    position, velocity, step = Vector(1.0, 2.0), Vector(0.0, 0.5), 0
    while step < 5000 and position < 1e9:
        driver.jit_merge_point(step=step, position=position, velocity=velocity)
        pull = -position * 0.125
        pull.yx = pull.yx * Vector(0.5, 0.25)
        velocity += pull
        position += 0.25 * velocity * (step & 1)
        step += 1
    print step, '%f %f' % (position.x, position.y)
    return 0


def target(*args):
    return entry_point
