"""A ray-marched scene whose materials change class as it runs.

`animate` gives each body the next material every few seconds. That field can hold several classes,
so it becomes a type id among the uniforms, and `material.surface(...)` a branch on it.
"""
from kindling.shader import *

FAR = 14.0
SECONDS_PER_MATERIAL = 3.0


class Surface(object):
    """How one point answers to light."""

    def __init__(self, color, mirror, glow):
        self.color = color
        self.mirror = mirror
        self.glow = glow


class Material(object):
    def surface(self, point, facing):
        """`facing` is 1 where the surface faces the eye, and 0 at its outline."""
        raise NotImplementedError


class Metal(Material):
    def __init__(self, tint):
        self.tint = tint

    def surface(self, point, facing):
        return Surface(self.tint * 0.08, self.tint * 0.85, vec3(0.0))


class Porcelain(Material):
    def __init__(self, glaze, ink):
        self.glaze = glaze
        self.ink = ink

    def surface(self, point, facing):
        stripe = smoothstep(0.1, 0.4, sin(point.y * 16.0 + 2.0 * sin(point.x * 4.0)))
        sheen = 0.05 + 0.6 * pow(1.0 - facing, 4.0)
        return Surface(mix(self.glaze, self.ink, stripe), vec3(sheen), vec3(0.0))


class Ember(Material):
    def __init__(self, fire):
        self.fire = fire

    def surface(self, point, facing):
        warped = point * 5.0 + sin(point.yzx * 7.0)
        vein = 1.0 - smoothstep(0.0, 0.7, abs(dot(sin(warped), cos(warped.zxy))))
        return Surface(vec3(0.04), vec3(0.04), self.fire * (vein * vein + 0.08 * facing))


class Tiles(Material):
    def surface(self, point, facing):
        check = smoothstep(-0.08, 0.08, sin(point.x * 2.0) * sin(point.z * 2.0))
        color = mix(vec3(0.05, 0.06, 0.1), vec3(0.2, 0.19, 0.25), check)
        return Surface(color, vec3(0.12 + 0.5 * pow(1.0 - facing, 3.0)), vec3(0.0))


class Body(object):
    def __init__(self, center, material):
        self.center = center
        self.material = material

    def gap(self, point):
        """The distance from a point to the surface."""
        raise NotImplementedError

    def normal(self, point):
        raise NotImplementedError


class Ball(Body):
    def __init__(self, center, radius, material):
        Body.__init__(self, center, material)
        self.radius = radius

    def gap(self, point):
        return distance(point, self.center) - self.radius

    def normal(self, point):
        return normalize(point - self.center)


class Ring(Body):
    def __init__(self, center, radius, thickness, material):
        Body.__init__(self, center, material)
        self.radius = radius
        self.thickness = thickness
        self.axis = vec3(0.0, 1.0, 0.0)

    def from_core(self, point):
        offset = point - self.center
        in_plane = offset - self.axis * dot(offset, self.axis)
        return offset - normalize(in_plane) * self.radius

    def gap(self, point):
        return length(self.from_core(point)) - self.thickness

    def normal(self, point):
        return normalize(self.from_core(point))


class Floor(Body):
    def gap(self, point):
        return point.y - self.center.y

    def normal(self, point):
        return vec3(0.0, 1.0, 0.0)


class Sun(object):
    def __init__(self, direction, color):
        self.direction = normalize(direction)
        self.color = color

    def sky(self, ray):
        dusk = mix(vec3(0.9, 0.42, 0.25), vec3(0.05, 0.1, 0.32), smoothstep(-0.1, 0.55, ray.y))
        return dusk + self.color * pow(max(dot(ray, self.direction), 0.0), 40.0)


class Scene(object):
    def __init__(self, materials):
        self.materials = materials
        self.ball = Ball(vec3(0.0), 0.8, materials[0])
        self.ring = Ring(vec3(0.0), 1.25, 0.16, materials[1])
        self.moon = Ball(vec3(0.0), 0.3, materials[2])
        self.floor = Floor(vec3(0.0, -1.15, 0.0), Tiles())
        self.bodies = [self.ball, self.ring, self.moon, self.floor]
        self.sun = Sun(vec3(-0.6, 0.7, 0.5), vec3(2.0, 1.7, 1.3))
        self.eye = vec3(0.0, 0.8, 5.3)

    def animate(self, time):
        turn = int(time / SECONDS_PER_MATERIAL)
        for index in range(3):
            self.bodies[index].material = self.materials[(turn + index) % len(self.materials)]
        self.ring.axis = normalize(vec3(0.45 * cos(time * 0.7), 1.0, 0.45 * sin(time * 0.7 + 0.6)))
        self.moon.center = vec3(-1.8 * cos(time * 0.5 + 0.9), -0.85, 1.8 * sin(time * 0.5 + 0.9))

    def gap(self, point):
        least = FAR
        for body in self.bodies:
            least = min(least, body.gap(point))
        return least

    def nearest(self, point):
        found = self.bodies[0]
        for body in self.bodies:
            if body.gap(point) < found.gap(point):
                found = body
        return found

    def march(self, origin, ray):
        """How far the ray gets."""
        travelled = 0.02
        for _ in range(96):
            gap = self.gap(origin + ray * travelled)
            travelled += gap
            if gap < 0.0005 or travelled > FAR:
                break
        return travelled

    def sunlight(self, point):
        """1 in the open, and less the closer the way to the sun passes a body."""
        light, travelled = 1.0, 0.05
        for _ in range(20):
            gap = self.gap(point + self.sun.direction * travelled)
            light = min(light, 7.0 * gap / travelled)
            travelled += clamp(gap, 0.04, 0.4)
        return smoothstep(0.0, 1.0, light)

    def fragment(self, position):
        origin, ray = self.eye, normalize(vec3(position.x, position.y - 0.4, -2.3))
        color, weight = vec3(0.0), vec3(1.0)
        for _ in range(3):
            travelled = self.march(origin, ray)
            haze = smoothstep(4.0, FAR, travelled)
            color += weight * self.sun.sky(ray) * haze
            if travelled > FAR:
                break
            weight *= 1.0 - haze
            point = origin + ray * travelled
            body = self.nearest(point)
            normal = body.normal(point)
            surface = body.material.surface(point, clamp(-dot(ray, normal), 0.0, 1.0))
            lit = max(dot(normal, self.sun.direction), 0.0) * self.sunlight(point)
            light = self.sun.color * lit + vec3(0.2, 0.22, 0.35) * (1.0 + 0.5 * normal.y)
            color += weight * (surface.color * light + surface.glow)
            weight *= surface.mirror
            origin, ray = point, reflect(ray, normal)
        return sqrt(1.0 - exp(color * -1.3))


shader = Scene([
    Metal(vec3(1.0, 0.72, 0.35)),
    Porcelain(vec3(0.85, 0.85, 0.8), vec3(0.02, 0.08, 0.45)),
    Ember(vec3(4.0, 0.8, 0.12)),
])
