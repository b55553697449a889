"""Buffers over strings, lists and parts of other buffers; and lists in raw arrays."""
from rpython.rlib import rrawarray
from rpython.rlib.buffer import ByteBuffer, StringBuffer, SubBuffer
from rpython.rlib.rarithmetic import intmask
from rpython.rtyper.lltypesystem import lltype, rffi


def main(argv):
    text = StringBuffer('\x01\x02tinder' * len(argv))
    print SubBuffer(text, 2, -1).as_str(), text.getslice(2, 2, 3)
    print intmask(text.typed_read(rffi.SHORT, 0))
    cells = ByteBuffer(16)
    cells.typed_write(lltype.Float, 8, 2.5)
    SubBuffer(cells, 0, 4).setslice(0, 'ab')
    print int(cells.typed_read(lltype.Float, 8) * 2), cells.getslice(0, 1, 2), cells.getlength()
    with lltype.scoped_alloc(rffi.LONGP.TO, 3) as raw:
        rrawarray.copy_list_to_raw_array([4, 5, 6], raw)
        items = []
        rrawarray.populate_list_from_raw_array(items, raw, 3)
        print items
    return 0


def target(*args):
    return main, None
