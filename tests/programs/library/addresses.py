"""Addresses, unions, pointers to fields and functions, and pointers as keys."""
from rpython.rtyper.annlowlevel import llhelper
from rpython.rtyper.lltypesystem import llmemory, lltype, rffi

POINT = lltype.Struct('point', ('x', lltype.Signed), ('y', lltype.Signed))
EITHER = lltype.Struct('either', ('whole', lltype.Signed), ('first', lltype.Char),
                       hints={'union': True})
STEP = lltype.Ptr(lltype.FuncType([lltype.Signed], lltype.Signed))
TABLE = lltype.Struct('table', ('step', STEP))


def double(n):
    return 2 * n


def negate(n):
    return -n


def main(argv):
    one = len(argv)
    point = lltype.malloc(POINT, flavor='raw')
    start = llmemory.cast_ptr_to_adr(point)
    second = start + llmemory.offsetof(POINT, 'y')
    second.signed[0] = 41 + one
    print point.y, second - start, int(start < second), int(second - 8 == start)
    lltype.direct_fieldptr(point, 'x')[0] = 7
    print point.x, int(lltype.typeOf(point) == lltype.Ptr(POINT))

    names = {start: 'start', second: 'second'}
    print names[llmemory.cast_ptr_to_adr(point) + 8 * one]
    print int(llmemory.cast_adr_to_ptr(start, lltype.Ptr(POINT)) is point)

    either = lltype.malloc(EITHER, flavor='raw')
    either.whole = 0x100
    either.first = chr(one)
    print either.whole, rffi.sizeof(EITHER)

    table = lltype.malloc(TABLE, flavor='raw')
    for i in range(2):
        table.step = llhelper(STEP, double) if i < one else llhelper(STEP, negate)
        print table.step(21), int(table.step == llhelper(STEP, double))

    try:
        lltype.malloc(rffi.LONGP.TO, one << 62, flavor='raw')
    except MemoryError:
        print 'too large'
    return 0


def target(*args):
    return main, None
