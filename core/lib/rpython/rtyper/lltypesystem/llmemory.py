"""Addresses, which are pointers to bytes with arithmetic, and references of any type."""
import weakref

from kindling.intrinsics import inline, intmask
from rpython.rlib.objectmodel import specialize
from rpython.rtyper.lltypesystem import lltype, memory

Address = lltype.Ptr(lltype.OpaqueType('address'))
_address = Address.TO._pointer
NULL = lltype.nullptr(Address.TO)


@inline
def _subtract(a, b):
    if not isinstance(b, memory.Pointer):
        return _address(a._block, a._offset - intmask(b))
    return a._offset - b._offset if a._block is b._block else a._address() - b._address()


_address.__add__ = inline(lambda a, count: _address(a._block, a._offset + intmask(count)))
_address.__sub__ = _address.__cmp__ = _subtract


def _view_as(TYPE):
    items = lltype.Array(TYPE)._pointer
    return property(lambda a: items(a._block, a._offset))


_address.signed, _address.unsigned, _address.char, _address.float, _address.address = map(
    _view_as, [lltype.Signed, lltype.Unsigned, lltype.Char, lltype.Float, Address])

cast_ptr_to_adr = cast_int_to_adr = Address._convert


@specialize.arg(1)
def cast_adr_to_ptr(adr, EXPECTED_TYPE):
    return EXPECTED_TYPE._convert(adr)


@inline
def cast_adr_to_int(adr, mode='emulated'):
    return adr._address()


def raw_malloc(size, zero=False):
    return _address(memory.Block(size, size), 0)


def raw_free(adr):
    memory.release(adr._block)


def raw_memclear(adr, size):
    memory.fill(adr, 0, size)


raw_memcopy = raw_memmove = memory.copy


# Sizes and offsets are plain ints. An array's length is not in its memory.

@specialize.memo()
def _sizes(TYPE):
    return TYPE._size, getattr(TYPE, '_item_size', 0)


@specialize.arg(0)
def sizeof(TYPE, n=0):
    fixed, each = _sizes(TYPE)
    return fixed + n * each


@specialize.memo()
def offsetof(TYPE, fldname):
    return TYPE._offsets[fldname]


FieldOffset = offsetof


@specialize.arg(0)
def itemoffsetof(TYPE, n=0):
    return n * sizeof(TYPE.OF)


class InstanceBlock(memory.Block):
    """What a GCREF to an instance points at. `rgc` has a subclass for each family of classes."""


def _is_same_referent(a, b):
    first, second = a._block, b._block
    if isinstance(first, InstanceBlock) and isinstance(second, InstanceBlock):
        return first.identity() == second.identity()
    return memory.Pointer._equals_(a, b)


def _hash_of_referent(p):
    block = p._block
    return block.identity() if isinstance(block, InstanceBlock) else memory.Pointer._hash_(p)


GCREF = lltype.Ptr(lltype.GcOpaqueType(
    'GCREF', adtmeths={'_equals_': _is_same_referent, '_hash_': _hash_of_referent}))


class _WeakPointer(object):
    def __init__(self, p):
        self.block, self.offset = weakref.ref(p._block), p._offset


@inline
def weakref_create(ptarget):
    return _WeakPointer(ptarget)


@specialize.arg(0)
def weakref_deref(PTRTYPE, pwref):
    block = pwref.block()
    return lltype.nullptr(PTRTYPE.TO) if block is None else PTRTYPE.TO._pointer(block, pwref.offset)


# Any other name imports too, and is refused if the running program needs it.
_absent_ = True
