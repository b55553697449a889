"""C's types, as on 64-bit Linux, and C's strings. There is no C to call."""
from kindling.intrinsics import inline, intmask
from rpython.rlib.rarithmetic import build_int, r_singlefloat
from rpython.rtyper.lltypesystem import lltype, memory

r_signedchar, r_uchar = build_int('r_signedchar', True, 8), build_int('r_uchar', False, 8)
r_short, r_ushort = build_int('r_short', True, 16), build_int('r_ushort', False, 16)
r_int, r_uint = build_int('r_int32', True, 32), build_int('r_uint32', False, 32)
r_long = r_longlong = r_ssize_t = r_time_t = build_int('r_int', True, 64)
r_ulong = r_ulonglong = r_size_t = build_int('r_uint', False, 64)

SIGNEDCHAR = lltype.build_number('SIGNEDCHAR', r_signedchar)
UCHAR = lltype.build_number('UCHAR', r_uchar)
SHORT = lltype.build_number('SHORT', r_short)
USHORT = lltype.build_number('USHORT', r_ushort)
INT = INT_real = lltype.build_number('INT', r_int)
UINT = lltype.build_number('UINT', r_uint)
LONG = LONGLONG = SSIZE_T = SIGNED = INTPTR_T = TIME_T = PTRDIFF_T = lltype.Signed
ULONG = ULONGLONG = SIZE_T = UNSIGNED = UINTPTR_T = lltype.Unsigned
__INT128_T, __UINT128_T = lltype.SignedLongLongLong, lltype.UnsignedLongLongLong
MODE_T, PID_T = UINT, INT
INT_LEAST8_T = INT_FAST8_T = SIGNEDCHAR
UINT_LEAST8_T = UINT_FAST8_T = UCHAR
INT_LEAST16_T, UINT_LEAST16_T, INT_LEAST32_T, UINT_LEAST32_T = SHORT, USHORT, INT, UINT
INT_LEAST64_T = INT_FAST16_T = INT_FAST32_T = INT_FAST64_T = INTMAX_T = LONG
UINT_LEAST64_T = UINT_FAST16_T = UINT_FAST32_T = UINT_FAST64_T = UINTMAX_T = ULONG
WCHAR_T = lltype.UniChar
NUMBER_TYPES = [SIGNEDCHAR, UCHAR, SHORT, USHORT, INT, UINT, LONG, ULONG]
CHAR = lltype.Char
LONGDOUBLE = lltype.LongFloat
DOUBLE = lltype.Float
FLOAT = lltype.SingleFloat

cast = lltype.cast_primitive
ptradd = lltype.direct_ptradd


def CArray(tp):
    return lltype.Array(tp)
CArray._annspecialcase_ = 'specialize:memo'


def CFixedArray(tp, size):
    return lltype.FixedSizeArray(tp, size)
CFixedArray._annspecialcase_ = 'specialize:memo'


def CArrayPtr(tp):
    return lltype.Ptr(CArray(tp))
CArrayPtr._annspecialcase_ = 'specialize:memo'


def CStruct(name, *fields, **options):
    return lltype.Struct(name, *[('c_' + field, TYPE) for field, TYPE in fields], **options)


def CStructPtr(*args, **options):
    return lltype.Ptr(CStruct(*args, **options))


def COpaque(name=None, *args, **options):
    return lltype.OpaqueType(name or 'opaque')


def COpaquePtr(*args, **options):
    return lltype.Ptr(COpaque(*args, **options))


for _name, _TYPE in globals().items():
    if isinstance(_TYPE, lltype.Primitive):
        globals()[_name + 'P'] = CArrayPtr(_TYPE)
CWCHARP = WCHAR_TP
CCHARP = CONST_CCHARP = VOIDP = CArrayPtr(CHAR)
CCHARPP = VOIDPP = CArrayPtr(CCHARP)
NULL = lltype.nullptr(VOIDP.TO)

RFFI_ERR_NONE, RFFI_SAVE_ERRNO, RFFI_READSAVED_ERRNO, RFFI_ZERO_ERRNO_BEFORE = 0, 1, 2, 4
RFFI_FULL_ERRNO, RFFI_FULL_ERRNO_ZERO = 3, 5


