"""Wide C strings, copies of structs, checked int32s, and the rarer functions of floats."""
from rpython.rlib import rfloat
from rpython.rlib.mutbuffer import MutableStringBuffer
from rpython.rlib.objectmodel import enforceargs
from rpython.rlib.rarithmetic import intmask, ovfcheck_int32_mul
from rpython.rtyper.lltypesystem import lltype, rffi

PAIR = rffi.CStruct('pair', ('a', rffi.INT), ('b', rffi.LONG))


@enforceargs(divisor=float)
def share(whole, divisor):
    return float(whole) / divisor


def main(argv):
    one = len(argv)
    with rffi.scoped_unicode2wcharp(u'\u20acuro' * one) as wide:
        print ord(wide[0]), len(rffi.wcharp2unicode(wide)), len(rffi.wcharp2unicoden(wide, 2))
    with lltype.scoped_alloc(PAIR) as first:
        with lltype.scoped_alloc(PAIR) as second:
            first.c_a, first.c_b = rffi.cast(rffi.INT, -one), 7
            rffi.structcopy(second, first)
            print intmask(second.c_a), second.c_b
    buffer = MutableStringBuffer(4)
    buffer.typed_write(rffi.INT, 0, 0x64636260 + one)
    print buffer.finish()
    try:
        print ovfcheck_int32_mul(46340 * one, 46340)
        print ovfcheck_int32_mul(46341 * one, 46341)
    except OverflowError:
        print 'overflow'
    print int(rfloat.exp2(10.0 * one)), int(rfloat.cbrt(-27.0 * one)), int(share(7, 2.0) * 10)
    print int((rfloat.nextafter(1.0 * one, 2.0) - 1.0) * 2.0 ** 52)
    return 0


def target(*args):
    return main, None
