"""Rain on a pool with a mosaic floor.

The mosaic is a `sampler2D` that ordinary Python paints at import time. Only what `animate` writes,
the phase of each swell and the place and age of each drop, becomes uniforms: all else is constant.
"""
import math

from kindling.shader import *

TILES = 32
GLAZES = [
    vec3(0.02, 0.2, 0.5),
    vec3(0.05, 0.5, 0.68),
    vec3(0.45, 0.8, 0.8),
    vec3(0.95, 0.92, 0.8),
    vec3(0.95, 0.6, 0.2),
]


def rosette(x, y):
    """The glaze of one tile."""
    x, y = x - (TILES - 1) / 2.0, y - (TILES - 1) / 2.0
    radius = math.hypot(x, y) * (1.0 + 0.16 * math.cos(8 * math.atan2(y, x)))
    bands = [4, 4, 3, 0, 1, 2, 3, 1, 0, 0, 1, 1, 2, 1]
    return GLAZES[bands[min(int(radius / 1.7), len(bands) - 1)]] * (0.95 + 0.05 * math.sin(x * y))


class Mosaic(object):
    def __init__(self, pattern):
        self.glazes = sampler2D(TILES, TILES, pattern)

    def color(self, point):
        grid = (point * 0.5 + 0.5) * TILES
        glaze = texture(self.glazes, (floor(grid) + 0.5) / TILES).rgb
        inside = abs(fract(grid) - 0.5)
        return mix(glaze, vec3(0.1, 0.25, 0.33), smoothstep(0.36, 0.5, max(inside.x, inside.y)))


class Wave(object):
    def animate(self, time):
        raise NotImplementedError

    def slope(self, point):
        raise NotImplementedError


class Swell(Wave):
    def __init__(self, heading, speed):
        self.heading = heading
        self.speed = speed
        self.phase = 0.0

    def animate(self, time):
        self.phase = mod(time * self.speed, 2.0 * math.pi)

    def slope(self, point):
        return self.heading * (0.014 * cos(dot(point, self.heading) + self.phase))


class Drop(Wave):
    """Falls again and again, each time somewhere else."""

    def __init__(self, period):
        self.period = period
        self.center = vec2(0.0)
        self.age = 0.0

    def animate(self, time):
        falls = time / self.period + self.period
        seed = floor(falls) * 2.4 + self.period * 7.0
        self.center = vec2(sin(seed), cos(seed * 1.7)) * 0.7
        self.age = fract(falls)

    def slope(self, point):
        offset = point - self.center
        reach = length(offset) + 0.001
        behind = reach - self.age * 1.3
        strength = exp(-30.0 * behind * behind) * (1.0 - self.age) * smoothstep(0.0, 0.08, self.age)
        return offset * (0.45 * strength * sin(behind * 42.0) / reach)


class Pool(object):
    def __init__(self, floor, waves):
        self.floor = floor
        self.waves = waves

    def animate(self, time):
        for wave in self.waves:
            wave.animate(time)

    def fragment(self, position):
        slope = vec2(0.0)
        for wave in self.waves:
            slope += wave.slope(position)
        normal = normalize(vec3(-slope, 1.0))
        ray = refract(vec3(0.0, 0.0, -1.0), normal, 0.75)
        color = self.floor.color(position + ray.xy * 0.3) * (1.0 + dot(slope, vec2(0.9, -0.9)))
        glint = pow(max(dot(normal, normalize(vec3(-0.25, 0.3, 1.0))), 0.0), 90.0)
        return color * (1.0 - 0.2 * dot(position, position)) + vec3(1.0, 0.95, 0.85) * glint * 0.7


shader = Pool(Mosaic(rosette), [
    Swell(vec2(4.0, 2.0), 1.3),
    Swell(vec2(-3.0, 5.0), 1.7),
    Drop(2.3),
    Drop(3.2),
    Drop(3.6),
])
