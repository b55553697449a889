"""Abstract base classes. Instances are refused at import time only."""


def abstractmethod(function):
    function.__isabstractmethod__ = True
    return function


def abstractproperty(*accessors):
    return _AbstractProperty(*accessors)


class _AbstractProperty(property):
    __isabstractmethod__ = True


class ABCMeta(type):
    _registered = {}

    def __init__(cls, name, bases, namespace):
        super(ABCMeta, cls).__init__(name, bases, namespace)
        attributes = {}
        for ancestor in reversed(cls.__mro__):
            attributes.update(ancestor.__dict__)
        cls.__abstractmethods__ = frozenset(
            [key for key, value in attributes.items() if hasattr(value, '__isabstractmethod__')])

    def register(cls, subclass):
        for ancestor in cls.__mro__:
            ABCMeta._registered.setdefault(ancestor, []).append(subclass)

    def __subclasscheck__(cls, subclass):
        registered = tuple(ABCMeta._registered.get(cls, ()))
        return cls in subclass.__mro__ or issubclass(subclass, registered)

    def __instancecheck__(cls, instance):
        return issubclass(type(instance), cls)
