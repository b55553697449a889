"""Hit records or None, tuples, exceptions, and materials that animate allocates."""
from kindling.shader import *


class Hit(object):
    def __init__(self, depth, normal, shape):
        self.depth = depth
        self.normal = normal
        self.shape = shape


class Material(object):
    gloss = 0.1

    def shade(self, hit, light):
        return self.albedo(hit) * max(dot(hit.normal, light), 0.0) + self.gloss


class Plain(Material):
    def __init__(self, color):
        self.color = color

    def albedo(self, hit):
        return self.color


class Striped(Material):
    gloss = 0.25

    def __init__(self, first, second, count):
        self.first = first
        self.second = second
        self.count = count

    def albedo(self, hit):
        stripe = int(floor(hit.normal.y * self.count))
        return (self.first if stripe % 2 == 0 else self.second).albedo(hit)


class Disc(object):
    def __init__(self, center, radius, material):
        self.center = center
        self.radius = radius
        self.material = material

    def intersect(self, position):
        offset = position - self.center
        rest = self.radius ** 2 - dot(offset, offset)
        if rest <= 0.0:
            return None
        return Hit(-sqrt(rest), normalize(vec3(offset, sqrt(rest))), self)


class Missed(Exception):
    pass


class Scene(object):
    def __init__(self):
        red, blue = Plain(vec3(1, 0, 0)), Plain(vec3(0, 0, 1))
        self.discs = [Disc(vec2(-0.3, 0.0), 0.61, red), Disc(vec2(0.3, 0.2), 0.52, blue),
                      Disc(vec2(0.2, -0.6), 0.3, None)]
        self.lights = [vec3(0.6, 0.0, 0.8), vec3(0.0, 0.6, 0.8)]
        self.selected = None

    def animate(self, time):
        green = Plain(vec3(0.0, 0.5 + 0.05 * time, 0.0))
        striped = Striped(green, Plain(vec3(0.7)), int(time) + 2)
        self.discs[0].material = striped if time > 3 else green
        self.discs[2].material = green if time > 7 else None
        self.selected = self.discs[int(time) % 2] if time > 1 else None

    def nearest(self, position):
        best = None
        for disc in self.discs:
            hit = disc.intersect(position)
            if hit is not None and (best is None or hit.depth < best.depth):
                best = hit
        if best is None:
            raise Missed
        return best, best.shape.material

    def fragment(self, position):
        try:
            hit, material = self.nearest(position)
        except Missed:
            return vec3(position * 0.25 + 0.25, 0.0)
        if material is None:
            return hit.normal
        color = vec3(0.3 if hit.shape is self.selected else 0.0)
        for index, light in enumerate(self.lights):
            color += material.shade(hit, light) / (index + 2)
        if isinstance(material, Striped):
            color.b = 0.1 * material.count
        return color


shader = Scene()
