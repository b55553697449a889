"""The less used parts of rarithmetic, rerased, rgc and their like."""
import gc

from rpython.rlib import rgc
from rpython.rlib.longlong2float import singlefloat2uint, uint2singlefloat
from rpython.rlib.objectmodel import UnboxedValue
from rpython.rlib.rarithmetic import (
    byteswap, intmask, most_neg_value_of_same_type, most_pos_value_of_same_type, r_int32,
    r_longfloat, r_singlefloat, r_uint, r_uint32, uint_mul_high)
from rpython.rlib.rerased import erase_int, unerase_int
from rpython.rlib.rfloat import float_as_rbigint_ratio
from rpython.rtyper.lltypesystem import lltype
from rpython.rtyper.lltypesystem.lloperation import llop


class Value(object):
    __slots__ = ()


class Small(Value, UnboxedValue):
    __slots__ = 'number'


def entry_point(argv):
    one = len(argv)
    print most_neg_value_of_same_type(one), intmask(most_pos_value_of_same_type(r_int32(one)))
    print '%x %x' % (intmask(byteswap(r_uint32(0x01020380 * one))), byteswap(0x0102 * one))
    print '%x' % uint_mul_high(r_uint(-one), r_uint(-3 * one))
    print int(float(r_longfloat(2.0 * one)))
    for bits in [0, 1, 0x7fffff, 0x800000, 0x3fc00000, 0x80000000, 0xc2280000, 0x7f800000]:
        single = uint2singlefloat(r_uint32(bits))
        print '%g %x' % (float(single), intmask(singlefloat2uint(single)))
    print '%x' % intmask(singlefloat2uint(r_singlefloat(0.1 * one)))
    for value in [0.0, -0.375, 1e20]:
        numerator, denominator = float_as_rbigint_ratio(value)
        print numerator.str(), denominator.str(), cmp(numerator._size, 0)
    numerator._set_sign(-1)
    print numerator.str()

    print unerase_int(erase_int(-one << 62))
    try:
        erase_int(one << 62)
    except OverflowError:
        print 'too large'
    print Small(one).number, Small(2).get_untagged_value()

    llop.debug_print_traceback(lltype.Void)

    gc.disable()
    print int(rgc.isenabled())
    rgc.enable()
    print int(gc.isenabled())

    # A constant str of ASCII goes with unicode.
    text = u' a,b ' * one
    print text.strip(' ').split(',')[1].encode('utf-8'), int(text + 'c' == ' a,b c')
    return 0
