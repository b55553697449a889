"""Integers of 128 bits wrap, divide, compare and convert, at run time as at import time."""
from rpython.rlib.rarithmetic import intmask, mulmod, r_longlonglong, r_uint, r_ulonglonglong
from rpython.rtyper.lltypesystem import lltype, rffi

PREBUILT = r_longlonglong(-3 ** 70)
PAIR = rffi.CArray(rffi.__INT128_T)


def show(n):
    print intmask(n >> 64), intmask(n)


def main(argv):
    one = len(argv)
    large = r_longlonglong(one) << 100
    for a in [large + 12345, PREBUILT * one, r_longlonglong(-7 * one)]:
        for b in [r_longlonglong(1000003 * one), -large - 1, r_longlonglong(-2 * one)]:
            show(a + b)
            show(a - b)
            show(a * b)
            show(a // b)
            show(a % b)
            show(a & b | ~a ^ b)
            print int(a < b), int(a >= b), int(a == b), int(a != -7)
        show(a << 63 * one)
        show(a >> 70 * one)
        print int(bool(a)), int(bool(a - a)), intmask(float(a) / 2.0 ** 60 > 1000.0)
    top = r_ulonglonglong(r_uint(-one)) * r_uint(-one)
    show(top)
    show(top // r_ulonglonglong(r_uint(-3 * one)))
    print int(top > r_ulonglonglong(one)), mulmod(one << 62, 1 << 61, 1000000007)
    with lltype.scoped_alloc(PAIR, 2) as cells:
        cells[1] = PREBUILT
        show(cells[1])
    return 0


def target(*args):
    return main, None
