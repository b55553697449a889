"""The value of a `sampler2D`: its width and height in two bytes each, then rows of RGBA."""
from kindling.intrinsics import prim

HEADER = 4
LARGEST = 2048


def blank(width, height):
    if not (0 < width <= LARGEST and 0 < height <= LARGEST):
        raise ValueError("each side of a texture has from 1 to 2048 texels")
    data = bytearray('\0' * (HEADER + width * height * 4))
    data[0], data[1], data[2], data[3] = width & 255, width >> 8, height & 255, height >> 8
    return data


def _side(data, at):
    return data[at] | data[at + 1] << 8


def offset(data, x, y):
    """The offset of a texel. Coordinates wrap around."""
    width, height = _side(data, 0), _side(data, 2)
    return HEADER + (y % height * width + x % width) * 4


def byte(channel):
    return int(min(channel, 1.0) * 255.0 + 0.5) if channel > 0.0 else 0


def sample(data, u, v, channel):
    """Blends the four nearest texels."""
    x, y = u * _side(data, 0) - 0.5, v * _side(data, 2) - 0.5
    left, bottom = int(prim('float_floor', x)), int(prim('float_floor', y))
    below = _between(data, left, bottom, channel, x - left)
    above = _between(data, left, bottom + 1, channel, x - left)
    return (below + (above - below) * (y - bottom)) / 255.0


def _between(data, left, row, channel, share):
    first = data[offset(data, left, row) + channel]
    return first + (data[offset(data, left + 1, row) + channel] - first) * share
