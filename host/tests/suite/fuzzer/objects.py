# What the generated functions work on. No operation here fails unchecked, whatever it is given.
import math
import sys
import weakref

from rpython.rlib import jit, rgc
from rpython.rlib.objectmodel import (
    compute_hash, compute_identity_hash, dont_inline, r_dict, specialize)
from rpython.rlib.rarithmetic import intmask, ovfcheck, r_singlefloat, r_uint
from rpython.rlib.rstring import StringBuilder
from rpython.rlib.unroll import unrolling_iterable
from rpython.rtyper.lltypesystem import lltype, rffi

MAX = sys.maxint
MIN = -MAX - 1
INFINITY = 1e200 * 1e200


def hidden_if(is_hidden):
    return jit.dont_look_inside if is_hidden else jit.unroll_safe


class Halt(Exception):
    pass


class Thrown(Exception):
    def __init__(self, box):
        self.box = box


class Odd(Thrown):
    pass


def mix(h, n):
    return intmask((h ^ n ^ (h >> 29)) * 1000003 + 1)


def divide(i, j):
    return i if j == 0 or j == -1 else i // j


def modulo(i, j):
    return i if j == 0 or j == -1 else i % j


def unsigned_divide(i, j):
    return i if j == 0 else intmask(r_uint(i) // r_uint(j))


def unsigned_modulo(i, j):
    return i if j == 0 else intmask(r_uint(i) % r_uint(j))


def checked_add(i, j):
    try:
        return ovfcheck(i + j)
    except OverflowError:
        raise


def checked_subtract(i, j):
    try:
        return ovfcheck(i - j)
    except OverflowError:
        raise


def checked_multiply(i, j):
    try:
        return ovfcheck(i * j)
    except OverflowError:
        raise


@specialize.arg(0)
def narrow(kind, i):
    return rffi.cast(lltype.Signed, rffi.cast(kind, i))


def choose(k, i):
    if k == 0:
        return i
    elif k == 1:
        return ~i
    elif k == 2:
        return 7
    elif k == 3:
        return i >> 1
    elif k == 5:
        return i & 9
    return k


def truncate(x):
    return int(x) if -1e18 < x < 1e18 else 7


def float_digest(x):
    if x != x:
        return 3
    return truncate(x * 64.0) + (5 if math.copysign(1.0, x) < 0.0 else 0)


def short(s):
    return s[3:9] if len(s) > 12 else s


def piece(s, start, stop):
    return s[start:stop] if 0 <= start <= stop <= len(s) else s


def char_at(s, i):
    return s[i] if 0 <= i < len(s) else '?'


def build(s, i):
    builder = StringBuilder()
    builder.append(s)
    builder.append(chr(48 + (i & 63)))
    return builder.build()


@specialize.call_location()
def item(items, i, default):
    return items[i] if -len(items) <= i < len(items) else default


@specialize.call_location()
def set_item(items, i, value):
    if 0 <= i < len(items):
        items[i] = value


@specialize.call_location()
def push(items, value):
    if len(items) < 9:
        items.append(value)


@specialize.call_location()
def pop(items, default):
    return items.pop() if items else default


@specialize.call_location()
def few(items):
    return items[:5] if len(items) > 9 else items


class Box(object):
    weight = 1

    def int(self):
        return 0

    def float(self):
        return float(self.int())

    def str(self):
        return 'box'

    def cell(self, default):
        return default

    def add(self, other):
        return other

    def digest(self, depth):
        return self.int()


class Int(Box):
    if IMMUTABLE_BOXES:
        _immutable_fields_ = ['value']

    def __init__(self, value):
        self.value = value

    def int(self):
        return self.value

    def add(self, other):
        if not isinstance(other, Int):
            return Float(self.float() + other.float())
        try:
            return Int(ovfcheck(self.value + other.value))
        except OverflowError:
            return Float(self.float())


class Flag(Int):
    weight = 2

    def str(self):
        return 'yes' if self.value else 'no'


class Float(Box):
    if IMMUTABLE_BOXES:
        _immutable_fields_ = ['real']

    @hidden_if(HIDDEN_BOX_CONSTRUCTORS)
    def __init__(self, real):
        self.real = real

    def int(self):
        return truncate(self.real)

    def float(self):
        return self.real

    def add(self, other):
        return Float(self.real + other.float())

    def digest(self, depth):
        return float_digest(self.real)


class Str(Box):
    if IMMUTABLE_BOXES:
        _immutable_fields_ = ['text']

    def __init__(self, text):
        self.text = short(text)

    def int(self):
        return len(self.text)

    def str(self):
        return self.text

    def add(self, other):
        return Str(self.text + other.str())

    def digest(self, depth):
        return compute_hash(self.text)


class Pair(Box):
    _immutable_fields_ = ['boxes[*]']

    @hidden_if(HIDDEN_BOX_CONSTRUCTORS)
    def __init__(self, first, second):
        self.boxes = [first, second]

    def add(self, other):
        return self.boxes[other.int() & 1]

    def digest(self, depth):
        if depth == 0:
            return 1
        return mix(self.boxes[0].digest(depth - 1), self.boxes[1].digest(depth - 1))


class Table(Box):
    """A trace may leave, or call out, while one is half built."""
    _immutable_fields_ = ['items[*]', 'first', 'last', 'box?']

    def __init__(self, n, box):
        self.first = n
        self.items = [0] * 3
        if n & 3 == 0:
            self.finish_hidden(box)
        else:
            self.finish(box)

    def finish(self, box):
        self.items[self.first & 1] = box.int()
        self.items[2] = 1 if self.first & 4 else 2
        self.last = self.first ^ 5
        self.box = box

    @jit.dont_look_inside
    def finish_hidden(self, box):
        self.finish(box)

    def int(self):
        return self.items[0] ^ self.items[1] ^ self.items[2] ^ self.last

    def add(self, other):
        return self.box


ZERO = Int(0)
YES = Flag(1)
NOTHING = Box()
PREBUILT = Odd(YES)


class Cell(Box):
    _immutable_fields_ = ['serial', 'tag?']

    def __init__(self, n, box):
        self.serial = self.n = n
        self.m = self.tag = self.cached = 0
        self.x = 0.5
        self.c = 'c'
        self.on = False
        self.byte = rffi.cast(rffi.SIGNEDCHAR, n)
        self.twin = None
        self.box = box
        self.next = self
        self.maybe = None

    def int(self):
        return self.n

    def cell(self, default):
        return self

    def step(self, i):
        self.n = intmask(self.n + i)

    def digest(self, depth):
        h = mix(mix(mix(self.n, self.m), self.tag + ord(self.c)), float_digest(self.x) + self.on)
        if depth == 0:
            return mix(h, intmask(self.byte))
        h = mix(h, self.next.digest(depth - 1) + (self.next is self))
        if self.maybe is not None:
            h = mix(h, self.maybe.digest(depth - 1) + (self.maybe is self.next))
        return mix(h, self.box.digest(depth - 1))


class OtherCell(Cell):
    weight = 3

    def step(self, i):
        self.m = intmask(self.m - i)


def link(cell, next):
    cell.next = next
    return cell


def exact(cell):
    if type(cell) is OtherCell:
        jit.record_exact_class(cell, OtherCell)
    return cell


def through_weakref(cell):
    found = weakref.ref(cell)()
    return cell if found is cell else Cell(-1, ZERO)


def bump(cell, i):
    cell.m = intmask(cell.m + i)


def fill_cache(cell):
    cell.cached = cell.serial | 1
    return cell.cached


def cached(cell):
    return jit.conditional_call_elidable(cell.cached, fill_cache, cell)


def make_twin(cell):
    cell.twin = Cell(cell.serial, ZERO)
    return cell.twin


def twin(cell):
    return jit.conditional_call_elidable(cell.twin, make_twin, cell)


@jit.elidable
def elidable_twin(cell):
    return cell.twin or make_twin(cell)


def throw(box):
    raise Thrown(box)


def count_up(cell, stop):
    for i in range(stop):
        yield intmask(cell.n + i)


def sum_up(cell, stop):
    counter = count_up(cell, stop + 2)
    first = counter.next()
    cell.n = first ^ 1
    return mix(first, counter.next())


@jit.not_in_trace
def unseen(cell):
    world.unseen = cell.next


@jit.elidable
def even_half(i):
    if i & 1:
        raise ValueError
    return i >> 1


def half(i):
    try:
        return even_half(i)
    except ValueError:
        return intmask(i * 3 + 1)


@jit.elidable
def spell(i):
    return str(i & 1023)


@jit.elidable_promote()
def scramble(i):
    return mix(i, 17)


@jit.look_inside_iff(lambda items: jit.loop_unrolling_heuristic(items, len(items)))
def total(items):
    h = 0
    for n in items:
        h = mix(h, n)
    return h


@jit.dont_look_inside
@specialize.call_location()
def opaque(value):
    return value


class Version(object):
    pass


class Settings(object):
    _immutable_fields_ = ['n?', 'box?', 'items?[*]', 'version?']

    def __init__(self):
        self.n = 3
        self.box = ZERO
        self.items = [1, 2]
        self.version = Version()
        self.names = {}

    def define(self, key, n):
        self.names[key] = n
        self.version = Version()

    @jit.elidable
    def lookup(self, version, key):
        return self.names.get(key, -1)


def same_serial(p, q):
    world.compared += 1
    return p.serial & 7 == q.serial & 7


def serial_hash(p):
    return p.serial & 3


class World(object):
    _immutable_fields_ = ['settings?']

    def reset(self, fuel):
        self.fuel = self.budget = fuel
        self.depth = self.h = self.n = self.compared = 0
        self.s = 'world'
        self.wide = u'wide'
        self.box = ZERO
        self.p = Cell(1, ZERO)
        self.q = OtherCell(2, YES)
        self.fixed = [4, 3, 2, 1]
        self.ints = [5]
        self.boxes = [NOTHING]
        self.reals = [0.5, 1.5, 2.5, 3.5]
        self.chars = ['x']
        self.many = [NOTHING] * 40000
        self.texts = ['t', '']
        self.table = {1: 2}
        self.by_serial = r_dict(same_serial, serial_hash)
        self.names = {'a': NOTHING}
        self.settings = Settings()
        self.leaked = None

    def tick(self):
        self.fuel -= 1
        if self.fuel < 0:
            raise Halt

    def see(self, n):
        self.h = mix(self.h, n)

    def digest(self):
        h = total([self.h, self.n ^ self.compared, compute_hash(self.s), compute_hash(self.wide),
                   self.box.digest(3), self.p.digest(3), self.q.digest(3), total(self.fixed),
                   total(self.ints), self.settings.n])
        h = mix(h, compute_hash(''.join(self.chars) + ','.join(self.texts)))
        h = mix(h, total([float_digest(x) for x in self.reals] + self.by_serial.values()))
        for key, n in self.table.items():
            h = mix(mix(h, key), n)
        for box in self.boxes + self.names.values() + self.many[:128] + self.many[39990:]:
            h = mix(h, box.digest(2))
        return h if self.leaked is None else mix(h, self.leaked.digest())


world = World()


@jit.loop_invariant
def budget():
    return world.budget


class Frame(object):
    if VIRTUALIZABLE:
        _virtualizable_ = ['n', 'x', 's', 'p', 'q', 'fixed', 'ints', 'boxes', 'pair',
                           'locals[*]', 'words[*]', 'counts[*]', 'spare[*]']

    @hidden_if(HIDDEN_FRAME_CONSTRUCTOR)
    def __init__(self, box, p):
        self = jit.hint(self, access_directly=True, fresh_virtualizable=True)
        self.n = self.plain = 1
        self.x = 1.5
        self.s = 'ab'
        self.p = p
        self.q = Cell(3, box)
        self.fixed = [0, 1, 2, 3]
        self.ints = [1, 2]
        self.boxes = [box]
        self.pair = (2, box)
        self.locals = [box, ZERO, Int(5), Float(0.25)]
        self.words = [0, 1, -7, 100]
        self.counts = [0] * 4
        self.spare = [box] * (4 + (p.serial & 1))
        self.callback = p.step
        self.set_parent(None)

    if VIRTUAL_REFS:
        def set_parent(self, reference):
            self.back = jit.vref_None if reference is None else reference

        def parent(self):
            return self.back() or self
    else:
        def set_parent(self, frame):
            self.back = frame

        def parent(self):
            return self.back or self

    def kind(self):
        return 1

    @jit.unroll_safe
    def digest(self):
        h = total([self.n, self.plain, float_digest(self.x), compute_hash(self.s),
                   self.p.digest(2), self.q.digest(2), total(self.fixed), total(self.ints),
                   self.pair[0], self.pair[1].digest(1), int(self.p is self.q)])
        for index in range(4):
            h = mix(mix(h, self.words[index]), self.locals[index].digest(2))
            h = mix(h, self.spare[index].int())
        for box in self.boxes:
            h = mix(h, box.digest(1))
        return h


class OtherFrame(Frame):
    def kind(self):
        return self.n


def touch(frame, index):
    frame.words[index & 3] ^= frame.n
    frame.locals[index & 3] = frame.spare[0]


@dont_inline
def word(frame, index):
    return frame.words[index & 3]

