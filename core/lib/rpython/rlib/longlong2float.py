"""The bits of a float."""
from kindling.intrinsics import intmask, prim


def float2longlong(floatval):
    return prim('float_to_bits', floatval)


def longlong2float(llval):
    return prim('bits_to_float', intmask(llval))
longlong2float._annspecialcase_ = 'specialize:argtypes'
