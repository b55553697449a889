"""The class of `array.array`, whose items lie in bytes with the lowest first."""
from kindling.intrinsics import get_item, prim, set_item
from kindling.python3 import py
from kindling.python3.model.objects import EQ, NE, Iterator
from kindling.python3.text import sequences
from kindling.python3.text.buffers import Buffer
from kindling.python3.text.byte_stores import ByteStore
from rpython.rlib import jit

_CANNOT_READ = "array index out of range"
_CANNOT_ASSIGN = "array assignment index out of range"


class Array(ByteStore, Buffer):
    _immutable_fields_ = ['item_type']
    is_writable = True

    def __init__(self, item_type, data):
        self.item_type = item_type
        self.fill(data)

    def width(self):
        return jit.promote(self.item_type).size

    def length(self):
        return self.used >> prim('int_ctz', self.width())

    def truth(self):
        return self.used != 0

    @jit.unroll_safe
    def item_at(self, position):
        width, bits = self.width(), 0
        for i in range(width):
            bits |= get_item(self.memory, position * width + i) << 8 * i
        return self.item_type.value_of(bits)

    @jit.unroll_safe
    def store(self, position, bits):
        width = self.width()
        for i in range(width):
            set_item(self.memory, position * width + i, bits >> 8 * i & 0xff)

    def append(self, item):
        bits = self.item_type.bits_of(item)
        self.resize(self.used + self.width())
        self.store(self.length() - 1, bits)

    def items(self):
        return [self.item_at(position) for position in range(self.length())]

    def text(self):
        return u''.join([py.str(item) for item in self.items()])

    def repr(self):
        head = u"%s('%s'" % (py.type_of(self).name, self.item_type.code)
        if self.used == 0:
            return head + u')'
        contents = py.Str(self.text()) if self.item_type.code == u'u' else py.List(self.items()[:])
        return head + u', ' + contents.repr() + u')'

    def compare(self, operator, other):
        if not isinstance(other, Array):
            return None
        for position in range(min(self.length(), other.length())):
            mine, theirs = self.item_at(position), other.item_at(position)
            if not py.holds(EQ, mine, theirs):
                if operator == EQ or operator == NE:
                    return py.new_bool(operator == NE)
                return py.compare(operator, mine, theirs)
        return py.order_result(operator, cmp(self.length(), other.length()))

    def iterate(self):
        return ArrayIterator(self)

    def _index(self, key):
        if isinstance(key, py.Int):
            return key
        if not py.is_index(key):
            raise py.error('TypeError', "array indices must be integers")
        return py.Int(py.to_index(key, 'IndexError'))

    def get_item(self, key):
        if not isinstance(key, py.Slice):
            index = self._index(key)
            return self.item_at(sequences.position_of(index, self.length(), _CANNOT_READ))
        start, _, step, count = key.resolved().bounds(self.length())
        if step == 1:
            return Array(self.item_type, self.run(start, count))
        return Array(self.item_type, ''.join([self.run(start + i * step, 1) for i in range(count)]))

    def run(self, start, count):
        """The bytes of some adjacent items."""
        return self.part(start * self.width(), (start + count) * self.width())

    def set_item(self, key, value):
        if isinstance(key, py.Slice):
            self._set_slice(key.resolved(), value)
            return
        index = self._index(key)
        sequences.position_of(index, self.length(), _CANNOT_ASSIGN)
        bits = self.item_type.bits_of(value)
        # Converting the value may have shortened the array.
        self.store(sequences.position_of(index, self.length(), _CANNOT_ASSIGN), bits)

    def _set_slice(self, key, value):
        start, _, step, count = key.bounds(self.length())
        data, width = self._alike(value, 'assign', 'array slice').data(), self.width()
        if step == 1:
            self.splice(start * width, (start + count) * width, data)
        elif not data:
            self.delete_items(start, step, count, width)
        elif len(data) != count * width:
            raise py.error('ValueError', "attempt to assign array of size %d to extended slice of "
                           "size %d", len(data) // width, count)
        else:
            for i in range(count):
                self.write((start + i * step) * width, data[i * width:(i + 1) * width])

    def del_item(self, key):
        if isinstance(key, py.Slice):
            start, _, step, count = key.resolved().bounds(self.length())
            self.delete_items(start, step, count, self.width())
        else:
            index = self._index(key)
            self.delete(sequences.position_of(index, self.length(), _CANNOT_ASSIGN))

    def delete(self, position):
        self.delete_items(position, 1, 1, self.width())

    def _alike(self, other, verb, target):
        if not isinstance(other, Array):
            raise py.error('TypeError', 'can only %s array (not "%T") to %s', verb, other, target)
        if other.item_type is not self.item_type:
            raise py.error('TypeError', "bad argument type for built-in operation")
        return other

    def concat(self, other):
        return Array(self.item_type, self.data() + self._alike(other, 'append', 'array').data())

    def concat_in_place(self, other):
        if not isinstance(other, Array):
            raise py.error('TypeError', 'can only extend array with array (not "%T")', other)
        if other.item_type is not self.item_type:
            raise py.error('TypeError', "can only extend with array of same kind")
        self.splice(self.used, self.used, other.data())
        return self

    def repeat(self, count):
        return Array(self.item_type, self.repeated(count))

    def repeat_in_place(self, count):
        self.fill(self.repeated(count))
        return self


class ArrayIterator(Iterator):
    def __init__(self, source):
        self.source = source
        self.position = 0

    def next_item(self):
        position = self.position
        if position >= self.source.length():
            self.position = sequences.LARGEST
            return None
        self.position = position + 1
        return self.source.item_at(position)
