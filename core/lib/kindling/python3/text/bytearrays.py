"""`bytearray`."""
from kindling.intrinsics import get_item, set_item
from kindling.python3 import py
from kindling.python3.text import sequences
from kindling.python3.text.byte_sources import (
    collected, iterator_or_none, sequence_bytes, source_bytes)
from kindling.python3.text.byte_stores import ByteStore
from kindling.python3.text.bytes import (
    BinaryKind, BytesIterator, ByteString, add_binary_kind, byte_value)


class ByteArray(ByteStore, ByteString):
    is_writable = True
    out_of_range = "bytearray index out of range"

    def __init__(self, data):
        self.fill(data)

    def byte_at(self, position):
        return get_item(self.memory, position)

    def like(self, data):
        return ByteArray(data)

    def repr(self):
        from kindling.python3.text.escapes import quoted
        literal = quoted(py.widened(self.data()), True)
        if literal[0] == u'"':
            literal = literal.replace(u"'", u"\\'")
        return py.type_of(self).name + u'(b' + literal + u')'

    def iterate(self):
        return ByteArrayIterator(self)

    def _index(self, key):
        if isinstance(key, py.Int):
            return key
        if not py.is_index(key):
            raise self.wrong_index(key)
        return py.Int(py.to_index(key, 'IndexError'))

    def set_item(self, key, value):
        if isinstance(key, py.Slice):
            self._set_slice(key.resolved(), value)
            return
        index, byte = self._index(key), byte_value(value)
        set_item(self.memory, sequences.position_of(index, self.used, self.out_of_range), byte)

    def _set_slice(self, key, value):
        key.bounds(self.used)
        if isinstance(value, py.Str) or isinstance(value, py.Float) or py.is_index(value):
            raise py.error('TypeError',
                           "can assign only bytes, buffers, or iterables of ints in range(0, 256)")
        data = sequence_bytes(value, "bytearray")
        start, _, step, count = key.bounds(self.used)
        if step == 1:
            self.splice(start, start + count, data)
        elif not data:
            self.delete_items(start, step, count, 1)
        elif len(data) != count:
            raise py.error('ValueError', "attempt to assign bytes of size %d to extended slice of "
                           "size %d", len(data), count)
        else:
            for i in range(count):
                set_item(self.memory, start + i * step, ord(data[i]))

    def del_item(self, key):
        if isinstance(key, py.Slice):
            start, _, step, count = key.resolved().bounds(self.used)
            self.delete_items(start, step, count, 1)
        else:
            position = sequences.position_of(self._index(key), self.used, self.out_of_range)
            self.splice(position, position + 1, '')

    def repeat(self, count):
        return ByteArray(self.repeated(count))

    def repeat_in_place(self, count):
        self.fill(self.repeated(count))
        return self

    def concat_in_place(self, other):
        self.splice(self.used, self.used, self.addend(other))
        return self


class ByteArrayIterator(BytesIterator):
    pass


BYTEARRAY = py.builtin_type('bytearray', ByteArray, is_base=True, is_hashable=False)
py.builtin_type('bytearray_iterator', ByteArrayIterator)


class ByteArrayKind(BinaryKind):
    type = BYTEARRAY

    @staticmethod
    def wrap(data):
        return ByteArray(data)

    @staticmethod
    def unchanged(string):
        return ByteArray(string.data())


add_binary_kind(ByteArrayKind)
BYTEARRAY.method('self', name='copy')(ByteArrayKind.unchanged)


@BYTEARRAY.constructor('cls, /, *rest, **named')
def new_bytearray(cls, rest, named):
    return py.make(ByteArray, cls, '')


@BYTEARRAY.method('self, /, source=, encoding=, errors=')
def __init__(self, source, encoding, errors):
    self.used = 0
    self.fill(source_bytes(source, encoding, errors, "bytearray"))


@BYTEARRAY.method
def append(self, item):
    byte = byte_value(item)
    self.resize(self.used + 1)
    set_item(self.memory, self.used - 1, byte)


@BYTEARRAY.method
def extend(self, iterable):
    if isinstance(iterable, py.Buffer):
        data = iterable.data()
    else:
        iterator = iterator_or_none(iterable)
        if iterator is None:
            raise py.error('TypeError', "can't extend bytearray with %T", iterable)
        data = collected(iterator, "byte must be in range(0, 256)")
    self.splice(self.used, self.used, data)


@BYTEARRAY.method
def insert(self, index, item):
    position, byte = py.to_index(index), byte_value(item)
    position = max(position + self.used, 0) if position < 0 else min(position, self.used)
    self.splice(position, position, chr(byte) + '')


@BYTEARRAY.method
def pop(self, index=None):
    key = py.Int(-1 if index is None else py.to_index(index))
    if self.used == 0:
        raise py.error('IndexError', "pop from empty bytearray")
    position = sequences.position_of(key, self.used, "pop index out of range")
    byte = self.byte_at(position)
    self.splice(position, position + 1, '')
    return py.Int(byte)


@BYTEARRAY.method
def remove(self, value):
    byte = byte_value(value)
    position = self.data().find(chr(byte))
    if position < 0:
        raise py.error('ValueError', "value not found in bytearray")
    self.splice(position, position + 1, '')


@BYTEARRAY.method
def clear(self):
    self.fill('')


@BYTEARRAY.method
def reverse(self):
    self.reverse_items(1)
