"""Bytes-like objects."""
from kindling.python3 import py
from kindling.python3.model.objects import Object


class Buffer(Object):
    _attrs_ = ()

    # Whether this is a `bytes` or a `bytearray`.
    is_byte_string = False
    is_writable = False

    def data(self):
        """-> str"""
        raise AssertionError

    def size(self):
        """The number of bytes."""
        raise AssertionError

    def part(self, start, stop):
        """-> str. The bounds are in bytes, and within the size."""
        raise AssertionError

    def write(self, position, data):
        """Overwrites bytes that a writable buffer has."""
        raise AssertionError

    def as_bytes(self):
        return py.Bytes(self.data())

    def decoded(self, encoding, errors):
        """A method, so that a program that can have no buffer has no decoders."""
        return py.decode(self.data(), encoding, errors) if self.size() > 0 else u''


def data_of(obj):
    if not isinstance(obj, Buffer):
        raise py.error('TypeError', "a bytes-like object is required, not '%T'", obj)
    return obj.data()
