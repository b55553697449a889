"""rstruct, rpath, rthread, signature, rtimer, and the tools for import time."""
import struct

from rpython.rlib import rpath, rthread, rtimer, types
from rpython.rlib.mutbuffer import MutableStringBuffer
from rpython.rlib.rarithmetic import intmask
from rpython.rlib.rstruct import ieee
from rpython.rlib.rstruct.error import StructError
from rpython.rlib.rstruct.runpack import runpack
from rpython.rlib.signature import finishsigs, signature
from rpython.tool.pairtype import doubledispatch, extendabletype, pair, pairtype
from rpython.tool.sourcetools import compile_template, rpython_wrapper


@finishsigs
class Shape(object):
    __metaclass__ = extendabletype

    @signature(types.self(), types.int(), returns=types.str(can_be_None=True))
    def name(self, sides):
        return "%d-gon" % sides


class Square(Shape):
    pass


class __extend__(Shape):
    def corners(self):
        return 4


class __extend__(pairtype(Shape, Shape)):
    def meet((a, b)):
        return "shapes"


class __extend__(pairtype(Square, Shape)):
    def meet((a, b)):
        return "a square first"


@doubledispatch
def touch(a, b):
    return "default"


@touch.register(Shape, Square)
def touch_square(a, b):
    return "a square second"


def adder(amount):
    return compile_template("def add(n):\n    return n + amount", "add")


add_five = rpython_wrapper(adder(5), """
    def {name}({arglist}):
        return {original}({arglist}) * scale
""", scale=10)
MEETINGS = [pair(Square(), Square()).meet(), pair(Shape(), Square()).meet(),
            touch(Square(), Square()), touch(Square(), 1)]
RECORD = struct.Struct(">bHq3sc?fI").pack(-2, 65000, -1 << 40, "abc", "z", True, 1.5, 1 << 31)
NATIVE = struct.pack("dib", 0.25, -2, 1)
FLOATS = [0.0, -0.0, 1.0, 1.00048828125, 1.00146484375, 65519.0, 65520.0, 2.0 ** -25, 3 * 2.0 ** -25,
          -1e-40, 1e-300, 0.1, 1e39, float("inf")]
current = rthread.ThreadLocalReference(Shape)


def packing():
    a, b, c, text, character, flag, real, big = runpack(">bHq3sc?fI", RECORD)
    print a, b, c, text, character, int(flag), int(real * 2), intmask(big)
    real, b, a = runpack("dib", NATIVE)
    print a, b, int(real * 4), runpack("<h", "\xfe\xff")
    try:
        runpack("<i", "abc")
    except StructError as error:
        print error.msg
    for x in FLOATS:
        for size in [2, 4, 8]:
            try:
                data = MutableStringBuffer(size)
                ieee.pack_float(data, 0, x, size, size == 4)
            except OverflowError:
                print "large",
            else:
                back = ieee.unpack_float(data.finish(), size == 4)
                print intmask(ieee.float_pack(x, size)), intmask(ieee.float_pack(back, 8)),
        print


def entry_point(argv):
    start = rtimer.read_timestamp()
    packing()
    print ", ".join(MEETINGS), add_five(1)
    print int(current.get() is None),
    current.set(Square())
    print current.get().name(current.get().corners())
    print rpath.rjoin("a", "b"), rpath.rnormpath("/a/../b//c"), rpath.rabspath("/x/./y"),
    print int(rpath.risabs("a")), int(rpath.risdir("/no/such"))
    lock = rthread.allocate_lock()
    with lock:
        print int(lock.acquire(False)),
    print int(lock.acquire(False)), int(rtimer.read_timestamp() >= start)
    return 0


def target(*args):
    return entry_point, None
