"""The types of functions, methods and descriptors, and their attributes."""
from kindling.python3 import py
from kindling.python3.model.classes import Variable
from kindling.python3.model.definition import builtin_type
from kindling.python3.model.descriptors import (Accessor, ClassMethod, SlotMember, StaticMethod,
                                                Wrapper)
from kindling.python3.model.functions import (BoundBuiltin, BuiltinFunction, BuiltinMethod,
                                              Function, Method)
from kindling.python3.model.objects import Object

FUNCTION = builtin_type('function', Function, has_dict=True)
BUILTIN_FUNCTION = builtin_type('builtin_function_or_method', [BuiltinFunction, BoundBuiltin])
BUILTIN_METHOD = builtin_type('method_descriptor', BuiltinMethod)
METHOD = builtin_type('method', Method)
ACCESSOR = builtin_type('getset_descriptor', Accessor)
SLOT_MEMBER = builtin_type('member_descriptor', SlotMember)
CLASS_METHOD = builtin_type('classmethod', ClassMethod, is_base=True)
STATIC_METHOD = builtin_type('staticmethod', StaticMethod, is_base=True)
VARIABLE = builtin_type('cell', Variable)


class CodeView(Object):
    """`__code__`, which has the signature and no bytecode."""

    def __init__(self, code):
        self.code = code


CODE = builtin_type('code', CodeView)
CODE.getter(name='co_name')(lambda self: py.Str(self.code.name))
CODE.getter(name='co_qualname')(lambda self: py.Str(self.code.qualified_name))
CODE.getter(name='co_argcount')(lambda self: py.Int(self.code.signature.positional))
CODE.getter(name='co_posonlyargcount')(lambda self: py.Int(self.code.signature.positional_only))


@CODE.getter
def co_kwonlyargcount(self):
    return py.Int(len(self.code.signature.names) - self.code.signature.positional)


def _function_of(obj):
    if isinstance(obj, Method):
        obj = obj.function
    assert isinstance(obj, Function)
    return obj


def _metadata(text, default):
    """An attribute that follows from the code until it is assigned."""
    key = unicode(text)

    def read(obj):
        function = _function_of(obj)
        return function.assigned(key) or default(function)

    for cls in (FUNCTION, BUILTIN_FUNCTION, BUILTIN_METHOD):
        cls.getter(name=text)(read)
    FUNCTION.setter(name=text)(lambda self, value: self.set_metadata(key, value or py.NONE))


_metadata('__name__', lambda it: py.Str(it.code.name))
_metadata('__qualname__', lambda it: py.Str(it.code.qualified_name))
_metadata('__doc__', lambda it: py.NONE if it.code.doc is None else py.Str(it.code.doc))
_metadata('__module__',
          lambda it: py.NONE if it.code.module is None else py.Str(it.code.module.name))


@FUNCTION.getter
def __annotations__(self):
    if self.assigned(u'__annotations__') is None:
        self.set_metadata(u'__annotations__', py.Dict())
    return self.assigned(u'__annotations__')


@FUNCTION.setter
def __annotations__(self, table):
    self.set_metadata(u'__annotations__', table)


@FUNCTION.getter
def __code__(self):
    return CodeView(self.code)


@FUNCTION.getter
def __defaults__(self):
    if self.defaults is None:
        return None
    values = [it for it in self.defaults[:self.code.signature.positional] if it is not None]
    return py.Tuple(values[:]) if values else None


@FUNCTION.setter
def __defaults__(self, values):
    signature = self.code.signature
    defaults = [None] * len(signature.names) if self.defaults is None else self.defaults[:]
    if values is None or values is py.NONE:
        values = py.Tuple([])
    if not isinstance(values, py.Tuple):
        raise py.error('TypeError', "__defaults__ must be set to a tuple object")
    for index in range(signature.positional):
        at = len(values.items) - signature.positional + index
        defaults[index] = values.items[at] if at >= 0 else None
    self.defaults = defaults


@FUNCTION.getter
def __kwdefaults__(self):
    table = py.Dict()
    names = self.code.signature.names
    for index in range(self.code.signature.positional, len(names)):
        if self.defaults is not None and self.defaults[index] is not None:
            table.store(py.Str(names[index]), self.defaults[index])
    return table if table.length() else None


@METHOD.constructor
def new_method(cls, function, receiver):
    if not py.is_callable(function):
        raise py.error('TypeError', "first argument must be callable")
    return Method(function, receiver)


METHOD.getter(name='__func__')(lambda self: self.function)
METHOD.getter(name='__self__')(lambda self: self.receiver)
BUILTIN_FUNCTION.getter(name='__self__')(
    lambda self: self.receiver if isinstance(self, Method) else _function_of(self).code.module)


def _forward_attributes(cls):
    cls.method(name='__getattr__')(lambda self, text: py.get_attr(self.function, py.str(text)))


map(_forward_attributes, [METHOD, CLASS_METHOD, STATIC_METHOD])


def _define_wrapper(cls, implementation):
    cls.constructor('cls, /, *rest, **named')(
        lambda python_class, rest, named: py.make(implementation, python_class, py.NONE))
    cls.direct_call('function, /')(lambda function: implementation(function))
    cls.getter(name='__func__')(lambda self: self.function)
    cls.getter(name='__wrapped__')(lambda self: self.function)
    cls.method(name='__init__')(_wrap)


def _wrap(self, function):
    assert isinstance(self, Wrapper)
    self.function = function


_define_wrapper(CLASS_METHOD, ClassMethod)
_define_wrapper(STATIC_METHOD, StaticMethod)
