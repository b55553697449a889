"""Low-level types, laid out as C does on 64-bit Linux.

A type has a `_size`, an `_alignment`, and functions for its values: `_convert(value)`,
`_load(block, at)` and `_store(block, at, value)`. A struct or an array loads as a pointer to it.
"""
from _absent import stand_in
from kindling.intrinsics import inline, intmask, is_a, prim, we_are_translated, wide_character
from rpython.rlib import rarithmetic
from rpython.rlib.rarithmetic import (
    base_int, r_int, r_longfloat, r_longlong, r_singlefloat, r_uint, r_ulonglong)
from rpython.rtyper.lltypesystem import memory
from rpython.rtyper.lltypesystem.memory import NOWHERE, Pointer


def _for_each_type(func):
    func._annspecialcase_ = 'specialize:ll_and_arg(0)'
    func._always_inline_ = True
    return func


class LowLevelType(object):
    __name__ = property(lambda self: self._name)

    def __repr__(self):
        return self._name

    def _freeze_(self):
        return True


@inline
def _is_pointer(value):
    return is_a(value, 'pointer') if we_are_translated() else isinstance(value, Pointer)


@inline
def _to_number(value):
    if isinstance(value, (str, unicode)):
        return ord(value[0])
    if isinstance(value, (r_singlefloat, r_longfloat)):
        return float(value)
    if _is_pointer(value):
        return value._address()
    return value


@inline
def _to_int(value):
    return intmask(r_int(_to_number(value)))


class Primitive(LowLevelType):
    def __init__(self, name, size, from_number, from_bits=None, to_bits=_to_int):
        from_bits = from_bits or from_number
        self._name, self._size, self._alignment = name, size, size or 1
        self._convert = inline(lambda value: from_number(_to_number(value)))
        self._load = inline(lambda block, at: from_bits(memory.load(block, at, size)))
        self._store = inline(lambda block, at, value: memory.store(block, at, size, to_bits(value)))


# The type of each class of values, which `rffi` adds to.
_NUMBERS = {}


