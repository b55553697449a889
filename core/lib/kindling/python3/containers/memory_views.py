"""`memoryview`, in one dimension.

Nothing tells when a view is dropped, so a view does not keep its bytearray from being resized.
"""
from kindling.hashing import hash_of
from kindling.python3 import py
from kindling.python3.model.objects import EQ, NE
from kindling.python3.modules.array.arrays import Array
from kindling.python3.modules.array.items import ITEM_TYPES
from kindling.python3.text.buffers import Buffer

_ITEM_TYPES = dict((kind.code, kind) for kind in ITEM_TYPES if kind.code != u'u')
_BYTE = _ITEM_TYPES[u'B']


class MemoryView(Buffer):
    """`start` and `stride` are in bytes of `source`, which is None once the view is released."""

    def __init__(self, source, item_type, start, stride, count):
        self.source = source
        self.item_type = item_type
        self.start = start
        self.stride = stride
        self.count = count

    def live(self):
        if self.source is None:
            raise py.error('ValueError', "operation forbidden on released memoryview object")
        last = max(self.start, self.start + (self.count - 1) * self.stride)
        if self.count > 0 and last + self.item_type.size > self.source.size():
            py.unsupported(u"a memoryview of a buffer that has been made shorter")
        return self.source

    def like(self, start, stride, count):
        return new_view(self.live(), self.item_type, start, stride, count, self.is_writable)

    def is_contiguous(self):
        return self.stride == self.item_type.size or self.count == 1

    def size(self):
        return self.length() * self.item_type.size

    def data(self):
        return self.part(0, self.size())

    def part(self, start, stop):
        source = self.live()
        if self.is_contiguous():
            return source.part(self.start + start, self.start + stop) if start < stop else ''
        return ''.join([self._bytes_at(i) for i in range(self.count)])[start:stop]

    def write(self, position, data):
        if not self.is_contiguous():
            raise py.error('BufferError', "memoryview: underlying buffer is not C-contiguous")
        if data:
            self.live().write(self.start + position, data)

    def _bytes_at(self, position):
        offset = self.start + position * self.stride
        return self.source.part(offset, offset + self.item_type.size)

    def item_at(self, position):
        data, bits = self._bytes_at(position), 0
        for i in range(len(data)):
            bits |= ord(data[i]) << 8 * i
        return self.item_type.value_of(bits)

    def as_list(self):
        return py.List([self.item_at(i) for i in range(self.length())])

    def length(self):
        self.live()
        return self.count

    def truth(self):
        return self.length() > 0

    def iterate(self):
        self.live()
        return py.SequenceIterator(self)

    def repr(self):
        return u'<%smemory at %s>' % (u'released ' if self.source is None else u'', self.address())

    def hash(self):
        self.live()
        if self.is_writable:
            raise py.error('ValueError', "cannot hash writable memoryview object")
        if self.item_type.size > 1:
            raise py.error('ValueError',
                           "memoryview: hashing is restricted to formats 'B', 'b' or 'c'")
        py.hash(self.source)
        return hash_of(self.data())

    def compare(self, operator, other):
        if not isinstance(other, Buffer) or not (operator == EQ or operator == NE):
            return None
        if self.source is None or isinstance(other, MemoryView) and other.source is None:
            return py.new_bool((self is other) == (operator == EQ))
        return self.as_list().compare(operator, view_of(other).as_list())

    def _position(self, key):
        if isinstance(key, py.Tuple):
            py.unsupported(u"a tuple as the index of a memoryview")
        if not py.is_index(key):
            raise py.error('TypeError', "memoryview: invalid slice key")
        position = py.to_index(key, 'IndexError')
        if not -self.length() <= position < self.count:
            raise py.error('IndexError', "index out of bounds on dimension 1")
        return position + self.count if position < 0 else position

    def _slice(self, key):
        first, _, step, count = key.bounds(self.length())
        return self.like(self.start + first * self.stride, self.stride * step, count)

    def get_item(self, key):
        return self._slice(key) if isinstance(key, py.Slice) else self.item_at(self._position(key))

    def _check_writable(self):
        self.live()
        if not self.is_writable:
            raise py.error('TypeError', "cannot modify read-only memory")

    def set_item(self, key, value):
        self._check_writable()
        if isinstance(key, py.Slice):
            self._slice(key)._copy_from(value)
            return
        offset, bits = self.start + self._position(key) * self.stride, self._bits_of(value)
        self.live().write(offset, ''.join([chr(bits >> 8 * i & 0xff)
                                           for i in range(self.item_type.size)]))

    def _bits_of(self, value):
        try:
            return self.item_type.bits_of(value)
        except py.Raised as raised:
            if raised.is_a('TypeError'):
                raise py.error('TypeError', "memoryview: invalid type for format '%s'",
                               self.item_type.code)
            if raised.is_a('OverflowError'):
                raise py.error('ValueError', "memoryview: invalid value for format '%s'",
                               self.item_type.code)
            raise

    def _copy_from(self, value):
        data, other, width = py.data_of(value), view_of(value), self.item_type.size
        if other.item_type is not self.item_type or other.count != self.count:
            raise py.error('ValueError',
                           "memoryview assignment: lvalue and rvalue have different structures")
        if self.is_contiguous():
            self.write(0, data)
            return
        for i in range(self.count):
            self.source.write(self.start + i * self.stride, data[i * width:(i + 1) * width])

    def del_item(self, key):
        self._check_writable()
        raise py.error('TypeError', "cannot delete memory")


