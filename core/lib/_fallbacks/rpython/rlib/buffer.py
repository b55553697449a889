"""Bytes behind one interface, wherever they are kept."""
from rpython.rlib.objectmodel import specialize
from rpython.rlib.rawstorage import bytes_of, raw_storage_getitem
from rpython.rtyper.lltypesystem import lltype, rffi


class CannotRead(Exception):
    pass


class CannotWrite(Exception):
    pass


class Buffer(object):
    """A subclass gives `getlength`, `getitem` and, unless it is `readonly`, `setitem`."""
    _immutable_fields_ = ['readonly']

    def getlength(self):
        raise NotImplementedError

    def getitem(self, index):
        raise NotImplementedError

    def setitem(self, index, char):
        raise NotImplementedError

    def get_raw_address(self):
        raise ValueError("no raw buffer")

    def releasebuffer(self):
        pass

    def as_str(self):
        return self.getslice(0, 1, self.getlength())

    def getslice(self, start, step, size):
        return ''.join([self.getitem(start + i * step) for i in range(size)])

    def setslice(self, start, string):
        for i in range(len(string)):
            self.setitem(start + i, string[i])

    def setzeros(self, index, count):
        self.setslice(index, '\0' * count)

    @specialize.ll_and_arg(1)
    def typed_read(self, TP, byte_offset):
        with rffi.scoped_str2charp(self.getslice(byte_offset, 1, rffi.sizeof(TP))) as raw:
            return raw_storage_getitem(TP, raw, 0)

    @specialize.ll_and_arg(1)
    def typed_write(self, TP, byte_offset, value):
        if self.readonly:
            raise CannotWrite
        self.setslice(byte_offset, bytes_of(TP, value))

    def __len__(self):
        return self.getlength()

    def __getitem__(self, i):
        return self.getitem(i)

    def __setitem__(self, i, char):
        self.setitem(i, char)

    def __getslice__(self, start, stop):
        return self.getslice(start, 1, max(min(stop, self.getlength()) - start, 0))


class RawBuffer(Buffer):
    """A subclass gives `get_raw_address`."""

    def getitem(self, index):
        return self.get_raw_address()[index]

    def setitem(self, index, char):
        self.get_raw_address()[index] = char


class LLBuffer(RawBuffer):
    def __init__(self, raw_cdata, size):
        self.raw_cdata, self.size, self.readonly = raw_cdata, size, False

    def getlength(self):
        return self.size

    def get_raw_address(self):
        return self.raw_cdata


class RawByteBuffer(LLBuffer):
    def __init__(self, length):
        LLBuffer.__init__(self, lltype.malloc(rffi.CCHARP.TO, length), length)


class ByteBuffer(Buffer):
    def __init__(self, n):
        self.data, self.readonly = ['\0'] * n, False

    def getlength(self):
        return len(self.data)

    def getitem(self, index):
        return self.data[index]

    def setitem(self, index, char):
        self.data[index] = char


class StringBuffer(Buffer):
    def __init__(self, value):
        self.value, self.readonly = value, True

    def getlength(self):
        return len(self.value)

    def getitem(self, index):
        return self.value[index]

    def as_str(self):
        return self.value

    def get_raw_address(self):
        return rffi.str2charp(self.value)


class SubBuffer(Buffer):
    """A part of another buffer. A negative size reaches to its end."""

    def __init__(self, buffer, offset, size):
        self.readonly = buffer.readonly
        if isinstance(buffer, SubBuffer):
            available = max(buffer.getlength() - offset, 0)
            size = available if size < 0 else min(size, available)
            buffer, offset = buffer.buffer, buffer.offset + offset
        self.buffer, self.offset, self.size = buffer, offset, size

    def getlength(self):
        available = max(self.buffer.getlength() - self.offset, 0)
        return available if self.size < 0 else min(self.size, available)

    def getitem(self, index):
        return self.buffer.getitem(self.offset + index)

    def setitem(self, index, char):
        self.buffer.setitem(self.offset + index, char)

    def get_raw_address(self):
        return rffi.ptradd(self.buffer.get_raw_address(), self.offset)
