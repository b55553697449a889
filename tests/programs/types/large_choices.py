"""Sets of functions, classes and frozen objects that are large enough to share their dispatches."""
from rpython.rlib.objectmodel import enforceargs, instantiate, specialize

COUNT = 90


def make_function(n):
    def add(x, step=1):
        if x < 0:
            raise ValueError
        return x + n * step
    return add


def make_generic(n):
    @specialize.argtype(0)
    def show(x):
        return '%d:%s' % (n, x)
    return show


def make_enforced(n):
    @enforceargs(float)
    def half(x):
        return x / 2 + n
    return half


class Base(object):
    label = 'base'

    @staticmethod
    def twice(x):
        return 2 * x


class Special(Base):
    pass


def make_class(n):
    class Sub(Special if n % 3 == 0 else Base):
        weight = n

        def __init__(self, x):
            self.text = str(x + n)

        def get(self):
            return self.text

        def __add__(self, other):
            return '%s+%s' % (n, other)

        size = property(lambda self: len(self.text) + n)
    return Sub


class Failure(Exception):
    pass


def make_failure(n):
    class Numbered(Failure):
        number = n
    return Numbered


class Frozen(object):
    shared = 'same'

    def __init__(self, weight):
        self.weight = weight
        if weight % 2:
            self.odd = True

    def _freeze_(self):
        return True

    def get(self, x):
        return x + self.weight

    def __call__(self, x):
        return x * self.weight


class Heavy(Frozen):
    pass


@specialize.memo()
def describe(prefix, frozen):
    return prefix + ('nothing' if frozen is None else hex(frozen.weight))


class Holder(object):
    def __init__(self, function):
        self.function = function


FUNCTIONS = [make_function(n) for n in range(COUNT)]
HOLDERS = [Holder(make_function(-n)) for n in range(COUNT)]
GENERIC = [make_generic(n) for n in range(COUNT)]
ENFORCED = [make_enforced(n) for n in range(COUNT)]
CLASSES = [make_class(n) for n in range(COUNT)]
FAILURES = [make_failure(n) for n in range(COUNT)]
FROZEN = [(Heavy if n > 50 else Frozen)(n) for n in range(COUNT)]
SOME_FROZEN = FROZEN[1:] + [None]


def negate(x, step=1):
    return -x


def functions(n):
    either = FUNCTIONS[n] if n % 2 else HOLDERS[n].function
    print FUNCTIONS[n](1), HOLDERS[n].function(1, step=2), either(5)
    print (FUNCTIONS[n] if n > 40 else negate)(3), either is FUNCTIONS[n], either is negate
    try:
        FUNCTIONS[n](-1)
    except ValueError:
        print 'raised'
    print GENERIC[n](n), GENERIC[n](0.5), GENERIC[n]('text'), ENFORCED[n](3.0), ENFORCED[n](n * 2.0)


def classes(n):
    it = CLASSES[n](10)
    cls = type(it)
    print it.get(), it.size, it.weight, cls.weight, cls.label, cls.twice(n), cls(1).get()
    print cls is CLASSES[33], issubclass(cls, Special), issubclass(cls, Base), isinstance(it, CLASSES[0])
    print isinstance(CLASSES[n](0), cls), instantiate(cls).weight
    try:
        raise FAILURES[n]('message')
    except Failure as failure:
        print failure.number, it + 1, it + 0.5


def frozen(n):
    it = FROZEN[n]
    print it.weight, it.shared, it.get(2), it(3), hasattr(it, 'odd'), isinstance(it, Heavy)
    print describe('#', SOME_FROZEN[n]), isinstance(SOME_FROZEN[n], Frozen)


def main(argv):
    for n in [0, 33, 64, COUNT - 1]:
        n += len(argv) - 1
        functions(n)
        classes(n)
        frozen(n)
    return 0
