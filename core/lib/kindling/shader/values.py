"""Vectors, matrices and textures.

Each is a box whose one field, `_glsl_`, holds what GLSL would call its value. The boxes are
ordinary objects, which the passes remove. The values never change, and on the GPU nothing looks
into them.
"""
from kindling.intrinsics import check, we_are_translated
from kindling.shader import formulas, texels
from kindling.shader.operations import (
    assignment, by_name, by_types, define_type, fill, operate, swizzle)


def _operator(symbol, reflected=False):
    @by_types
    def method(self, other):
        if reflected:
            return operate(symbol, other, self)
        return operate(symbol, self, other)
    stem = {'+': 'add', '-': 'sub', '*': 'mul', '/': 'div'}[symbol]
    method.__name__ = ('__r%s__' if reflected else '__%s__') % stem
    return method


class _Numbers(object):
    _mixin_ = True
    _is_value_ = True

    @by_types
    def __init__(self, *parts):
        fill(self, operate(self._kind_, *parts)._glsl_)

    __add__, __sub__, __mul__, __div__ = map(_operator, '+-*/')
    __radd__, __rsub__, __rmul__, __rdiv__ = [_operator(_symbol, True) for _symbol in '+-*/']
    __truediv__, __rtruediv__ = __div__, __rdiv__

    def __neg__(self):
        return operate('-', self)

    @by_types
    def _equals_(self, other):
        return operate('==', self, other)

    def __eq__(self, other):
        return type(other) is type(self) and self._equals_(other)

    def __ne__(self, other):
        return not self == other

    @by_types
    def __getitem__(self, index):
        size = self._size_
        if we_are_translated():
            check('index', -size <= index < size)
        elif not -size <= index < size:
            raise IndexError("index out of range")
        return operate('[]', self, index + size if index < 0 else index)

    def __repr__(self):
        names = formulas.component_names(self._kind_)
        return '%s(%s)' % (self._kind_, ', '.join(repr(getattr(self._glsl_, it)) for it in names))


class _Swizzles(object):
    _mixin_ = True

    def __getattr__(self, name):
        return operate(swizzle(self._kind_, name), self)

    def __setattr__(self, name, value):
        fill(self, _assigned(name, self, value)._glsl_)


@by_name
def _assigned(name, vector, value):
    return assignment(vector._kind_, name, value)(vector, value)


@define_type
class vec2(_Numbers, _Swizzles):
    _attrs_ = ['_glsl_']


@define_type
class vec3(_Numbers, _Swizzles):
    _attrs_ = ['_glsl_']


@define_type
class vec4(_Numbers, _Swizzles):
    _attrs_ = ['_glsl_']


@define_type
class mat2(_Numbers):
    _attrs_ = ['_glsl_']


@define_type
class mat3(_Numbers):
    _attrs_ = ['_glsl_']


@define_type
class mat4(_Numbers):
    _attrs_ = ['_glsl_']


class sampler2D(object):
    """A picture of `width` by `height` texels, whose colours `texel(x, y)` gives."""
    _kind_ = 'sampler2D'

    def __init__(self, width, height, texel):
        self.width, self.height = width, height
        self._glsl_ = texels.blank(width, height)
        for y in range(height):
            for x in range(width):
                self.paint(x, y, texel(x, y))

    @by_types
    def paint(self, x, y, color):
        if not (0 <= x < self.width and 0 <= y < self.height):
            raise IndexError("there is no such texel")
        store_color(self._glsl_, texels.offset(self._glsl_, x, y), with_alpha(color))


@by_types
def with_alpha(color):
    return operate('color', color)


def store_color(data, offset, color):
    value = color._glsl_
    data[offset], data[offset + 1] = texels.byte(value.c0), texels.byte(value.c1)
    data[offset + 2], data[offset + 3] = texels.byte(value.c2), texels.byte(value.c3)
