"""Each operation on ints whose values pass 32 bits. A row of the picture tries one."""
from kindling.shader import *


def low_byte(n):
    return (n & 255) / 255.0


def collatz_peak(n):
    peak = n
    for _ in range(40):
        n = n * 3 + 1 if n & 1 else n >> 1
        peak = max(peak, n)
    return peak


def swapped(a, b, turns):
    for _ in range(turns):
        a, b = b, a * 1000 + b
    return a


class Wide(object):
    def __init__(self):
        self.animate(0.0)

    def animate(self, time):
        self.largest, self.smallest, self.scale = 0x7fffffff, -0x80000000, 100003

    def result(self, row, x):
        big = x * 0x123456789 + 77
        if row == 0:
            return big * big
        if row == 1:
            return big // 1000003 + big % -999983
        if row == 2:
            return (big * 4099) // (x * 0x10000001 - 3) + (big * 12345) % (x * 0x40000001 + 5)
        if row == 3:
            return (x << (x + 32)) + (big >> (x + 32))
        if row == 4:
            return (big ^ 0x5555555555555555 | x << 40) & -big
        if row == 5:
            return (big < 0x400000000) + 2 * (big >= -0x400000000) + 4 * (big * 0x100000000 == 0)
        if row == 6:
            return min(big, 0x500000000) - abs(big)
        if row == 7:
            return (self.largest + x) // 3 + (self.smallest - x) // 5
        if row == 8:
            return self.smallest // (x | 1) + self.smallest % 7 + self.smallest // -1
        if row == 9:
            return self.scale * self.scale * x
        if row == 10:
            return collatz_peak(0x3fffffff + x)
        if row == 11:
            return swapped(x, 7, x // 8 + 8)
        if row == 12:
            return int(x * 17179869184.0) + 5
        if row == 13:
            return int(float(big) / 4294967296.0 * 3.0 + 0.25)
        if row == 14:
            return (x * 2654435761 & 0xffffffff) // 3
        total = 0
        for turn in range(x + 40):
            total += 0x7654321 + turn
        return total

    def fragment(self, position):
        x, row = int(floor(position.x * 32.0)), int(position.y * 8.0 + 8.0)
        n = self.result(row, x)
        return vec3(low_byte(n * 37), low_byte(n >> 29), low_byte(n % 251 + (n >> 56)))


shader = Wide()
