"""Loops that are left in every way, swaps, and Python's integers."""
import math

from kindling.shader import *

PRIMES = [2, 3, 5, 7, 11, 13, 17]
PALETTE = [vec3(0.9, 0.2, 0.1), vec3(0.1, 0.7, 0.3), vec3(0.2, 0.3, 0.9)]


def noise(x, y):
    mixed = (x * 374761393 + y * 2654435761) & 0x7fffffff
    return ((mixed ^ mixed >> 13) * 1274126177 & 0xffff) / 65535.0


def first_product(limit, skipped):
    for a in range(2, 7):
        b = 0
        while True:
            b += 1
            if b == skipped:
                continue
            if a * b == limit:
                return a, b
            if b > a:
                break
    return -1, limit


def gcd(a, b):
    while b:
        a, b = b, a % b
    return a


def fold(point, turns):
    z = vec2(point)
    for turn in range(turns):
        z.x = abs(z.x) - 0.3
        if z.y < z.x:
            z.xy = z.yx
        z = z * 1.2
    return z


class Pattern(object):
    def __init__(self):
        self.shift = 0
        self.is_inverted = False
        self.weights = [0.1, 0.2, 0.3]

    def animate(self, time):
        self.shift = -int(time)
        self.is_inverted = not self.is_inverted
        self.weights[self.shift % 3] = time / 10

    def fragment(self, position):
        x, y = int(math.floor(position.x * 12)), int(math.floor(position.y * 12)) + self.shift
        a, b = first_product(abs(x * y), x % 4)
        red = (a * 7 + b) % 11 / 11.0
        green = (x // 5 + y // -3 + x % -5 + y // 4 + 12) / 24.0
        blue = gcd(x, y) / 24.0 + 0.5 + position.x % -0.25 + position.y // 0.5 * 0.05
        if x == 0:
            blue = 0.5 + round(position.y * 3.1) / 8
        elif x == 1 or x == 2:
            blue = noise(x, y)
        elif x == 3:
            blue = PRIMES[y % len(PRIMES)] / 17.0
        elif x == 4:
            return PALETTE[y % 3] * self.weights[(y + 1) % 3]
        elif x > 8:
            return vec3(fold(position, 3 - self.shift), (position.y ** 3 + 1) / 2)
        is_odd = (x + y) & 1 == 1
        color = vec3(red, green, blue)
        return 1 - color if is_odd != self.is_inverted and 0 <= y < 6 else color


shader = Pattern()
