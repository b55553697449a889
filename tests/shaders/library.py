"""Each function and operator of the library, in a column of its own, over a tree of objects."""
import math

from kindling.shader import *

FORMULAS = [
    lambda v, m: sin(v) * cos(v.zxy) + tan(v * 0.5),
    lambda v, m: asin(v * 0.5) + acos(v * 0.5) * 0.2 - atan(v, 1.5) + atan(v),
    lambda v, m: sinh(v) + cosh(v) * 0.1 - tanh(v) + radians(degrees(v)),
    lambda v, m: pow(abs(v) + 0.1, 1.5) + log(exp(v) + 1) * log2(exp2(v) + 1) - 0.5,
    lambda v, m: sqrt(abs(v)) * sign(v) * inversesqrt(v + 3),
    lambda v, m: (floor(v * 3.1) + ceil(v * 2.1) + trunc(v * 4.1)) / 9 + fract(v * 1.1) * 0.3,
    lambda v, m: mod(v, 0.37) + min(v, 0.2) + max(0.1, v.yzx) * clamp(v, -0.5, vec3(0.5)),
    lambda v, m: mix(v, v.bgr, 0.3) * step(0.1, v) + smoothstep(-1, 1, v) - 0.5,
    lambda v, m: cross(v, normalize(v.zyx + 2)) * length(v) + distance(v.xy, v.st * 2) - dot(v, v),
    lambda v, m: reflect(v, vec3(0, 1, 0)) + refract(normalize(v), vec3(0, 0, 1), 0.7) * 0.3,
    lambda v, m: faceforward(v, v.yzx, vec3(1, 0, 0)) / (2 - v) + 1 / (v + 5),
    lambda v, m: m * v - v * transpose(m * m) * 0.5 + m[1] * v[-1],
    lambda v, m: inverse(m) * v * determinant(m) + (inverse(mat4(m) + 0.1) * vec4(v, 1)).xyw * 0.2,
    lambda v, m: vec3(inverse(mat2(m) * 2) * v.xy,
                      v[int(v.y + 1.5)] * float(v == v.xyz and m != m * 2)),
    lambda v, m: vec3(math.hypot(v.x, v.y), math.fmod(v.y, 0.3), math.log10(v.y + 2)) - 0.5,
]


class Node(object):
    pass


class Leaf(Node):
    def __init__(self, formula):
        self.formula = formula

    def color(self, index, v, m):
        return self.formula(v, m)


class Fork(Node):
    def __init__(self, middle, left, right):
        self.middle = middle
        self.left = left
        self.right = right

    def color(self, index, v, m):
        if index < self.middle:
            return self.left.color(index, v, m)
        return self.right.color(index, v, m)


def tree(start, stop):
    middle = (start + stop) // 2
    if middle == start:
        return Leaf(FORMULAS[start])
    return Fork(middle, tree(start, middle), tree(middle, stop))


class Chart(object):
    def __init__(self):
        self.root = tree(0, len(FORMULAS))
        self.matrix = mat3(1)
        self.pictures = [sampler2D(4, 2, lambda x, y: vec3(x / 3.0, y, shade)) for shade in (0, 1)]
        self.picture = self.pictures[0]

    def animate(self, time):
        self.matrix = mat3(vec3(1, 0.2, 0), vec3(sin(time) / 2, 1, 0.1), 0.3, 0, 0.9)
        self.picture = self.pictures[int(time) % 2]
        self.picture.paint(1, 1, vec4(time / 8, 0, 0, 1))

    def fragment(self, position):
        index = int((position.x + 1) * 8)
        if index == 15:
            return texture(self.picture, position.yy * vec2(1.3, 0.7))
        v = vec3(fract(position.x * 8) - 0.4, position.y, 0.31 - position.y * 0.5)
        return vec4(self.root.color(index, v, self.matrix) * 0.4 + 0.5, 1)


shader = Chart()
