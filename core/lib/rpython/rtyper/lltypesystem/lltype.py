"""Low-level types, laid out as C does on 64-bit Linux.

A type has a `_size`, an `_alignment`, and functions for its values: `_convert(value)`,
`_load(block, at)` and `_store(block, at, value)`. A struct or an array loads as a pointer to it.
"""
from kindling.intrinsics import inline, intmask, is_a, prim, we_are_translated, wide_character
from rpython.rlib import rarithmetic
from rpython.rtyper.lltypesystem import memory
from rpython.rtyper.lltypesystem.memory import NOWHERE, Pointer


def _for_each_type(func):
    func._annspecialcase_ = 'specialize:ll_and_arg(0)'
    func._always_inline_ = True
    return func


class LowLevelType(object):
    def __repr__(self):
        return self._name

    def _freeze_(self):
        return True


@inline
def _is_pointer(value):
    return (not we_are_translated() or is_a(value, 'instance')) and isinstance(value, Pointer)


@inline
def _to_number(value):
    if isinstance(value, (str, unicode)):
        return ord(value[0])
    if isinstance(value, rarithmetic.r_singlefloat):
        return float(value)
    if _is_pointer(value):
        return value._address()
    return value


@inline
def _to_int(value):
    return intmask(rarithmetic.r_int(_to_number(value)))


class Primitive(LowLevelType):
    def __init__(self, name, size, from_number, from_bits=None, to_bits=_to_int):
        from_bits = from_bits or from_number
        self._name, self._size, self._alignment = name, size, size or 1
        self._convert = inline(lambda value: from_number(_to_number(value)))
        self._load = inline(lambda block, at: from_bits(memory.load(block, at, size)))
        self._store = inline(lambda block, at, value: memory.store(block, at, size, to_bits(value)))


def build_number(name, cls, from_number=None):
    number = Primitive(name, cls.BITS // 8, from_number or cls)
    number._type = cls
    return number


def _single_from_bits(bits):
    from rpython.rlib.longlong2float import uint2singlefloat
    return uint2singlefloat(rarithmetic.r_uint32(bits))


def _single_to_bits(value):
    from rpython.rlib.longlong2float import singlefloat2uint
    return intmask(singlefloat2uint(value))


Signed = SignedLongLong = build_number('Signed', rarithmetic.r_int, _to_int)
Unsigned = UnsignedLongLong = build_number('Unsigned', rarithmetic.r_uint)
Void = Primitive('Void', 0, inline(lambda number: None))
Float = Primitive('Float', 8, inline(lambda number: float(number)),
                  inline(lambda bits: prim('bits_to_float', bits)),
                  inline(lambda value: prim('float_to_bits', value)))
SingleFloat = Primitive('SingleFloat', 4, inline(lambda x: rarithmetic.r_singlefloat(float(x))),
                        _single_from_bits, _single_to_bits)
Bool = Primitive('Bool', 1, inline(lambda number: bool(number)),
                 inline(lambda bits: bits & 0xff != 0))
Char = Primitive('Char', 1, inline(lambda number: chr(_to_int(number) & 0xff)))
UniChar = Primitive('UniChar', 4, inline(lambda number: wide_character(_to_int(number))))


class _Interned(type):
    """The same description gives the same type, and so the same class of pointers."""
    _made = {}

    def __call__(cls, *description, **options):
        key = (cls, description, tuple(sorted(options.get('adtmeths', ()))))
        if key not in cls._made:
            cls._made[key] = made = type.__call__(cls, *description)
            for name, member in options.get('adtmeths', {}).items():
                setattr(made._pointer, name, member)
        return cls._made[key]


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
            block.set_target(at, value._block)
            memory.store(block, at, 8, value._offset)

        self.TO, self._convert, self._load, self._store = TO, convert, inline(load), inline(store)


def pointer_type(TO):
    return Ptr(TO)
pointer_type._annspecialcase_ = 'specialize:memo'


class ContainerType(LowLevelType):
    """It takes `_size` bytes, and `_item_size` more for each item if it ends in an array."""
    __metaclass__ = _Interned
    _size, _item_size, _alignment = 0, 0, 1

    def _define_pointer(self, name, **members):
        """A pointer is its own context manager, which is all that `scoped_alloc` needs."""
        members.update(__enter__=lambda p: p, __exit__=lambda p, *error: memory.release(p._block))
        self._name, self._pointer = name, type('pointer to ' + name, (Pointer,), members)
        self._load, self._null = self._pointer, self._pointer(NOWHERE, 0)


class OpaqueType(ContainerType):
    def __init__(self, tag):
        self._define_pointer(tag)


def _field(TYPE, offset):
    return property(inline(lambda p: TYPE._load(p._block, p._offset + offset)),
                    inline(lambda p, value: TYPE._store(p._block, p._offset + offset, value)))


class Struct(ContainerType):
    def __init__(self, name, *fields):
        self._flds, self._names, self._offsets = dict(fields), tuple([f[0] for f in fields]), {}
        for field, TYPE in fields:
            self._offsets[field] = self._size + -self._size % TYPE._alignment
            self._size = self._offsets[field] + TYPE._size
            self._alignment = max(self._alignment, TYPE._alignment)
            self._item_size = getattr(TYPE, '_item_size', 0)
            setattr(self, field, TYPE)
        self._size += -self._size % self._alignment
        self._define_pointer(name)
        for field, TYPE in fields:
            setattr(self._pointer, field, _field(TYPE, self._offsets[field]))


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


class FixedSizeArray(Array):
    def __init__(self, OF, length):
        self.length, self._size = length, OF._size * length
        self._define_items(OF, lambda p: length)


class ForwardReference(LowLevelType):
    def become(self, container):
        self.__dict__.update(container.__dict__, _size=container._size,
                             _item_size=container._item_size, _alignment=container._alignment)


GcStruct, GcArray, GcForwardReference = Struct, Array, ForwardReference


def malloc(T, n=0, flavor='gc', immortal=False, zero=False, track_allocation=True,
           add_memory_pressure=False):
    """The memory is always zeroed."""
    count = intmask(n)
    return T._pointer(memory.Block(T._size + rarithmetic.ovfcheck(count * T._item_size), count), 0)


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

# Any other name imports too, and is refused if the running program needs it.
_absent_ = True
