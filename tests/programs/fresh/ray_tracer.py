"""Draws spheres over a chequered floor in ASCII, with shadows and reflections."""

from __future__ import division

import math
from math import floor, sqrt

INFINITY = float("inf")
EPSILON = 1e-6
SHADES = " .:-=+*#%@"


class Vector(object):
    _immutable_fields_ = ["x", "y", "z"]

    def __init__(self, x=0.0, y=0.0, z=0.0):
        self.x, self.y, self.z = x, y, z

    def scale(self, k):
        return Vector(self.x * k, self.y * k, self.z * k)

    def dot(self, other):
        return self.x * other.x + self.y * other.y + self.z * other.z

    def unit(self):
        return self.scale(1 / sqrt(self.dot(self)))

    def __repr__(self):
        return "Vector(%r, %r, %r)" % (self.x, self.y, self.z)


def componentwise(function):
    def method(self, other):
        return Vector(function(self.x, other.x), function(self.y, other.y), function(self.z, other.z))
    return method


Vector.add = componentwise(lambda a, b: a + b)
Vector.sub = componentwise(lambda a, b: a - b)


class Shape(object):
    mirror = 0

    def brightness(self, point):
        return 1


class Sphere(Shape):
    def __init__(self, centre, radius, mirror=0.25):
        self.centre = centre
        self.radius = radius
        self.mirror = mirror

    def distance(self, origin, direction):
        to_centre = self.centre.sub(origin)
        along = to_centre.dot(direction)
        try:
            return along - sqrt(math.pow(self.radius, 2) - to_centre.dot(to_centre) + along * along)
        except ValueError:
            return INFINITY

    def normal(self, point):
        return point.sub(self.centre).unit()


class Floor(Shape):
    UP = Vector(y=1)

    def distance(self, origin, direction):
        return -origin.y / direction.y if abs(direction.y) > EPSILON else INFINITY

    def normal(self, point):
        return self.UP

    def brightness(self, point):
        return 0.9 if int(floor(point.x) + floor(point.z)) & 1 else 0.3


class Scene(object):
    def __init__(self, light, *shapes):
        self.light = light.unit()
        self.shapes = list(shapes)
        self.rays = 0

    def first_hit(self, origin, direction):
        self.rays += 1
        nearest, hit = INFINITY, None
        for shape in self.shapes:
            distance = shape.distance(origin, direction)
            if EPSILON < distance < nearest:
                nearest, hit = distance, shape
        return hit, nearest

    def trace(self, origin, direction, bounces=3):
        shape, distance = self.first_hit(origin, direction)
        if not shape or math.isinf(distance):
            return 0
        point = origin.add(direction.scale(distance))
        normal = shape.normal(point)
        blocker, _ = self.first_hit(point, self.light)
        light = 0.1 + (blocker is None) * max(0, normal.dot(self.light))
        value = light * shape.brightness(point) * math.exp(-distance / 40)
        if bounces and shape.mirror:
            reflected = direction.sub(normal.scale(2 * direction.dot(normal)))
            value += shape.mirror * (self.trace(point, reflected, bounces - 1) - value)
        return min(value, 1.0)


def entry_point(argv):
    width, height = 48, 16
    scene = Scene(Vector(-1, 2, -1.5), Floor(), Sphere(Vector(-1, 1, 4), 1),
                  Sphere(Vector(1.25, 0.75, 3), radius=0.75, mirror=0.6))
    zoom = math.tan(math.pi / 5)
    total = 0
    for row in range(height):
        line = [" "] * width
        for column in range(width):
            direction = Vector((2 * column / width - 1) * zoom, (0.4 - row / height) * zoom * 1.3, 1)
            value = scene.trace(Vector(0, 1.2), direction.unit())
            total += value
            line[column] = SHADES[int(value * (len(SHADES) - 1) + 0.5)]
        print "".join(line).rstrip(" ")
    print "%d rays, mean %f" % (scene.rays, total / (width * height))
    return 0
