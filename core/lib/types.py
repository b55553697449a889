"""Names for the built-in types."""
import sys


def _generator():
    yield


class _Class(object):
    method = _generator


class _OldStyle(type):
    """Old-style classes are of type `type` here, and are told apart by their empty lineage."""

    def __instancecheck__(cls, value):
        candidate = value if cls is ClassType else type(value)
        if not isinstance(candidate, type) or candidate is object:
            return False
        return not any([object in base.__bases__ for base in candidate.__mro__])


class ClassType(object):
    __metaclass__ = _OldStyle

    def __new__(cls, name, bases, namespace):
        return type(name, bases, namespace)


class InstanceType(object):
    __metaclass__ = _OldStyle


NoneType = type(None)
NotImplementedType = type(NotImplemented)
EllipsisType = type(Ellipsis)
TypeType = type
ObjectType = object
BooleanType = bool
IntType = int
LongType = long
FloatType = float
StringType = str
UnicodeType = unicode
StringTypes = (str, unicode)
TupleType = tuple
ListType = list
DictType = DictionaryType = DictProxyType = dict
SliceType = slice
XRangeType = xrange
FunctionType = LambdaType = type(_generator)
CodeType = type(_generator.func_code)
GeneratorType = type(_generator())
MethodType = UnboundMethodType = type(_Class.method)
BuiltinFunctionType = BuiltinMethodType = type(len)
ModuleType = type(sys)
FrameType = type(sys._getframe())