class _WritableView(MemoryView):
    is_writable = True


def new_view(source, item_type, start, stride, count, is_writable):
    if is_writable:
        return _WritableView(source, item_type, start, stride, count)
    return MemoryView(source, item_type, start, stride, count)


def _item_type(code):
    if code not in _ITEM_TYPES:
        py.unsupported(u"a memoryview of the format '%s'" % code)
    return _ITEM_TYPES[code]


def view_of(source):
    if isinstance(source, MemoryView):
        return source.like(source.start, source.stride, source.count)
    if not isinstance(source, Buffer):
        raise py.error('TypeError', "memoryview: a bytes-like object is required, not '%T'", source)
    kind = _item_type(source.item_type.code) if isinstance(source, Array) else _BYTE
    return new_view(source, kind, 0, kind.size, source.size() // kind.size, source.is_writable)


MEMORYVIEW = py.builtin_type('memoryview', [MemoryView, _WritableView],
                             match_kind=py.MATCHES_SEQUENCE)
MEMORYVIEW.constructor('cls, /, object')(lambda cls, source: view_of(source))


def _attribute(name, read):
    @MEMORYVIEW.getter(name=name)
    def get(self):
        self.live()
        return read(self)


_attribute('obj', lambda self: self.source)
_attribute('format', lambda self: py.Str(self.item_type.code))
_attribute('itemsize', lambda self: py.Int(self.item_type.size))
_attribute('nbytes', lambda self: py.Int(self.size()))
_attribute('ndim', lambda self: py.Int(1))
_attribute('shape', lambda self: py.Tuple([py.Int(self.count)]))
_attribute('strides', lambda self: py.Tuple([py.Int(self.stride)]))
_attribute('readonly', lambda self: py.new_bool(not self.is_writable))
for _name in ('contiguous', 'c_contiguous', 'f_contiguous'):
    _attribute(_name, lambda self: py.new_bool(self.is_contiguous()))


@MEMORYVIEW.method('self, /, format, shape=')
def cast(self, given, shape):
    code, size = py.text_of(given, "cast() argument 'format' must be str, not %T"), self.size()
    if shape is not None:
        py.unsupported(u"a shape for a memoryview")
    if not self.is_contiguous():
        raise py.error('TypeError', "memoryview: casts are restricted to C-contiguous views")
    kind = _item_type(code)
    if kind.size > 1 and self.item_type.size > 1:
        raise py.error('TypeError', "memoryview: cannot cast between two non-byte formats")
    if size % kind.size != 0:
        raise py.error('TypeError', "memoryview: length is not a multiple of itemsize")
    return new_view(self.source, kind, self.start, kind.size, size // kind.size, self.is_writable)


@MEMORYVIEW.method
def tobytes(self):
    return self.as_bytes()


@MEMORYVIEW.method
def tolist(self):
    return self.as_list()


@MEMORYVIEW.method('self, /, *rest, **named')
def hex(self, rest, named):
    return py.call_with(py.get_attr(self.as_bytes(), u'hex'), rest, named)


@MEMORYVIEW.method
def toreadonly(self):
    return MemoryView(self.live(), self.item_type, self.start, self.stride, self.count)


@MEMORYVIEW.method
def release(self):
    self.source = None


@MEMORYVIEW.method
def __enter__(self):
    self.live()
    return self


@MEMORYVIEW.method('self, /, *details')
def __exit__(self, details):
    self.source = None
