"""The special methods of built-in types, such as `__add__`, which lead to the methods of Object."""
from kindling.python3 import py
from kindling.python3.model import gateway
from kindling.python3.model.functions import BuiltinMethod
from kindling.python3.model.names import is_mentioned
from kindling.python3.model.objects import BINARY_OPERATIONS, Object, method_of

_COMPARISONS = ['__lt__', '__le__', '__eq__', '__ne__', '__gt__', '__ge__']


def _declined(result):
    return py.NOT_IMPLEMENTED if result is None else result


def _next(self):
    item = self.next_item()
    if item is None:
        raise self.exhausted()
    return item


def _get(self, instance, owner=None):
    if instance is py.NONE:
        if not isinstance(owner, py.Type):
            raise py.error('TypeError', "__get__(None, None) is invalid")
        return self.bind(None, owner)
    return self.bind(instance, owner if isinstance(owner, py.Type) else py.type_of(instance))


def _call(self, rest, named):
    from kindling.python3.model.calls import unpack_named
    arguments, keywords = unpack_named(rest.items, named)
    return self.call(arguments, keywords)


def _comparison(operator):
    return lambda self, other: _declined(self.compare(operator, other))


def _binary(method):
    return lambda self, other: _declined(getattr(self, method)(other))


def _unary(method):
    return lambda self: getattr(self, method)()


def _format(self, spec):
    return py.Str(self.format(py.text_of(spec, "__format__() argument must be str, not %T")))


# A special method's name, the method of Object behind it, and the function that leads there.
_SLOTS = [
    ('__repr__', 'repr', lambda self: py.Str(self.repr())),
    ('__str__', 'str', lambda self: py.Str(self.str())),
    ('__format__', 'format', _format),
    ('__hash__', 'hash', lambda self: py.Int(self.hash())),
    ('__bool__', 'truth', lambda self: py.new_bool(self.truth())),
    ('__len__', 'length', lambda self: py.Int(self.length())),
    ('__getitem__', 'get_item', lambda self, key: self.get_item(key)),
    ('__setitem__', 'set_item', lambda self, key, value: self.set_item(key, value)),
    ('__delitem__', 'del_item', lambda self, key: self.del_item(key)),
    ('__contains__', 'contains', lambda self, item: py.new_bool(self.contains(item))),
    ('__iter__', 'iterate', lambda self: self.iterate()),
    ('__next__', 'next_item', _next),
    ('__call__', 'call', _call),
    ('__get__', 'bind', _get),
    ('__set__', 'assign', lambda self, instance, value: self.assign(instance, value)),
    ('__delete__', 'assign', lambda self, instance: self.assign(instance, None)),
    ('__add__', 'concat', _binary('concat')),
    ('__mul__', 'repeat', _binary('repeat')),
    ('__rmul__', 'repeat', _binary('repeat')),
    ('__iadd__', 'concat_in_place', _binary('concat_in_place')),
    ('__imul__', 'repeat_in_place', _binary('repeat_in_place')),
]
_SLOTS += [(name, 'compare', _comparison(index)) for index, name in enumerate(_COMPARISONS)]
_SLOTS += [('__%s__' % name, name, _unary(name)) for name in ('neg', 'pos', 'invert', 'abs')]
for _operation in BINARY_OPERATIONS:
    _SLOTS.append(('__%s__' % _operation, method_of(_operation), _binary(method_of(_operation))))
    _SLOTS += [('__%s__' % _name, _name, _binary(_name))
               for _name in ('r' + _operation, 'i' + _operation)]

# The run time asks for these to tell containers from other objects.
_ALWAYS = ('__getitem__', '__len__', '__iter__')
_MENTIONED = [row for row in _SLOTS if row[0] in _ALWAYS or is_mentioned(row[0])]
_entries = {}


def add_wrapper(cls, name, function, signature=None):
    """Gives a type a special method that the run time passes over, since it does the same."""
    if function is _call:
        signature = 'self, /, *rest, **named'
    wrapper = BuiltinMethod(*gateway.describe(function, name, signature, cls, Object))
    wrapper.code.is_slot_wrapper = True
    # All types share the entries of one function.
    wrapper.code.take_entries(_entries.setdefault(function, wrapper.code))
    cls.offer(name, wrapper)
    return wrapper


def add_wrappers(cls, without=()):
    own = cls.classes[0]
    inherited = Object if len(cls.mro) == 2 else cls.bases[0].classes[0]
    for name, method, function in _MENTIONED:
        if getattr(own, method).im_func is getattr(inherited, method).im_func or name in without:
            continue
        # A container is true by its length, and has no `__bool__`.
        if name != '__bool__' or not own.is_sized:
            add_wrapper(cls, name, function)
