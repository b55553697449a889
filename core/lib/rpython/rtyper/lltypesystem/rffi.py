"""C's number types, with the sizes that they have on 64-bit Linux, and casts between them."""
from rpython.rlib.rarithmetic import build_int, r_singlefloat
from rpython.rtyper.lltypesystem import lltype

r_signedchar, r_uchar = build_int('r_signedchar', True, 8), build_int('r_uchar', False, 8)
r_short, r_ushort = build_int('r_short', True, 16), build_int('r_ushort', False, 16)
r_int, r_uint = build_int('r_int32', True, 32), build_int('r_uint32', False, 32)
r_long = r_longlong = r_ssize_t = build_int('r_int', True, 64)
r_ulong = r_ulonglong = r_size_t = build_int('r_uint', False, 64)

SIGNEDCHAR = lltype.build_number('SIGNEDCHAR', r_signedchar)
UCHAR = lltype.build_number('UCHAR', r_uchar)
SHORT = lltype.build_number('SHORT', r_short)
USHORT = lltype.build_number('USHORT', r_ushort)
INT = INT_real = lltype.build_number('INT', r_int)
UINT = lltype.build_number('UINT', r_uint)
LONG = LONGLONG = SSIZE_T = SIGNED = INTPTR_T = lltype.Signed
ULONG = ULONGLONG = SIZE_T = UNSIGNED = UINTPTR_T = lltype.Unsigned
CHAR = lltype.Char
DOUBLE = lltype.Float
FLOAT = lltype.SingleFloat

cast = lltype.cast_primitive


def sizeof(tp):
    return tp._size
sizeof._annspecialcase_ = 'specialize:memo'


# Any other name imports too, and is refused if the running program needs it.
_absent_ = True
