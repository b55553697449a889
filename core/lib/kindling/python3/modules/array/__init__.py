"""`array`, with the sizes of a 64-bit little-endian machine."""
from kindling.python3 import py
from kindling.python3.model.types import MATCHES_SEQUENCE
from kindling.python3.modules.array.arrays import Array, ArrayIterator
from kindling.python3.modules.array.items import CODES, ITEM_TYPES
from kindling.python3.text import sequences

ARRAY = py.builtin_type('array.array', Array, is_base=True, is_hashable=False,
                        match_kind=MATCHES_SEQUENCE)
py.builtin_type('array.arrayiterator', ArrayIterator)

MODULE = py.builtin_module('array')
MODULE.constant('array', lambda: ARRAY)
MODULE.constant('ArrayType', lambda: ARRAY)
MODULE.constant('typecodes', lambda: py.Str(CODES))


def _item_type(code):
    if not isinstance(code, py.Str) or len(code.value) != 1:
        raise py.error('TypeError', "array() argument 1 must be a unicode character, not %s",
                       sequences.argument_type(code))
    if code.value not in CODES:
        raise py.error('ValueError',
                       "bad typecode (must be b, B, u, h, H, i, I, l, L, q, Q, f or d)")
    return ITEM_TYPES[CODES.find(code.value)]


@ARRAY.constructor('cls, typecode, initializer=, /, **named')
def new_array(cls, typecode, initializer, named):
    if cls is ARRAY and named is not None and named.length() > 0:
        raise py.error('TypeError', "array.array() takes no keyword arguments")
    self = py.make(Array, cls, _item_type(typecode), '')
    code = self.item_type.code
    if initializer is None:
        return self
    if code != u'u' and isinstance(initializer, py.Str):
        raise py.error('TypeError', "cannot use a str to initialize an array with typecode '%s'",
                       code)
    if code != u'u' and isinstance(initializer, Array) and initializer.item_type.code == u'u':
        raise py.error('TypeError', "cannot use a unicode array to initialize an array with "
                       "typecode '%s'", code)
    if isinstance(initializer, py.Buffer) and initializer.is_byte_string:
        frombytes(self, initializer)
    else:
        _append_all(self, initializer)
    return self


def _append_all(self, iterable):
    iterator = py.iterate(iterable)
    while True:
        item = py.next_item(iterator)
        if item is None:
            return
        self.append(item)


def _copy(self):
    return Array(self.item_type, self.data())


def _find(self, value, position, stop):
    while position < min(stop, self.length()):
        if py.equal(self.item_at(position), value):
            return position
        position += 1
    return -1


def _clamped(self, position):
    return max(position + self.length(), 0) if position < 0 else min(position, self.length())


ARRAY.getter(name='typecode')(lambda self: py.new_str(self.item_type.code))
ARRAY.getter(name='itemsize')(lambda self: py.Int(self.width()))
ARRAY.method('self, item', name='append')(lambda self, item: self.append(item))
ARRAY.method('self', name='reverse')(lambda self: self.reverse_items(self.width()))
ARRAY.method('self', name='tobytes')(lambda self: self.as_bytes())
ARRAY.method('self', name='tolist')(lambda self: py.List(self.items()[:]))
ARRAY.method('self', name='__copy__')(_copy)
ARRAY.method('self, memo', name='__deepcopy__')(lambda self, memo: _copy(self))


@ARRAY.method
def extend(self, iterable):
    if isinstance(iterable, Array):
        self.concat_in_place(iterable)
    else:
        _append_all(self, iterable)


@ARRAY.method
def insert(self, index, item):
    wanted, bits = py.to_index(index), self.item_type.bits_of(item)
    position = _clamped(self, wanted)
    self.splice(position * self.width(), position * self.width(), '\0' * self.width())
    self.store(position, bits)


@ARRAY.method
def pop(self, index=None):
    key = py.Int(-1 if index is None else py.to_index(index))
    if self.used == 0:
        raise py.error('IndexError', "pop from empty array")
    position = sequences.position_of(key, self.length(), "pop index out of range")
    item = self.item_at(position)
    self.delete(position)
    return item


@ARRAY.method
def remove(self, value):
    position = _find(self, value, 0, sequences.LARGEST)
    if position < 0:
        raise py.error('ValueError', "array.remove(x): x not in array")
    if position < self.length():
        self.delete(position)


@ARRAY.method
def index(self, value, start=None, stop=None):
    first = 0 if start is None else _clamped(self, py.to_clamped_index(start))
    last = sequences.LARGEST if stop is None else _clamped(self, py.to_clamped_index(stop))
    position = _find(self, value, first, last)
    if position < 0:
        raise py.error('ValueError', "array.index(x): x not in array")
    return py.Int(position)


@ARRAY.method
def count(self, value):
    return py.Int(len([item for item in self.items() if py.equal(item, value)]))


@ARRAY.method
def byteswap(self):
    self.reverse_items(1)
    self.reverse_items(self.width())


@ARRAY.method
def frombytes(self, source):
    data = py.data_of(source)
    if isinstance(source, Array) and source.width() != 1:
        raise py.error('TypeError', "a bytes-like object is required")
    if len(data) % self.width():
        raise py.error('ValueError', "bytes length not a multiple of item size")
    self.splice(self.used, self.used, data)


@ARRAY.method
def fromlist(self, items):
    if not isinstance(items, py.List):
        raise py.error('TypeError', "arg must be list")
    addition = Array(self.item_type, '')
    _append_all(addition, items)
    self.concat_in_place(addition)


@ARRAY.method
def fromfile(self, file, count):
    size = py.to_index(count) * self.width()
    if size < 0:
        raise py.error('ValueError', "negative count")
    data = py.call_method(file, u'read', py.Int(size))
    if not isinstance(data, py.Bytes):
        raise py.error('TypeError', "read() didn't return bytes")
    frombytes(self, data)
    if data.size() != size:
        raise py.error('EOFError', "read() didn't return enough bytes")


@ARRAY.method
def tofile(self, file):
    if self.used > 0:
        py.call_method(file, u'write', self.as_bytes())


def _check_unicode(self, method):
    if self.item_type.code != u'u':
        raise py.error('ValueError', "%s() may only be called on unicode type arrays", method)


@ARRAY.method
def fromunicode(self, string):
    sequences.text_argument(string, "fromunicode() argument")
    _check_unicode(self, "fromunicode")
    _append_all(self, string)


@ARRAY.method
def tounicode(self):
    _check_unicode(self, "tounicode")
    return py.Str(self.text())
