"""Packing values into bytes at import time. The native layout is that of a 64-bit machine."""
from _packing import calcsize, pack, unpack


class error(Exception):
    pass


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
