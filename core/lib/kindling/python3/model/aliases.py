"""`list[int]` and `int | None`, which annotations make."""
from kindling.python3 import py
from kindling.python3.model import gateway
from kindling.python3.model.definition import builtin_type
from kindling.python3.model.descriptors import ClassMethod
from kindling.python3.model.functions import BuiltinFunction
from kindling.python3.model.objects import EQ, NE, Object
from kindling.python3.model.types import Type


def _text(argument):
    if isinstance(argument, Type):
        return argument.dotted_name()
    return u'...' if argument is py.ELLIPSIS else py.repr(argument)


def _as_tuple(key):
    return key if isinstance(key, py.Tuple) else py.Tuple([key])


class _Hint(Object):
    def __init__(self, arguments):
        self.arguments = arguments

    def equals(self, other):
        raise NotImplementedError

    def with_arguments(self, arguments):
        raise NotImplementedError

    def or_(self, other):
        return union_of(self, other)

    def ror(self, other):
        return union_of(other, self)

    def compare(self, operator, other):
        if not isinstance(other, _Hint) or (operator != EQ and operator != NE):
            return None
        return py.new_bool(self.equals(other) == (operator == EQ))

    def get_item(self, key):
        parameters, values = parameters_of(self.arguments), _as_tuple(key).items
        if not parameters:
            raise py.error('TypeError', "%R is not a generic class", self)
        if len(values) != len(parameters):
            raise py.error('TypeError', "Too %s arguments for %R; actual %d, expected %d",
                           'many' if len(values) > len(parameters) else 'few', self, len(values),
                           len(parameters))
        given = py.Dict()
        for index in range(len(values)):
            given.store(parameters[index], values[index])
        return self.with_arguments([_substituted(it, given) for it in self.arguments.items])


def _inner_parameters(argument):
    inner = None if isinstance(argument, Type) else py.find_attr(argument, u'__parameters__')
    return inner if isinstance(inner, py.Tuple) else py.Tuple([])


def _is_parameter(argument):
    return py.type_of(argument).find(u'__typing_subst__') is not None


def parameters_of(arguments):
    found = []
    for argument in arguments.items:
        for parameter in [argument] if _is_parameter(argument) else _inner_parameters(argument).items:
            if parameter not in found:
                found.append(parameter)
    return found


def _substituted(argument, given):
    if _is_parameter(argument):
        return given.lookup(argument)
    inner = _inner_parameters(argument).items
    if not inner:
        return argument
    return py.get_item(argument, py.Tuple([given.lookup(it) for it in inner]))


class GenericAlias(_Hint):
    def __init__(self, origin, arguments):
        _Hint.__init__(self, arguments)
        self.origin = origin

    def with_arguments(self, arguments):
        return GenericAlias(self.origin, py.Tuple(arguments))

    def repr(self):
        texts = [_text(it) for it in self.arguments.items]
        return u'%s[%s]' % (_text(self.origin), u', '.join(texts) or u'()')

    def equals(self, other):
        return (isinstance(other, GenericAlias) and py.equal(self.origin, other.origin)
                and py.equal(self.arguments, other.arguments))

    def hash(self):
        return py.hash(py.Tuple([self.origin, self.arguments]))

    def call(self, arguments, keywords):
        return py.call_list(self.origin, arguments, keywords)


class Union(_Hint):
    def with_arguments(self, arguments):
        result = arguments[0]
        for argument in arguments[1:]:
            result = py.or_(result, argument)
        return result

    def repr(self):
        return u' | '.join([u'None' if it is py.type_of(py.NONE) else _text(it)
                            for it in self.arguments.items])

    def equals(self, other):
        if not isinstance(other, Union) or other.arguments.length() != self.arguments.length():
            return False
        return not [it for it in self.arguments.items if not other.arguments.contains(it)]

    def hash(self):
        total = 0
        for argument in self.arguments.items:
            total ^= py.hash(argument)
        return total >> 1 & 0x3fffffffffffffff


GENERIC_ALIAS = builtin_type('types.GenericAlias', GenericAlias, is_base=True)
UNION = builtin_type('types.UnionType', Union)


@GENERIC_ALIAS.constructor
def new_alias(cls, origin, key):
    return py.make(GenericAlias, cls, origin, _as_tuple(key))


@GENERIC_ALIAS.getter
def __origin__(self):
    return self.origin


@GENERIC_ALIAS.method
def __mro_entries__(self, bases):
    return py.Tuple([self.origin])


@GENERIC_ALIAS.method
def __getattr__(self, attribute):
    return py.get_attr(self.origin, py.str(attribute))


for _type in (GENERIC_ALIAS, UNION):
    _type.getter(name='__args__')(lambda self: self.arguments)
    _type.getter(name='__parameters__', is_always_kept=True)(
        lambda self: py.Tuple(parameters_of(self.arguments)[:]))


def _alias_of(cls, key):
    return GenericAlias(cls, _as_tuple(key))


CLASS_GETITEM = ClassMethod(
    BuiltinFunction(*gateway.describe(_alias_of, '__class_getitem__', None)))


def subscript_class(cls, key):
    if cls is py.TYPE:
        return _alias_of(cls, key)
    method = py.find_attr(cls, u'__class_getitem__')
    if method is None:
        raise py.error('TypeError', "type '%N' is not subscriptable", cls)
    return py.call(method, key)


def union_of(first, second):
    """`first | second`, or None unless both are types."""
    if first is py.NONE and second is py.NONE:
        return None
    members = []
    for side in [first, second]:
        if side is py.NONE:
            side = py.type_of(side)
        if not isinstance(side, Type) and not isinstance(side, _Hint):
            return None
        for member in side.arguments.items if isinstance(side, Union) else [side]:
            if not [it for it in members if py.equal(it, member)]:
                members.append(member)
    return members[0] if len(members) == 1 else Union(py.Tuple(members[:]))
