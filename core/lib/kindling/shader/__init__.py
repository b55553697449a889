"""GLSL's types and functions, for shaders that are written as Python objects.

They work at import time, in compiled code and on the GPU. docs/shaders.md is the manual.
"""
import __builtin__

from kindling.shader import formulas as _formulas
from kindling.shader.operations import by_types as _by_types, kind_of as _kind_of, operate as _operate
from kindling.shader.values import mat2, mat3, mat4, sampler2D, vec2, vec3, vec4

__all__ = 'vec2 vec3 vec4 mat2 mat3 mat4 sampler2D'.split() + _formulas.FUNCTIONS


def _function(name):
    @_by_types
    def function(*args):
        return _operate(name, *args)
    function.__name__ = name
    return function


globals().update((_name, _function(_name)) for _name in _formulas.FUNCTIONS)


def _also_builtin(name):
    """Python's function of that name, unless an argument is a vector. So ints stay ints."""
    builtin = getattr(__builtin__, name)

    @_by_types
    def function(*args):
        if _is_vector(args[0]) or _is_vector(args[-1]):
            return _operate(name, *args)
        return builtin(*args)
    function.__name__ = name
    return function


@_by_types
def _is_vector(value):
    return _kind_of(value) == 'vec2' or _kind_of(value) == 'vec3' or _kind_of(value) == 'vec4'


abs, min, max = map(_also_builtin, ['abs', 'min', 'max'])


@_by_types
def clamp(x, low, high):
    if _kind_of(x) == 'int' and _kind_of(low) == 'int' and _kind_of(high) == 'int':
        return min(max(x, low), high)
    return _operate('clamp', x, low, high)
