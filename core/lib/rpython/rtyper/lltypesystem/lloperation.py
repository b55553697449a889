"""`llop.NAME(RESULT, ...)`: the machine's operations, inlined wherever they are called."""
import operator

from kindling.intrinsics import inline, intmask, prim
from rpython.rlib import debug, rawstorage, rgc
from rpython.rlib.rarithmetic import int_between, int_c_div, int_c_mod, ovfcheck, r_uint
from rpython.rtyper.lltypesystem import lltype


class LLOperations(object):
    def __getattr__(self, name):
        if name.startswith('_'):
            raise AttributeError(name)
        from _absent import stand_in
        return stand_in('llop.' + name, False)

    def _freeze_(self):
        return True


llop = LLOperations()
llop.raw_load = lltype._for_each_type(lambda TYPE, p, at: TYPE._load(p._block, p._offset + at))


def _define(name, compute):
    def operation(RESULT, *args):
        return lltype.cast_primitive(RESULT, compute(*args))
    operation.__name__ = name
    setattr(llop, name, lltype._for_each_type(operation))


def _define_binary(name, compute):
    _define('int_' + name, inline(lambda a, b: compute(intmask(a), intmask(b))))
    _define('uint_' + name, inline(lambda a, b: compute(r_uint(a), r_uint(b))))
    if name not in ('and', 'or', 'xor', 'lshift', 'rshift', 'floordiv', 'mod'):
        _define('float_' + name, inline(lambda a, b: compute(float(a), float(b))))


for _name in 'add sub mul and or xor lshift rshift floordiv mod lt le eq ne gt ge'.split():
    _define_binary(_name, getattr(operator, _name + '_' * (_name in ('and', 'or'))))

for _name in ('cast_primitive force_cast cast_int_to_float cast_uint_to_float cast_float_to_int '
              'cast_float_to_uint cast_int_to_uint cast_uint_to_int cast_int_to_char '
              'cast_char_to_int cast_int_to_unichar cast_unichar_to_int cast_bool_to_int '
              'int_is_true same_as').split():
    _define(_name, inline(lambda value: value))

for _name, _compute in [
        # These two round toward zero, as C does.
        ('int_floordiv', lambda a, b: int_c_div(a, b)),
        ('int_mod', lambda a, b: int_c_mod(a, b)),
        ('int_neg', lambda a: -a),
        ('int_abs', lambda a: abs(a)),
        ('int_invert', lambda a: ~a),
        ('int_between', lambda low, a, high: int_between(low, a, high)),
        ('int_force_ge_zero', lambda a: max(a, 0)),
        ('int_add_ovf', lambda a, b: ovfcheck(a + b)),
        ('int_sub_ovf', lambda a, b: ovfcheck(a - b)),
        ('int_mul_ovf', lambda a, b: ovfcheck(a * b)),
        ('float_truediv', lambda a, b: a / b),
        ('float_neg', lambda a: -a),
        ('float_abs', lambda a: abs(a)),
        ('convert_float_bytes_to_longlong', lambda a: prim('float_to_bits', a)),
        ('convert_longlong_bytes_to_float', lambda a: prim('bits_to_float', a)),
        ('raw_store', lambda p, at, value: rawstorage.raw_storage_setitem(p, at, value)),
        ('gc__collect', lambda *generation: rgc.collect()),
        ('debug_print', lambda *args: debug.debug_print(*args)),
        # A caught exception keeps no traceback.
        ('debug_print_traceback', lambda: None),
        ('debug_assert', lambda condition, message: debug.ll_assert(condition, message)),
        ('debug_fatalerror', lambda message: debug.fatalerror(message))]:
    _define(_name, inline(_compute))
