"""The smaller helpers of rpython.rlib, on objects that were made at import time too."""
from rpython.rlib import debug, jit, rgc
from rpython.rlib.listsort import make_timsort_class
from rpython.rlib.nonconst import NonConstant
from rpython.rlib.objectmodel import compute_hash, keepalive_until_here, newlist_hint, specialize
from rpython.rlib.rarithmetic import highest_bit, int_c_div, int_c_mod, intmask, r_uint
from rpython.rlib.rerased import new_erasing_pair
from rpython.rlib.rstackovf import StackOverflow
from rpython.rlib.rstring import StringBuilder
from rpython.rlib.rweakref import RWeakKeyDictionary

erase_text, unerase_text = new_erasing_pair("text")
erase_numbers, unerase_numbers = new_erasing_pair("numbers")
Sort = make_timsort_class()

BUILDER = StringBuilder(2)
BUILDER.append("from import time")
HASH = compute_hash(("key", 3, 0.5))
WRAPPED = (r_uint(3) - 5) * r_uint(7) >> 60
ERASED = erase_text("prebuilt")


class Thing(object):
    def __init__(self, number):
        self.number = number


@jit.elidable_promote("0")
def scaled(factor, value):
    return factor * value


@jit.look_inside_iff(lambda value: jit.isconstant(value))
@specialize.argtype(0)
def doubled(value):
    return value + value


def entry_point(argv):
    one = len(argv)
    BUILDER.append("!")
    print BUILDER.build(), intmask(WRAPPED), int(compute_hash(("key" * one, 3, 0.5)) == HASH)
    storage = [ERASED, erase_numbers([one, 2])]
    print unerase_text(storage[0]), unerase_numbers(storage[1])
    print int_c_div(-7 * one, 2), int_c_mod(-7 * one, 2), highest_bit(64 * one), scaled(one + 2, 2)
    numbers = newlist_hint(50)
    for i in range(50):
        numbers.append(i * 37 % 50)
    Sort(numbers, 40).sort()
    print debug.make_sure_not_resized(numbers[:]), debug.check_nonneg(one)
    notes = RWeakKeyDictionary(Thing, Thing)
    kept = Thing(one)
    notes.set(kept, Thing(2))
    for i in range(40):
        notes.set(Thing(i), kept)
    rgc.collect()
    print notes.get(kept).number, int(notes.get(Thing(0)) is None)
    keepalive_until_here(kept)
    print doubled(one), doubled("ab" * one), (u"%c" % (0x3b1 * one)).encode("utf-8")
    try:
        raise NotImplementedError
    except StackOverflow:
        print "taken for a stack overflow"
    except RuntimeError:
        pass
    if NonConstant(False):
        print "never"
    return 0


def target(*args):
    return entry_point, None
