"""`bytes`, and the operators that it shares with `bytearray`."""
from kindling.hashing import hash_of
from kindling.python3 import py
from kindling.python3.model.functions import BuiltinFunction
from kindling.python3.model.gateway import describe
from kindling.python3.model.names import Mentions
from kindling.python3.model.objects import EQ, NE, Iterator
from kindling.python3.text import sequences
from kindling.python3.text.buffers import Buffer, data_of
from kindling.python3.text.demand import refuse_bytes, wants_bytes
from kindling.strings import _compare
from rpython.rlib.objectmodel import we_are_translated


class ByteString(Buffer):
    _attrs_ = ()
    is_byte_string = True

    def byte_at(self, position):
        raise AssertionError

    def like(self, data):
        """A new instance of the same built-in type."""
        raise AssertionError

    def length(self):
        return self.size()

    def truth(self):
        return self.size() != 0

    def compare(self, operator, other):
        if not (isinstance(other, ByteString) or self.is_writable and isinstance(other, Buffer)):
            return None
        if operator == EQ or operator == NE:
            return py.new_bool((self.data() == data_of(other)) == (operator == EQ))
        return py.order_result(operator, cmp(_compare(self.data(), data_of(other)), 0))

    def get_item(self, key):
        if not isinstance(key, py.Int):
            if isinstance(key, py.Slice):
                return self.like(self.sliced(key))
            if not py.is_index(key):
                raise self.wrong_index(key)
            key = py.Int(py.to_index(key, 'IndexError'))
        return py.Int(self.byte_at(sequences.position_of(key, self.size(), self.out_of_range)))

    def sliced(self, key):
        key = key.resolved()
        start, _, step, count = key.bounds(self.size())
        return self.part(start, start + count) if step == 1 else sequences.sliced(self.data(), key)

    def wrong_index(self, key):
        return py.error('TypeError', "%s indices must be integers or slices, not %T",
                        "bytearray" if self.is_writable else "byte", key)

    def contains(self, item):
        part = chr(byte_value(item)) + '' if py.is_index(item) else data_of(item)
        return part in self.data()

    def concat(self, other):
        return self.like(self.data() + self.addend(other))

    def addend(self, other):
        if not isinstance(other, Buffer):
            raise py.error('TypeError', "can't concat %T to %T", other, self)
        return other.data()

    def mod(self, other):
        if not wants_bytes():
            return refuse_bytes()
        from kindling.python3.text.byte_formats import interpolate_bytes
        return self.like(interpolate_bytes(self.data(), other))

    def rmod(self, other):
        return other.mod(self) if py.is_subtype(py.type_of(other), self.builtin_class) else None


class Bytes(ByteString):
    _immutable_fields_ = ['value']
    out_of_range = "index out of range"

    def __init__(self, value):
        self.value = value
        if not we_are_translated():
            Mentions.has_bytes = True

    def data(self):
        return self.value

    def size(self):
        return len(self.value)

    def part(self, start, stop):
        return self.value[start:stop]

    def byte_at(self, position):
        return ord(self.value[position])

    def like(self, data):
        return Bytes(data)

    def repr(self):
        from kindling.python3.text.escapes import quoted
        return u'b' + quoted(py.widened(self.value), True)

    def hash(self):
        return hash_of(self.value)

    def iterate(self):
        return BytesIterator(self)

    def repeat(self, count):
        times = sequences.repetitions(len(self.value), count, "repeated bytes are too long")
        return self if times == 1 and type(self) is Bytes else Bytes(self.value * times)


class BytesIterator(Iterator):
    def __init__(self, source):
        self.source = source
        self.position = 0

    def next_item(self):
        position = self.position
        if position >= self.source.size():
            # A bytearray that grows later must not revive its iterator.
            self.position = sequences.LARGEST
            return None
        self.position = position + 1
        return py.Int(self.source.byte_at(position))


def byte_value(obj, message="byte must be in range(0, 256)"):
    value = obj.value if isinstance(obj, py.Int) else py.to_clamped_index(obj)
    if not 0 <= value < 256:
        raise py.error('ValueError', message)
    return value


class BinaryKind(object):
    is_text = False

    @staticmethod
    def value(string):
        return string.data()

    @staticmethod
    def operand(obj, message_format):
        return data_of(obj)

    @staticmethod
    def sought(obj):
        """The argument of a search, which may be one byte as an integer."""
        if isinstance(obj, Buffer):
            return obj.data()
        if not py.is_index(obj):
            raise py.error('TypeError', "argument should be integer or bytes-like object, not '%T'",
                           obj)
        return chr(byte_value(obj)) + ''


def add_binary_kind(kind):
    "NOT_RPYTHON"
    sequences.add_kind(kind)
    kind.type.methods_in('kindling.python3.text.hexadecimal', 'hex fromhex')
    kind.type.methods_in('kindling.python3.text.translation', 'translate maketrans')
    kind.type.methods_in('kindling.python3.text.codec_methods', 'decode')


BYTES = py.builtin_type('bytes', Bytes, is_base=True)
py.builtin_type('bytes_iterator', BytesIterator)


class BytesKind(BinaryKind):
    type = BYTES

    @staticmethod
    def wrap(data):
        return Bytes(data)

    @staticmethod
    def unchanged(string):
        return string if type(string) is Bytes else Bytes(string.data())


def _refuse(rest, named):
    refuse_bytes()


def _define_methods():
    """Without `wants_bytes`, each method that the program names only ends the run."""
    if wants_bytes():
        return add_binary_kind(BytesKind)
    refusal = BuiltinFunction(*describe(_refuse, 'bytes', '*rest, **named'))
    for name in sequences.shared_names() + 'hex fromhex translate maketrans decode'.split():
        BYTES.constant(name, lambda: refusal)


BYTES.read_later(_define_methods)
BYTES.method('self', name='__bytes__')(BytesKind.unchanged)
BYTES.method('self', name='__getnewargs__')(lambda self: py.Tuple([Bytes(self.value)]))


@BYTES.constructor('cls, /, source=, encoding=, errors=')
def new_bytes(cls, source, encoding, errors):
    if not wants_bytes():
        return refuse_bytes()
    from kindling.python3.text.byte_sources import own_bytes, source_bytes
    own = own_bytes(source) if source is not None and encoding is None and errors is None else None
    if own is not None and cls is BYTES:
        return own
    data = source_bytes(source, encoding, errors, "bytes") if own is None else own.value
    return py.make(Bytes, cls, data)
