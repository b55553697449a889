"""`struct`, with the native sizes of a 64-bit little-endian machine."""
from kindling import narrow_text
from kindling.python3 import py
from kindling.python3.containers.iterators import CountedIterator, counted_iterator_type
from kindling.python3.model.objects import Object
from kindling.python3.modules.struct.fields import ERROR, error, parse
from kindling.python3.text.sequences import argument_type
from rpython.rlib.rstring import StringBuilder

_MOST_CACHED = 100


class Struct(Object):
    def __init__(self, text):
        self.describe(text)

    def describe(self, text):
        self.fields, self.size = parse(text)
        self.text = text
        self.count = sum([field.count for field in self.fields])

    def check_count(self, count, function):
        if count != self.count:
            raise error("%s expected %d items for packing (got %d)" % (function, self.count, count))

    def packed(self, values, first):
        """The bytes of the values from `first` on."""
        result = StringBuilder(self.size)
        for field in self.fields:
            result.append_multiple_char('\0', field.offset - result.getlength())
            for _ in range(field.count):
                field.write(result, values[first])
                first += 1
        result.append_multiple_char('\0', self.size - result.getlength())
        return result.build()

    def unpacked(self, buffer, offset):
        data, values, done = buffer.part(offset, offset + self.size), [None] * self.count, 0
        for field in self.fields:
            for i in range(field.count):
                values[done] = field.read(data, field.offset + i * field.size)
                done += 1
        return py.Tuple(values)


class Records(CountedIterator):
    def __init__(self, layout, buffer):
        self.layout = layout
        self.buffer = buffer
        self.offset = 0

    def remaining(self):
        return (self.buffer.size() - self.offset) // self.layout.size

    def next_item(self):
        if self.remaining() <= 0:
            return None
        self.offset += self.layout.size
        return self.layout.unpacked(self.buffer, self.offset - self.layout.size)


def _format_text(obj):
    if isinstance(obj, py.Str):
        return narrow_text.encode(obj.value, 128) or py.encode(obj.value, u'ascii', u'strict')
    if not isinstance(obj, py.Bytes):
        raise py.error('TypeError', "Struct() argument 1 must be a str or bytes object, not %T",
                       obj)
    return obj.value


_cache = {}


def _compiled(obj):
    text = _format_text(obj)
    layout = _cache.get(text, None)
    if layout is None:
        if len(_cache) == _MOST_CACHED:
            _cache.clear()
        layout = _cache[text] = Struct(text)
    return layout


def _readable(obj):
    if not isinstance(obj, py.Buffer):
        raise py.error('TypeError', "a bytes-like object is required, not '%T'", obj)
    return obj


def _position(layout, buffer, offset, function, verb):
    size = buffer.size()
    if offset < 0 < offset + layout.size:
        raise error("%s to %s %d bytes at offset %d" % (
            "no space" if verb == "pack" else "not enough data", verb, layout.size, offset))
    if offset + size < 0 and offset < 0:
        raise error("offset %d out of range for %d-byte buffer" % (offset, size))
    position = offset + size if offset < 0 else offset
    if size - position < layout.size:
        raise error("%s requires a buffer of at least %s bytes for %sing %d bytes at offset %d "
                    "(actual buffer size is %d)" % (
                        function, py.Int(position).bigint().int_add(layout.size).str(), verb,
                        layout.size, position, size))
    return position


STRUCT = py.builtin_type('_struct.Struct', Struct, is_base=True)
STRUCT.constructor('cls, /, *rest, **named')(lambda cls, rest, named: py.make(Struct, cls, ''))
STRUCT.getter(name='format')(lambda self: py.Str(py.widened(self.text)))
STRUCT.getter(name='size')(lambda self: py.Int(self.size))
counted_iterator_type('_struct.unpack_iterator', Records)


@STRUCT.method('self, /, format')
def __init__(self, text):
    self.describe(_format_text(text))


@STRUCT.method('self, /, *values')
def pack(self, values):
    self.check_count(len(values.items), "pack")
    return py.Bytes(self.packed(values.items, 0))


@STRUCT.method('self, /, *values')
def pack_into(self, values):
    items = values.items
    if len(items) < 2:
        raise error("pack_into expected %s argument" % ("offset" if items else "buffer"))
    self.check_count(len(items) - 2, "pack_into")
    buffer = items[0]
    if not isinstance(buffer, py.Buffer) or not buffer.is_writable:
        raise py.error('TypeError', "argument must be read-write bytes-like object, not %s",
                       argument_type(buffer))
    offset = py.to_index(items[1], 'IndexError')
    _position(self, buffer, offset, "pack_into", "pack")
    data = self.packed(items, 2)
    # Converting the values may have shortened the buffer.
    buffer.write(_position(self, buffer, offset, "pack_into", "pack"), data)


@STRUCT.method
def unpack(self, source):
    buffer = _readable(source)
    if buffer.size() != self.size:
        raise error("unpack requires a buffer of %d bytes" % self.size)
    return self.unpacked(buffer, 0)


@STRUCT.method('self, /, buffer, offset=')
def unpack_from(self, source, offset):
    buffer, start = _readable(source), 0 if offset is None else py.to_index(offset)
    return self.unpacked(buffer, _position(self, buffer, start, "unpack_from", "unpack"))


@STRUCT.method
def iter_unpack(self, source):
    if self.size == 0:
        raise error("cannot iteratively unpack with a struct of length 0")
    buffer = _readable(source)
    if buffer.size() % self.size:
        raise error("iterative unpacking requires a buffer of a multiple of %d bytes" % self.size)
    return Records(self, buffer)


MODULE = py.builtin_module('struct')
MODULE.constant('Struct', lambda: STRUCT)
MODULE.constant('error', lambda: ERROR)
MODULE.function(name='calcsize')(lambda text: py.Int(_compiled(text).size))
MODULE.function('format, /, *values', name='pack')(
    lambda text, values: pack(_compiled(text), values))
MODULE.function('format, /, *values', name='pack_into')(
    lambda text, values: pack_into(_compiled(text), values))
MODULE.function(name='unpack')(lambda text, source: unpack(_compiled(text), source))
MODULE.function('format, /, buffer, offset=', name='unpack_from')(
    lambda text, source, offset: unpack_from(_compiled(text), source, offset))
MODULE.function(name='iter_unpack')(lambda text, source: iter_unpack(_compiled(text), source))
