"""GLSL's types and functions, for shaders that are written as Python objects.

They work at import time, in compiled code and on the GPU. docs/shaders.md is the manual.
"""
import __builtin__

from kindling.shader import formulas as _formulas
from kindling.shader.operations import (
    by_types as _by_types, kind_of as _kind_of, operate as _operate)
from kindling.shader.values import mat2, mat3, mat4, sampler2D, vec2, vec3, vec4

__all__ = 'vec2 vec3 vec4 mat2 mat3 mat4 sampler2D'.split() + _formulas.FUNCTIONS


def _function(name):
    @_by_types
    def function(*args):
        return _operate(name, *args)
    function.__name__ = name
    return function


globals().update((_name, _function(_name)) for _name in _formulas.FUNCTIONS)


def _also_builtin(name, arity):
    """Python's function of that name, unless GLSL's is meant. So ints stay ints."""
    builtin = getattr(__builtin__, name)

    @_by_types
    def function(*args):
        if len(args) == arity and (_is_fractional(args[0]) or _is_fractional(args[-1])):
            return _operate(name, *args)
        return builtin(*args)
    function.__name__ = name
    return function


@_by_types
def _is_fractional(value):
    kind = _kind_of(value)
    return kind == 'float' or kind == 'vec2' or kind == 'vec3' or kind == 'vec4'


abs, min, max = _also_builtin('abs', 1), _also_builtin('min', 2), _also_builtin('max', 2)


@_by_types
def clamp(x, low, high):
    if _kind_of(x) == 'int' and _kind_of(low) == 'int' and _kind_of(high) == 'int':
        return min(max(x, low), high)
    return _operate('clamp', x, low, high)
