"""Packing values into bytes at import time. The native layout is that of a 64-bit machine."""
import _host

_SIZES = dict(zip('xcs?bBhHiIlLqQfdP', [1, 1, 1, 1, 1, 1, 2, 2, 4, 4, 4, 4, 8, 8, 4, 8, 8]))


class error(Exception):
    pass


def _layout(format):
    """The `(code, offset, size)` of each value, the whole size, and the step of the byte order."""
    order = format[:1] if format[:1] in tuple('=<>!') else '@'
    fields, offset, count = [], 0, ''
    for code in ''.join(format.split()).lstrip(order):
        if code.isdigit():
            count += code
            continue
        if code not in _SIZES:
            raise error("bad char in struct format")
        size, repeats, count = _SIZES[code], int(count or 1), ''
        if order == '@':
            size = 8 if code in 'lL' else size
            offset += -offset % size
        if code == 's':
            size, repeats = repeats, 1
        if code != 'x':
            fields += [(code, offset + index * size, size) for index in range(repeats)]
        offset += size * repeats
    return fields, offset, -1 if order in '>!' else 1


def _bits(code, size, value):
    if code in 'fd':
        return (_host.float_to_bits if code == 'd' else _host.float_to_single_bits)(value)
    if code == '?':
        return int(bool(value))
    lowest = -1 << 8 * size - 1 if code.islower() else 0
    if not isinstance(value, (int, long)) or not lowest <= long(value) < lowest + (1 << 8 * size):
        raise error("'%s' format can't hold %r" % (code, value))
    return long(value)


def _value(code, size, bits):
    if code in 'fd':
        return (_host.bits_to_float if code == 'd' else _host.single_bits_to_float)(bits)
    if code == '?':
        return bits != 0
    is_negative = code.islower() and bits >> 8 * size - 1
    return int(bits - (1 << 8 * size) if is_negative else bits)


def calcsize(format):
    return _layout(format)[1]


def pack(format, *values):
    fields, total, step = _layout(format)
    if len(values) != len(fields):
        raise error("pack expected %d items for packing (got %d)" % (len(fields), len(values)))
    data = bytearray(total)
    for (code, offset, size), value in zip(fields, values):
        if code in 'cs':
            data[offset:offset + size] = value[:size].ljust(size, '\0')
        else:
            bits = _bits(code, size, value)
            data[offset:offset + size] = [bits >> 8 * at & 0xff for at in range(size)][::step]
    return str(data)


def unpack(format, data):
    fields, total, step = _layout(format)
    if len(data) != total:
        raise error("unpack requires a string argument of length %d" % total)
    values = []
    for code, offset, size in fields:
        piece = str(data[offset:offset + size])
        if code not in 'cs':
            bits = sum([ord(byte) << 8 * at for at, byte in enumerate(piece[::step])])
            piece = _value(code, size, bits)
        values.append(piece)
    return tuple(values)


def unpack_from(format, data, offset=0):
    start = max(offset + len(data), 0) if offset < 0 else offset
    return unpack(format, data[start:start + calcsize(format)])


class Struct(object):
    def __init__(self, format):
        self.format, self.size = format, calcsize(format)

    def pack(self, *values):
        return pack(self.format, *values)

    def unpack(self, data):
        return unpack(self.format, data)

    def unpack_from(self, data, offset=0):
        return unpack_from(self.format, data, offset)
