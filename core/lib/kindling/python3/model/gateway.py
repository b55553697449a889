"""Turns an RPython function into the Code of a built-in one, at import time."""
from kindling.python3 import py
from kindling.python3.model.descriptors import not_applicable
from kindling.python3.model.functions import MOST_DIRECT, Code, Signature
from kindling.python3.model.objects import Object
from kindling.python3.model.types import Type
from rpython.rlib.objectmodel import always_inline, dont_inline

# In a built-in function's defaults, for a parameter that may be left out. It is never passed.
_OPTIONAL = Object()


def _written_signature(function):
    code = function.func_code
    names = code.co_varnames[:code.co_argcount]
    required = len(names) - len(function.func_defaults or ())
    return ', '.join([name + '=' * (index >= required) for index, name in enumerate(names)] + ['/'])


def parse(text, receivers=0):
    """The Signature, its defaults, and for each parameter as written its place among the values."""
    names, defaults, places = [], [], []
    positional_only, positional, rest, named = receivers, None, None, None
    for part in text.replace(',', ' ').split():
        if part == '/':
            positional_only = len(names)
        elif part.startswith('**'):
            named = len(places)
            places.append(None)
        elif part.startswith('*'):
            positional = len(names)
            if part != '*':
                rest = len(places)
                places.append(None)
        else:
            places.append(len(names))
            names.append(unicode(part.rstrip('=')))
            defaults.append(_OPTIONAL if part.endswith('=') else None)
    signature = Signature(names, positional_only, len(names) if positional is None else positional,
                          rest is not None, named is not None)
    if rest is not None:
        places[rest] = len(names)
    if named is not None:
        places[named] = signature.size - 1
    return signature, defaults if _OPTIONAL in defaults else None, tuple(places)


def describe(function, name, text, owner=None, receiver=Object):
    """The arguments of a Function's constructor. The first parameter must be a `receiver`."""
    signature, defaults, places = parse(text or _written_signature(function),
                                        int(owner is not None))
    name = unicode(name)
    code = Code(name, name if owner is None else owner.name + u'.' + name, signature)
    code.owner = owner

    def entry(count):
        shape = (count, signature.size, signature.has_rest, signature.has_named, places,
                 _receiver_test(name, owner, receiver))
        if shape not in _makers:
            _makers[shape] = _maker(*shape)
        made = _makers[shape](function, receiver)
        made.__name__ = function.__name__ + '_entry'
        return made

    code.set_entry(entry(signature.size))
    if defaults and not signature.has_rest and None not in defaults[signature.positional:]:
        # Most calls pass only what is required, or one more.
        required = defaults.index(_OPTIONAL)
        for count in range(required, min(required + 1, signature.positional, MOST_DIRECT) + 1):
            if count < signature.size:
                code.set_direct_entry(count, entry(count))
    return code, None, defaults


def _receiver_test(name, owner, receiver):
    if name == u'__new__':
        return 'isinstance(value0, Type) and py.is_subtype(value0, callee.code.owner)'
    if receiver is not Object:
        return 'isinstance(value0, Receiver)'
    if owner is not None and owner.bases:
        return 'py.is_subtype(py.type_of(value0), callee.code.owner)'


_makers = {}


def _maker(count, size, has_rest, has_named, places, receiver_test):
    """A factory of entries that take `count` of the `size` values. Entries of one number of
    parameters meet in one field, so `*args` can't stand in for this text."""
    values = ['value%d' % index for index in range(count)]
    if count > MOST_DIRECT:
        lines = ['def entry(callee, values):']
        lines += ['    value%d = values[%d]' % (index, index) for index in range(count)]
    else:
        lines = ['def entry(%s):' % ', '.join(['callee'] + values)]
    if receiver_test:
        lines += ['    if not (%s):' % receiver_test,
                  '        raise _wrong_receiver(callee, value0)']
    if has_rest:
        lines.append('    assert isinstance(value%d, py.Tuple)' % (size - 1 - has_named))
    if has_named and count == size:
        values[-1] = '_as_dict(%s)' % values[-1]
    arguments = [values[place] if place < count else 'None' for place in places]
    lines.append('    return or_none(function(%s))' % ', '.join(arguments))
    scope = {}
    exec '\n    '.join(['def make(function, Receiver):'] + lines + ['return entry']) in globals(), scope
    return scope['make']


@always_inline
def _as_dict(named):
    return named if isinstance(named, py.Dict) else None


def or_none(result):
    return py.NONE if result is None else result
or_none._annspecialcase_ = 'specialize:argtypes'
or_none._always_inline_ = True


@dont_inline
def _wrong_receiver(callee, obj):
    code = callee.code
    if code.name != u'__new__':
        return not_applicable(code.name, code.owner, obj)
    if isinstance(obj, Type):
        return py.error('TypeError', "%N.__new__(%N): %N is not a subtype of %N", code.owner, obj,
                        obj, code.owner)
    return py.error('TypeError', "%N.__new__(X): X is not a type object (%T)", code.owner, obj)


def getter(function, Receiver):
    def get(accessor, obj):
        if not isinstance(obj, Receiver):
            raise not_applicable(accessor.name, accessor.owner, obj)
        return or_none(function(obj))
    return get


def setter(function, Receiver):
    def put(accessor, obj, value):
        if not isinstance(obj, Receiver):
            raise not_applicable(accessor.name, accessor.owner, obj)
        function(obj, value)
    return put
