"""Classes that are extended from elsewhere, and methods on pairs of objects. For import time."""


class extendabletype(type):
    """`class __extend__(C):` adds its body to `C`."""

    def __new__(cls, name, bases, members):
        if name != '__extend__':
            return type.__new__(cls, name, bases, members)
        for base in bases:
            for key in members:
                if key != '__module__':
                    setattr(base, key, members[key])


_pair_types = {}


def pairtype(cls1, cls2):
    if (cls1, cls2) not in _pair_types:
        bases = [pairtype(base, cls2) for base in cls1.__bases__]
        bases += [pairtype(cls1, base) for base in cls2.__bases__]
        name = 'pairtype(%s, %s)' % (cls1.__name__, cls2.__name__)
        _pair_types[cls1, cls2] = extendabletype(name, tuple(bases) or (tuple,), {})
    return _pair_types[cls1, cls2]


def pair(a, b):
    return pairtype(a.__class__, b.__class__)((a, b))


def pairmro(cls1, cls2):
    return ((first, second) for second in cls2.__mro__ for first in cls1.__mro__)


class DoubleDispatchRegistry(object):
    def __init__(self):
        self._registered = {}

    def __setitem__(self, classes, value):
        self._registered[classes] = value

    def __getitem__(self, classes):
        for bases in pairmro(*classes):
            if bases in self._registered:
                return self._registered[bases]
        raise KeyError(classes)


def doubledispatch(default):
    """`@f.register(A, B)` gives `f` another body for arguments of those classes."""
    registry = DoubleDispatchRegistry()
    registry[object, object] = default

    def dispatch(a, b, *args, **keywords):
        return registry[type(a), type(b)](a, b, *args, **keywords)

    def register(cls1, cls2):
        def decorate(function):
            registry[cls1, cls2] = function
            return function
        return decorate

    dispatch.register = register
    return dispatch