def build_number(name, cls, from_number=None):
    number = Primitive(name, cls.BITS // 8, from_number or cls)
    number._type = cls
    _NUMBERS.setdefault(cls, number)
    return number


def build_wide_number(name, convert):
    """The type of an integer of 128 bits, which takes two words."""
    def load(block, at):
        return convert(memory.load(block, at + 8, 8)) << 64 | r_uint(memory.load(block, at, 8))

    def store(block, at, value):
        memory.store(block, at, 8, convert(value).__int__())
        memory.store(block, at + 8, 8, (convert(value) >> 64).__int__())

    number = Primitive(name, 16, convert)
    number._load, number._store = inline(load), inline(store)
    return number


def _single_from_bits(bits):
    from rpython.rlib.longlong2float import uint2singlefloat
    return uint2singlefloat(rarithmetic.r_uint32(bits))


def _single_to_bits(value):
    from rpython.rlib.longlong2float import singlefloat2uint
    return intmask(singlefloat2uint(value))


Signed = SignedLongLong = build_number('Signed', r_int, _to_int)
Unsigned = UnsignedLongLong = build_number('Unsigned', r_uint)
SignedLongLongLong = build_wide_number('SignedLongLongLong', rarithmetic.r_longlonglong)
UnsignedLongLongLong = build_wide_number('UnsignedLongLongLong', rarithmetic.r_ulonglonglong)
Void = Primitive('Void', 0, inline(lambda number: None))
Float = Primitive('Float', 8, inline(lambda number: float(number)),
                  inline(lambda bits: prim('bits_to_float', bits)),
                  inline(lambda value: prim('float_to_bits', value)))
SingleFloat = Primitive('SingleFloat', 4, inline(lambda x: r_singlefloat(float(x))),
                        _single_from_bits, _single_to_bits)
LongFloat = Primitive('LongFloat', 16, inline(lambda x: r_longfloat(float(x))))
LongFloat._load = inline(lambda block, at: r_longfloat(Float._load(block, at)))
LongFloat._store = inline(lambda block, at, value: Float._store(block, at, float(value)))
Bool = Primitive('Bool', 1, inline(lambda number: bool(number)),
                 inline(lambda bits: bits & 0xff != 0))
Char = Primitive('Char', 1, inline(lambda number: chr(_to_int(number) & 0xff)))
UniChar = Primitive('UniChar', 4, inline(lambda number: wide_character(_to_int(number))))
_NUMBERS.update({int: Signed, long: Signed, float: Float, bool: Bool, str: Char, unicode: UniChar,
                 r_singlefloat: SingleFloat, r_longfloat: LongFloat, type(None): Void})


@inline
def typeOf(value):
    return value._TYPE if _is_pointer(value) else _number_type(type(value))


def _number_type(cls):
    if cls not in _NUMBERS:
        raise TypeError("a `%s` has no low-level type" % cls.__name__)
    return _NUMBERS[cls]
_number_type._annspecialcase_ = 'specialize:memo'


class _Interned(type):
    """Equal descriptions give one type, and so one class of pointers."""
    _made = {}

    def __call__(cls, *description, **options):
        if cls is Struct and options.get('hints', {}).get('union'):
            cls = _Union
        description = tuple([tuple(part) if type(part) is list else part for part in description])
        key = (cls, description, tuple(sorted(options.get('adtmeths', {}).items())))
        if key not in cls._made:
            cls._made[key] = made = type.__call__(cls, *description)
            for name, member in options.get('adtmeths', {}).items():
                setattr(made._pointer, name, member)
        return cls._made[key]


_no_pointer = stand_in('pointer to what is not raw memory', False)
_no_pointer._why_absent_ = 'a pointer field takes no erased object, instance or number'


class Ptr(LowLevelType):
    __metaclass__ = _Interned
    _run_time_call_ = (__name__, 'pointer_type')
    _name, _size, _alignment = 'Ptr', 8, 8

    def __init__(self, TO):
        @inline
        def convert(value):
            if _is_pointer(value):
                return TO._pointer(value._block, value._offset)
            block = memory.block_at(_to_int(value))
            return TO._pointer(block, _to_int(value) - memory.address_of(block))

        def load(block, at):
            return TO._pointer(block.target(at) or NOWHERE, memory.load(block, at, 8))

        def store(block, at, value):
            if not _is_pointer(value):
                value = _no_pointer(value)
            block.set_target(at, value._block)
            memory.store(block, at, 8, value._offset)

        self.TO, self._convert, self._load, self._store = TO, convert, inline(load), inline(store)


staticAdtMethod = staticmethod


def pointer_type(TO):
    return Ptr(TO)
pointer_type._annspecialcase_ = 'specialize:memo'


class ContainerType(LowLevelType):
    """It takes `_size` bytes, and `_item_size` more for each item if it ends in an array."""
    __metaclass__ = _Interned
    _size, _item_size, _alignment = 0, 0, 1

    def _define_pointer(self, name, **members):
        """A pointer is its own context manager, which is all that `scoped_alloc` needs."""
        members.update(_TYPE=Ptr(self), __enter__=lambda p: p,
                       __exit__=lambda p, *error: memory.release(p._block))
        self._name, self._pointer = name, type('pointer to ' + name, (Pointer,), members)
        self._load, self._null = self._pointer, self._pointer(NOWHERE, 0)


class OpaqueType(ContainerType):
    def __init__(self, tag):
        self._define_pointer(tag)


class FuncType(ContainerType):
    """A pointer to a function points at an empty block that knows the function."""

    def __init__(self, ARGS, RESULT):
        class Code(memory.Block):
            _immutable_fields_ = ['function']

        def call(p, *args):
            code = p._block
            assert isinstance(code, Code)
            return code.function(*args)

        self.ARGS, self.RESULT, self._code = ARGS, RESULT, Code
        self._define_pointer('function', __call__=inline(call))


def functionptr(TYPE, name, _callable, **attributes):
    code = TYPE._code(0, 0)
    code.function = _callable
    return TYPE._pointer(code, 0)


def _field(TYPE, offset):
    return property(inline(lambda p: TYPE._load(p._block, p._offset + offset)),
                    inline(lambda p, value: TYPE._store(p._block, p._offset + offset, value)))


class Struct(ContainerType):
    def __init__(self, name, *fields):
        self._flds, self._names, self._offsets = dict(fields), tuple([f[0] for f in fields]), {}
        for field, TYPE in fields:
            self._offsets[field] = self._next_offset(TYPE)
            self._size = max(self._size, self._offsets[field] + TYPE._size)
            self._alignment = max(self._alignment, TYPE._alignment)
            self._item_size = getattr(TYPE, '_item_size', 0)
            setattr(self, field, TYPE)
        self._size += -self._size % self._alignment
        self._define_pointer(name)
        for field, TYPE in fields:
            setattr(self._pointer, field, _field(TYPE, self._offsets[field]))

    def _next_offset(self, TYPE):
        return self._size + -self._size % TYPE._alignment


class _Union(Struct):
    def _next_offset(self, TYPE):
        return 0


class Array(ContainerType):
    def __init__(self, *fields):
        OF = Struct('item', *fields) if isinstance(fields[0], tuple) else fields[0]
        self._item_size = OF._size
        self._define_items(OF, lambda p: p._block.count)

    def _define_items(self, OF, length):
        size, self.OF, self._alignment = OF._size, OF, OF._alignment
        self._define_pointer(
            'array of %r' % OF, __len__=length, _item_size=size,
            __getitem__=inline(lambda p, i: OF._load(p._block, p._offset + intmask(i) * size)),
            __setitem__=inline(
                lambda p, i, value: OF._store(p._block, p._offset + intmask(i) * size, value)),
            _moved=inline(lambda p, i: self._pointer(p._block, p._offset + intmask(i) * size)))


# This many items of a fixed array are also the fields `item0`, `item1`...
_NAMED_ITEMS = 32


class FixedSizeArray(Array):
    def __init__(self, OF, length):
        self.length, self._size = length, OF._size * length
        self._define_items(OF, lambda p: length)
        self._offsets = {'item%d' % i: i * OF._size for i in range(min(length, _NAMED_ITEMS))}
        for name, offset in self._offsets.items():
            setattr(self._pointer, name, _field(OF, offset))


class ForwardReference(LowLevelType):
    def become(self, container):
        self.__dict__.update(container.__dict__, _size=container._size,
                             _item_size=container._item_size, _alignment=container._alignment)
        self._pointer._TYPE = Ptr(self)


GcStruct, GcArray, GcForwardReference, GcOpaqueType = Struct, Array, ForwardReference, OpaqueType
# No heap is this large, and the size of this many items does not overflow.
_TOO_MANY = 1 << 32


def malloc(T, n=0, flavor='gc', immortal=False, zero=False, track_allocation=True,
           add_memory_pressure=False, nonmovable=False):
    """The memory is always zeroed."""
    count = intmask(n)
    if not rarithmetic.int_between(0, count, _TOO_MANY):
        raise MemoryError
    return T._pointer(memory.Block(T._size + count * T._item_size, count), 0)


scoped_alloc = _for_each_type(malloc)


@inline
def free(p, flavor, track_allocation=True):
    memory.release(p._block)


@inline
def render_immortal(p, track_allocation=True):
    """Nothing tracks allocations."""


@_for_each_type
def nullptr(T):
    return T._null


@_for_each_type
def cast_primitive(TGT, value):
    """Converts as C does: an integer wraps, and a float is cut toward zero."""
    return TGT._convert(value)


cast_pointer = cast_opaque_ptr = cast_int_to_ptr = cast_primitive
cast_ptr_to_int = _to_int
direct_ptradd = inline(lambda p, n: p._moved(n))
identityhash = inline(lambda p: p._hash_())
length_of_simple_gcarray_from_opaque = inline(lambda p: p._block.count)


def _row_of(TYPE):
    return FixedSizeArray(TYPE, 1)
_row_of._annspecialcase_ = 'specialize:memo'


def _field_of(STRUCT, name):
    return _row_of(STRUCT._flds[name]), STRUCT._offsets[name]
_field_of._annspecialcase_ = 'specialize:memo'


@inline
def direct_arrayitems(p):
    return _row_of(p._TYPE.TO.OF)._pointer(p._block, p._offset)


def direct_fieldptr(p, fieldname):
    ROW, offset = _field_of(p._TYPE.TO, fieldname)
    return ROW._pointer(p._block, p._offset + offset)
direct_fieldptr._annspecialcase_ = 'specialize:ll_and_arg(1)'

# Any other name imports too, and is refused if the running program needs it.
_absent_ = True
