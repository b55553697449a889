"""lltype and rffi: structs, arrays, pointers, casts, C strings and llops."""
from rpython.rlib import rawstorage
from rpython.rlib.rarithmetic import intmask, r_singlefloat
from rpython.rtyper.lltypesystem import lltype, rffi
from rpython.rtyper.lltypesystem.lloperation import llop

NODE = lltype.ForwardReference()
NODE.become(lltype.Struct("node", ("tag", lltype.Char), ("next", lltype.Ptr(NODE)),
                          ("weight", lltype.Float)))
POINT = rffi.CStruct("point", ("x", rffi.SHORT), ("y", rffi.INT), ("seen", rffi.UCHAR))
POINTS = rffi.CArray(POINT)
ROW = lltype.GcStruct("row", ("name", lltype.Signed), ("cells", lltype.Array(lltype.Signed)))
SQUARES = lltype.malloc(rffi.CArray(rffi.USHORT), 5, flavor="raw", immortal=True)
for n in range(5):
    SQUARES[n] = rffi.cast(rffi.USHORT, n * n * 5000)
never_called = rffi.llexternal("getpid", [], rffi.INT)


def linked_list():
    head = lltype.nullptr(NODE)
    for tag in "abc":
        node = lltype.malloc(NODE, flavor="raw")
        node.tag, node.next, node.weight = tag, head, ord(tag) / 2.0
        head = node
    print int(head.next == head.next), int(head.next != head), int(head == lltype.nullptr(NODE))
    while head:
        print head.tag, int(head.weight * 10)
        node, head = head, head.next
        lltype.free(node, flavor="raw")


def structs():
    with lltype.scoped_alloc(POINTS, 2) as points:
        rffi.setintfield(points[1], "c_x", 40000)
        points[1].c_y = rffi.cast(rffi.INT, -7)
        points[1].c_seen = rffi.cast(rffi.UCHAR, 511)
        print rffi.getintfield(points[1], "c_x"), intmask(points[1].c_y), intmask(points[1].c_seen)
    row = lltype.malloc(ROW, 3)
    row.name = 9
    row.cells[2] = -1
    print row.name, len(row.cells), row.cells[2], intmask(SQUARES[4])


def casts():
    text = rffi.str2charp("0123456789abcdef")
    words = rffi.cast(lltype.Ptr(rffi.UINTP.TO), text)
    print "%x" % intmask(words[1])
    words[0] = rffi.cast(rffi.UINT, 0x44434241)
    again = rffi.cast(rffi.CCHARP, rffi.cast(lltype.Signed, text) + 2)
    print rffi.charp2str(again), rffi.charp2strn(rffi.ptradd(text, 9), 3), rffi.charpsize2str(text, 2)
    rffi.free_charp(text)
    names = rffi.liststr2charpp(["one", "", "three"])
    print "/".join(rffi.charpp2liststr(names))
    rffi.free_charpp(names)
    with rffi.scoped_str2charp("copied") as source:
        with rffi.scoped_alloc_buffer(8) as target:
            rffi.c_memcpy(rffi.cast(rffi.VOIDP, target.raw), rffi.cast(rffi.VOIDP, source), 4)
            print target.str(4)


def unaligned():
    storage = rawstorage.alloc_raw_storage(24, zero=True)
    for at in range(8):
        rawstorage.raw_storage_setitem_unaligned(storage, at, -0x0102030405060708)
        rawstorage.raw_storage_setitem_unaligned(storage, at + 5, rffi.cast(rffi.INT, -2))
        print rawstorage.raw_storage_getitem_unaligned(lltype.Signed, storage, at),
        print intmask(rawstorage.raw_storage_getitem_unaligned(rffi.SHORT, storage, 7)),
        print rawstorage.raw_storage_getitem(lltype.Signed, storage, 16)
    rawstorage.raw_storage_setitem(storage, 0, r_singlefloat(1.5))
    rawstorage.raw_storage_setitem(storage, 8, 2.5)
    print "%x" % intmask(rawstorage.raw_storage_getitem(rffi.UINT, storage, 0)),
    print int(rawstorage.raw_storage_getitem(lltype.Float, storage, 8) * 2)
    rawstorage.free_raw_storage(storage)


def entry_point(argv):
    linked_list()
    structs()
    casts()
    unaligned()
    seven = 7 * len(argv)
    print llop.int_mod(lltype.Signed, -seven, 2), llop.int_floordiv(lltype.Signed, -seven, 2),
    print llop.int_xor(lltype.Signed, seven, 2), int(llop.int_between(lltype.Bool, 0, seven, 8))
    return 0


def target(*args):
    return entry_point, None
