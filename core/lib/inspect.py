"""Questions about live functions and classes."""
import sys
import types
from collections import namedtuple

CO_VARARGS, CO_VARKEYWORDS, CO_GENERATOR = 4, 8, 32

Arguments = namedtuple('Arguments', 'args varargs keywords')
ArgSpec = namedtuple('ArgSpec', 'args varargs keywords defaults')


def isclass(value): return isinstance(value, type)
def isfunction(value): return isinstance(value, types.FunctionType)
def ismethod(value): return isinstance(value, types.MethodType)
def isbuiltin(value): return isinstance(value, types.BuiltinFunctionType)
def ismodule(value): return isinstance(value, types.ModuleType)
def isgenerator(value): return isinstance(value, types.GeneratorType)
def isroutine(value): return isfunction(value) or ismethod(value) or isbuiltin(value)


def isgeneratorfunction(value):
    return hasattr(value, 'func_code') and value.func_code.co_flags & CO_GENERATOR != 0


def getmro(cls):
    return cls.__mro__


def getmembers(value, predicate=None):
    members = [(name, getattr(value, name)) for name in dir(value) if hasattr(value, name)]
    return [member for member in members if predicate is None or predicate(member[1])]


def getargs(code):
    rest = iter(code.co_varnames[code.co_argcount:])
    stars = [next(rest) if code.co_flags & flag else None for flag in (CO_VARARGS, CO_VARKEYWORDS)]
    return Arguments(list(code.co_varnames[:code.co_argcount]), *stars)


def getargspec(function):
    return ArgSpec(*getargs(function.func_code) + (function.func_defaults,))


def currentframe(depth=0):
    return sys._getframe(depth + 1)


def getfile(value):
    if isclass(value):
        value = sys.modules[value.__module__]
    if ismodule(value):
        return value.__file__
    return _code_of(value).co_filename


getsourcefile = getfile


def _code_of(value):
    code = getattr(value, 'func_code', getattr(value, 'f_code', value))
    if not hasattr(code, 'co_filename'):
        raise TypeError('%r has no source' % (value,))
    return code


def getsourcelines(value):
    """The lines that define a module, a class or a function, and the number of the first."""
    import _source_blocks
    import linecache
    lines = linecache.getlines(getfile(value))
    if not lines:
        raise IOError('could not get source code')
    if ismodule(value):
        return lines, 0
    if isclass(value):
        return _source_blocks.of_class(lines, value.__name__)
    return _source_blocks.at_line(lines, _code_of(value).co_firstlineno - 1)


def getsource(value):
    return ''.join(getsourcelines(value)[0])
