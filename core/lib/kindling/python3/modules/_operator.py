"""`_operator`: the functions and classes of `operator`."""
from kindling.python3 import py
from kindling.python3.model.objects import BINARY_OPERATIONS, Object, method_of

MODULE = py.builtin_module('_operator')


def _offer(name, function):
    """Defines a function under its name and its special one, as `add` and `__add__`."""
    for text in (name, '__%s__' % name.rstrip('_')):
        _offer_exactly(text, function)


def _offer_exactly(text, function):
    MODULE.function(name=text)(function)


def _binary(name):
    return lambda a, b: getattr(py, name)(a, b)


def _unary(name):
    return lambda a: getattr(py, name)(a)


def _comparison(operator):
    return lambda a, b: py.compare(operator, a, b)


for _name in BINARY_OPERATIONS:
    if _name != 'divmod':
        _offer(method_of(_name), _binary(method_of(_name)))
        _offer('i' + _name, _binary('i' + _name))
for _name in 'neg pos invert abs index'.split():
    _offer(_name, _unary(_name))
for _operator, _name in enumerate('lt le eq ne gt ge'.split()):
    _offer(_name, _comparison(_operator))
_offer('inv', _unary('invert'))
_offer('not_', lambda a: py.new_bool(not py.truth(a)))
_offer('contains', lambda a, b: py.new_bool(py.contains(a, b)))
_offer('getitem', _binary('get_item'))
_offer('delitem', _binary('del_item'))
_offer('setitem', lambda a, b, c: py.set_item(a, b, c))
_offer_exactly('truth', lambda a: py.new_bool(py.truth(a)))
_offer_exactly('is_', lambda a, b: py.new_bool(py.is_same(a, b)))
_offer_exactly('is_not', lambda a, b: py.new_bool(not py.is_same(a, b)))


def _check_sequence(value):
    is_sequence = value.is_subscriptable or py.find_special(value, u'__getitem__') is not None
    if not is_sequence or isinstance(value, py.Dict):
        raise py.error('TypeError', "'%T' object can't be concatenated", value)
    return value


_offer('concat', lambda a, b: py.add(_check_sequence(a), b))
_offer('iconcat', lambda a, b: py.iadd(_check_sequence(a), b))


@MODULE.function('callable, /, *rest, **named')
def call(function, rest, named):
    return py.call_with(function, rest, named)


def _skip_to(iterator, wanted):
    """How many items come before the next equal one, or -1."""
    skipped = 0
    while True:
        item = py.next_item(iterator)
        if item is None:
            return -1
        if py.equal(item, wanted):
            return skipped
        skipped += 1


@MODULE.function
def countOf(iterable, wanted):
    iterator, total = py.iterate(iterable), 0
    while _skip_to(iterator, wanted) >= 0:
        total += 1
    return py.Int(total)


@MODULE.function
def indexOf(iterable, wanted):
    position = _skip_to(py.iterate(iterable), wanted)
    if position < 0:
        raise py.error('ValueError', "sequence.index(x): x not in sequence")
    return py.Int(position)


def _attempt(method):
    """The result of a call, or NotImplemented if there is no method or it raises a TypeError."""
    try:
        return py.NOT_IMPLEMENTED if method is None else py.call(method)
    except py.Raised as raised:
        if not raised.is_a('TypeError'):
            raise
        return py.NOT_IMPLEMENTED


@MODULE.function
def length_hint(value, default=None):
    fallback = py.Int(0 if default is None else py.to_index(default))
    if value.is_sized and not value.is_customizable:
        return py.Int(value.length())
    hint = _attempt(py.find_special(value, u'__len__'))
    if hint is py.NOT_IMPLEMENTED:
        hint = _attempt(py.find_special(value, u'__length_hint__'))
    if hint is py.NOT_IMPLEMENTED:
        return fallback
    if not isinstance(hint, py.Integer):
        raise py.error('TypeError', "__length_hint__ must be an integer, not %T", hint)
    if py.to_index(hint) < 0:
        raise py.error('ValueError', "__length_hint__() should return >= 0")
    return py.Int(py.to_index(hint))


class _Getter(Object):
    """A callable of one argument. `given` and `named` are what it was made with."""
    _immutable_fields_ = ['given', 'named']

    def __init__(self, given, named):
        self.given = given
        self.named = named

    def fetch(self, value, key):
        raise AssertionError

    def apply(self, value):
        keys = self.given.items
        if len(keys) == 1:
            return self.fetch(value, keys[0])
        return py.Tuple([self.fetch(value, key) for key in keys])

    def call(self, arguments, keywords):
        name = py.type_of(self).name
        if keywords is not None and len(keywords) > 0:
            raise py.error('TypeError', "%s() takes no keyword arguments", name)
        if len(arguments) != 1:
            raise py.error('TypeError', "%s expected 1 argument, got %d", name, len(arguments))
        return self.apply(arguments[0])

    def repr(self):
        pieces = [py.repr(item) for item in self.given.items]
        if self.named is not None:
            pieces += [py.str(key) + u'=' + py.repr(self.named.lookup(key))
                       for key in self.named.key_list()]
        return py.type_of(self).dotted_name() + u'(' + u', '.join(pieces) + u')'


class ItemGetter(_Getter):
    def fetch(self, value, key):
        return py.get_item(value, key)


class AttributeGetter(_Getter):
    def fetch(self, value, key):
        assert isinstance(key, py.Str)
        for name in key.value.split(u'.'):
            value = py.get_attr(value, name)
        return value


class MethodCaller(_Getter):
    def apply(self, value):
        name = self.given.items[0]
        assert isinstance(name, py.Str)
        return py.call_with(py.get_attr(value, name.value), py.Tuple(self.given.items[1:]),
                            self.named)


def _getter_type(name, implementation):
    kind = py.builtin_type('operator.' + name, implementation)

    @kind.constructor('cls, /, *keys')
    def construct(cls, keys):
        if not keys.items:
            raise py.error('TypeError', "%s expected 1 argument, got 0", name)
        for key in keys.items:
            if implementation is AttributeGetter and not isinstance(key, py.Str):
                raise py.error('TypeError', "attribute name must be a string")
        return implementation(keys, None)

    return kind


def _method_caller_type():
    kind = py.builtin_type('operator.methodcaller', MethodCaller)

    @kind.constructor('cls, /, *given, **named')
    def construct(cls, given, named):
        if not given.items:
            raise py.error('TypeError', "methodcaller needs at least one argument, the method name")
        if not isinstance(given.items[0], py.Str):
            raise py.error('TypeError', "method name must be a string")
        return MethodCaller(given, named)

    return kind


MODULE.constant('itemgetter', lambda: _getter_type('itemgetter', ItemGetter))
MODULE.constant('attrgetter', lambda: _getter_type('attrgetter', AttributeGetter))
MODULE.constant('methodcaller', _method_caller_type)
