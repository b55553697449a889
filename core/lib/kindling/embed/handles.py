"""Keeps alive the objects that the host has handles to. RPython has no type for any object, so each
hierarchy of declared classes has a table of its own."""
from rpython.rlib.unroll import unrolling_iterable

CLASS_SHIFT = 32
PLACE = (1 << CLASS_SHIFT) - 1

_declared = []


def is_own_class(cls):
    return isinstance(cls, type) and cls.__module__ != '__builtin__'


def declare(cls):
    if cls not in _declared:
        _declared.append(cls)


def classes():
    """The declared classes, each after its ancestors."""
    return sorted(_declared, key=lambda cls: len(cls.__mro__))


def parent_of(cls):
    return next((base for base in cls.__mro__[1:] if base in _declared), None)


class Table(object):
    """Each has functions of its own, which are typed apart from those of the others."""

    def __init__(self, root):
        objects, free = [], []
        family = [(index, cls) for index, cls in enumerate(classes()) if issubclass(cls, root)]
        subclasses, own = unrolling_iterable(family[1:]), family[0][0]

        def add(instance):
            if free:
                place = free.pop()
                objects[place] = instance
            else:
                place = len(objects)
                objects.append(instance)
            nearest = own
            for index, cls in subclasses:
                if isinstance(instance, cls):
                    nearest = index
            return nearest << CLASS_SHIFT | place

        def get(bits):
            return objects[bits & PLACE]

        def remove(bits):
            objects[bits & PLACE] = None
            free.append(bits & PLACE)
        self.add, self.get, self.remove = add, get, remove

    def _freeze_(self):
        return True


_tables = {}


def table_of(cls):
    """Only once import time is over are all the classes known."""
    if parent_of(cls) is not None:
        return table_of(parent_of(cls))
    if cls not in _tables:
        _tables[cls] = Table(cls)
    return _tables[cls]
table_of._annspecialcase_ = 'specialize:memo'


def releaser():
    tables = unrolling_iterable(enumerate(map(table_of, classes())))

    def release(bits):
        for index, table in tables:
            if bits >> CLASS_SHIFT == index:
                table.remove(bits)
    return release
