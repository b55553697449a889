"""A sheet of shot silk in the wind.

`vertex` lifts each point of a grid and puts it in perspective. `fragment` asks the same objects for
the cloth's slope there, and lights it.
"""
import math

from kindling.shader import *


class Gust(object):
    def __init__(self, heading, height, speed):
        self.heading = heading
        self.height = height
        self.speed = speed
        self.phase = 0.0

    def animate(self, time):
        self.phase = mod(time * self.speed, 2.0 * math.pi)

    def lift(self, point):
        return self.height * sin(dot(point, self.heading) - self.phase)

    def slope(self, point):
        return self.heading * (self.height * cos(dot(point, self.heading) - self.phase))


class Silk(object):
    """Its warp and its weft differ in colour, and the angle of view decides which one shows."""

    def __init__(self, warp, weft, thread):
        self.warp = warp
        self.weft = weft
        self.thread = thread

    def embroidery(self, point):
        edge = max(abs(point.x), abs(point.y))
        hem = 1.0 - smoothstep(0.008, 0.02, abs(abs(edge - 0.9) - 0.035))
        petals = length(point) - 0.42 - 0.14 * cos(6.0 * atan(point.y, point.x))
        return max(hem, 1.0 - smoothstep(0.006, 0.02, abs(abs(petals) - 0.05)))

    def shade(self, point, normal, view, light):
        dye = mix(self.weft, self.warp, smoothstep(0.35, 0.95, dot(normal, view)))
        dye = mix(dye, self.thread, self.embroidery(point))
        sheen = pow(max(dot(normal, normalize(light + view)), 0.0), 36.0)
        return dye * (0.25 + 0.85 * max(dot(normal, light), 0.0)) + (dye + 0.35) * sheen * 0.55


class Camera(object):
    def __init__(self, distance):
        self.distance = distance
        self.turn = mat3(1.0)

    def aim(self, spin, tilt):
        around = mat3(cos(spin), sin(spin), 0.0, -sin(spin), cos(spin), 0.0, 0.0, 0.0, 1.0)
        back = mat3(1.0, 0.0, 0.0, 0.0, cos(tilt), -sin(tilt), 0.0, sin(tilt), cos(tilt))
        self.turn = back * around

    def project(self, point):
        seen = self.turn * point
        return vec4(seen.xy * 2.6, -seen.z, self.distance - seen.z)


class Sheet(object):
    def __init__(self, cloth, gusts):
        self.cloth = cloth
        self.gusts = gusts
        self.camera = Camera(4.15)

    def animate(self, time):
        self.camera.aim(0.5 + time * 0.15, 0.7)
        for gust in self.gusts:
            gust.animate(time)

    def vertex(self, position):
        height = 0.0
        for gust in self.gusts:
            height += gust.lift(position)
        return self.camera.project(vec3(position, height))

    def fragment(self, position):
        slope = vec2(0.0)
        for gust in self.gusts:
            slope += gust.slope(position)
        normal = self.camera.turn * normalize(vec3(-slope, 1.0))
        light = normalize(vec3(-0.5, 0.8, 0.6))
        return self.cloth.shade(position, normal, vec3(0.0, 0.0, 1.0), light)


shader = Sheet(Silk(vec3(0.85, 0.1, 0.3), vec3(0.2, 0.15, 0.75), vec3(1.0, 0.78, 0.35)), [
    Gust(vec2(3.0, 1.5), 0.13, 1.4),
    Gust(vec2(-2.0, 5.0), 0.06, 1.9),
    Gust(vec2(9.0, 5.0), 0.018, 3.1),
])
