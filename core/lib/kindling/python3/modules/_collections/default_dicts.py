"""`defaultdict`."""
from kindling.python3 import py
from kindling.python3.containers.dicts import DICT, Dict
from kindling.python3.containers.sequences import REPRS


class DefaultDict(Dict):
    def __init__(self):
        Dict.__init__(self)
        self.factory = py.NONE

    def repr(self):
        items, factory = Dict.repr(self), u'...'
        if REPRS.enter(self.factory):
            try:
                factory = py.repr(self.factory)
            finally:
                REPRS.leave()
        return u'%s(%s, %s)' % (py.type_of(self).name, factory, items)

    def like(self, mapping):
        return py.call(py.type_of(self), self.factory, mapping)

    def or_(self, other):
        return self._joined(self, other) if isinstance(other, Dict) else None

    def ror(self, other):
        return self._joined(other, self) if isinstance(other, Dict) else None

    def _joined(self, left, right):
        result = self.like(left)
        if isinstance(result, Dict):
            result.merge(right)
        return result


DEFAULT_DICT = py.builtin_type('collections.defaultdict', DefaultDict, base=DICT, is_base=True,
                               is_generic=True, match_kind=py.MATCHES_MAPPING)


@DEFAULT_DICT.constructor('cls, /, *rest, **named')
def construct(cls, rest, named):
    return py.make(DefaultDict, cls)


@DEFAULT_DICT.method('self, factory=, iterable=, /, **named')
def __init__(self, factory, iterable, named):
    factory = factory or py.NONE
    if factory is not py.NONE and not py.is_callable(factory):
        raise py.error('TypeError', "first argument must be callable or None")
    self.factory = factory
    self.update(iterable, named)


@DEFAULT_DICT.method
def __missing__(self, key):
    if self.factory is py.NONE:
        raise py.error_with('KeyError', key)
    value = py.call(self.factory)
    py.set_item(self, key, value)
    return value


@DEFAULT_DICT.getter
def default_factory(self):
    return self.factory


@DEFAULT_DICT.setter(name='default_factory')
def set_default_factory(self, value):
    self.factory = value or py.NONE


@DEFAULT_DICT.method
def copy(self):
    return self.like(self)


DEFAULT_DICT.method(name='__copy__')(copy)


@DEFAULT_DICT.method
def __reduce__(self):
    from kindling.python3.containers.views import ItemIterator
    arguments = py.Tuple([] if self.factory is py.NONE else [self.factory])
    return py.Tuple([py.type_of(self), arguments, py.NONE, py.NONE, ItemIterator(self)])
