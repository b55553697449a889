"""`struct.unpack` at run time, for a constant format. A single value comes without its tuple."""
import _packing

from rpython.rlib.rarithmetic import r_uint
from rpython.rlib.rstruct.error import StructError
from rpython.rlib.rstruct.ieee import bits_at, float_unpack

_UNPACK = '''\
def unpack(s):
    if len(s) < %d:
        raise StructError("unpack str size too short for format")
    return %s
'''


def _expression(code, offset, size, is_big_endian):
    if code in 'cs':
        return 's[%d]' % offset if code == 'c' else 's[%d:%d]' % (offset, offset + size)
    bits = 'bits_at(s, %d, %d, %r)' % (offset, size, is_big_endian)
    if code in 'fd':
        return 'float_unpack(%s, %d)' % (bits, size)
    if code == '?':
        return bits + ' != 0'
    if code.isupper():
        return 'r_uint(%s)' % bits if size == 8 else bits
    return bits if size == 8 else '(%s ^ %d) - %d' % ((bits,) + (1 << 8 * size - 1,) * 2)


def _unpacker(fmt):
    fields, total, is_big_endian = _packing.layout(fmt)
    values = [_expression(code, offset, size, is_big_endian) for code, offset, size in fields]
    scope = {}
    exec _UNPACK % (total, ', '.join(values)) in globals(), scope
    return scope['unpack']
_unpacker._annspecialcase_ = 'specialize:memo'


def runpack(fmt, input):
    return _unpacker(fmt)(input)
runpack._annspecialcase_ = 'specialize:arg(0)'
