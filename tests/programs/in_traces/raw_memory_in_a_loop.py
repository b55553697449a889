"""A loop over raw arrays and a raw struct, with pointers that are moved and cast."""
from rpython.rlib.jit import JitDriver
from rpython.rlib.rarithmetic import intmask
from rpython.rtyper.lltypesystem import lltype, rffi
from rpython.rtyper.lltypesystem.lloperation import llop

TOTALS = lltype.Struct("totals", ("sum", lltype.Signed), ("mean", lltype.Float))
driver = JitDriver(greens=[], reds=["i", "cells", "totals"])


def entry_point(argv):
    cells = lltype.malloc(rffi.UCHARP.TO, 64, flavor="raw", zero=True)
    totals = lltype.malloc(TOTALS, flavor="raw", zero=True)
    i = 0
    while i < 3000:
        driver.jit_merge_point(i=i, cells=cells, totals=totals)
        cells[i & 63] = rffi.cast(rffi.UCHAR, llop.int_mod(lltype.Signed, -i, 251))
        word = rffi.cast(rffi.INTP, rffi.ptradd(cells, i & 60))
        if word:
            totals.sum += intmask(word[0])
        totals.mean = totals.mean * 0.5 + i
        i += 1
    print totals.sum, int(totals.mean)
    lltype.free(cells, flavor="raw")
    lltype.free(totals, flavor="raw")
    return 0


def target(*args):
    return entry_point, None