def llexternal(name, args, result, **options):
    """A stand-in, which is refused if the running program needs it."""
    from _absent import stand_in
    function = stand_in(name, False)
    function._why_absent_ = "it is a C function, and a program can't call C from WebAssembly"
    return function


def sizeof(tp):
    return tp._size
sizeof._annspecialcase_ = 'specialize:memo'


def offsetof(STRUCT, fieldname):
    return STRUCT._offsets[fieldname]
offsetof._annspecialcase_ = 'specialize:memo'


def getintfield(pdst, fieldname):
    return cast(SIGNED, getattr(pdst, fieldname))
getintfield._annspecialcase_ = 'specialize:ll_and_arg(1)'


def setintfield(pdst, fieldname, value):
    """A store keeps as many bits as the field has."""
    setattr(pdst, fieldname, value)
setintfield._annspecialcase_ = 'specialize:ll_and_arg(1)'


@inline
def c_memcpy(target, source, size):
    memory.copy(source, target, intmask(size))


c_memmove = c_memcpy


@inline
def structcopy(pdst, psrc):
    """Copies between two structs of one type."""
    memory.copy(psrc, pdst, sizeof(psrc._TYPE.TO))


@inline
def c_memset(target, byte, size):
    memory.fill(target, intmask(byte), intmask(size))


def _string_functions(ARRAY, empty):
    """Makes the conversions for strings of bytes or of wide characters. A C string ends in a
    zero."""
    def copy_into(s, array, maxsize):
        count = min(len(s), maxsize)
        for i in range(count):
            array[i] = s[i]
        return count

    def to_c(s, track_allocation=True):
        array = lltype.malloc(ARRAY, len(s) + 1)
        copy_into(s, array, len(s))
        return array

    def scoped(s):
        return lltype.nullptr(ARRAY) if s is None else to_c(s)

    def free(cp, track_allocation=True):
        lltype.free(cp, 'raw')

    def from_sized(cp, size):
        return empty.join([cp[i] for i in range(size)])

    def from_limited(cp, maxlen):
        size = 0
        while size < maxlen and ord(cp[size]) != 0:
            size += 1
        return from_sized(cp, size)

    def from_c(cp):
        return from_limited(cp, 0x7fffffff)

    class ScopedBuffer(object):
        def __init__(self, size):
            self.size, self.raw = size, lltype.malloc(ARRAY, size)

        def str(self, length):
            return from_sized(self.raw, length)

        def __enter__(self):
            return self

        def __exit__(self, *error):
            free(self.raw)

    return copy_into, to_c, scoped, free, from_sized, from_limited, from_c, ScopedBuffer


(str2chararray, str2charp, scoped_str2charp, free_charp, charpsize2str, charp2strn, charp2str,
 scoped_alloc_buffer) = _string_functions(CCHARP.TO, '')
(unicode2wchararray, unicode2wcharp, scoped_unicode2wcharp, free_wcharp, wcharpsize2unicode,
 wcharp2unicoden, wcharp2unicode, scoped_alloc_unicodebuffer) = _string_functions(CWCHARP.TO, u'')
str2constcharp, constcharp2str, constcharpsize2str = str2charp, charp2str, charpsize2str

# What RPython lends out of a string is a copy here.
scoped_nonmovingbuffer = scoped_view_charp = scoped_str2charp
scoped_nonmoving_unicodebuffer = scoped_unicode2wcharp
get_raw_address_of_string = str2charp


def get_nonmovingbuffer_ll(data):
    return str2charp(data), data, '\0'


get_nonmovingbuffer_ll_final_null = get_nonmovingbuffer_ll


def free_nonmovingbuffer_ll(buf, llobj, flag):
    free_charp(buf)


def liststr2charpp(strings):
    array = lltype.malloc(CCHARPP.TO, len(strings) + 1)
    for i in range(len(strings)):
        array[i] = str2charp(strings[i])
    return array


def charpp2liststr(array):
    strings = []
    while array[len(strings)]:
        strings.append(charp2str(array[len(strings)]))
    return strings


def free_charpp(array):
    i = 0
    while array[i]:
        free_charp(array[i])
        i += 1
    lltype.free(array, 'raw')


# Any other name imports too, and is refused if the running program needs it.
_absent_ = True
