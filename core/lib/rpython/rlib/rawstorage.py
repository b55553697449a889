"""Numbers of any type at any offset of a block of bytes."""
from kindling.intrinsics import inline
from rpython.rlib.rarithmetic import r_singlefloat
from rpython.rlib.unroll import unrolling_iterable
from rpython.rtyper.lltypesystem import lltype, rffi

RAW_STORAGE_PTR = rffi.CCHARP
RAW_STORAGE = RAW_STORAGE_PTR.TO

_TYPES = unrolling_iterable(
    [(float, lltype.Float), (r_singlefloat, lltype.SingleFloat), (str, lltype.Char),
     (unicode, lltype.UniChar), (bool, lltype.Bool)]
    + [(TYPE._type, TYPE) for TYPE in (rffi.SIGNEDCHAR, rffi.UCHAR, rffi.SHORT, rffi.USHORT,
                                       rffi.INT, rffi.UINT)])


def alloc_raw_storage(size, track_allocation=True, zero=False):
    return lltype.malloc(RAW_STORAGE, size)


free_raw_storage = rffi.free_charp


@lltype._for_each_type
def raw_storage_getitem(TP, storage, index):
    return TP._load(storage._block, storage._offset + index)


@inline
def raw_storage_setitem(storage, index, item):
    for cls, TYPE in _TYPES:
        if isinstance(item, cls):
            return TYPE._store(storage._block, storage._offset + index, item)
    lltype.Signed._store(storage._block, storage._offset + index, item)


@lltype._for_each_type
def bytes_of(TP, value):
    storage = alloc_raw_storage(rffi.sizeof(TP))
    TP._store(storage._block, 0, rffi.cast(TP, value))
    return rffi.charpsize2str(storage, rffi.sizeof(TP))


raw_storage_getitem_unaligned = raw_storage_getitem
raw_storage_setitem_unaligned = raw_storage_setitem
