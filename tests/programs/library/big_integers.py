"""rbigint on operands of every shape. Each line is a digest of one operation's results."""
from rpython.rlib.rarithmetic import intmask, r_uint
from rpython.rlib.rbigint import InvalidSignednessError, _divrem, rbigint
from rpython.rlib.rrandom import Random
from rpython.rlib.rstring import ParseStringError
from rpython.rlib.unroll import unrolling_iterable

ONE = rbigint.fromint(1)
PREBUILT = [rbigint.fromlong(-7 ** 90), rbigint.fromint(-3).pow(rbigint.fromint(201)),
            rbigint.fromdecimalstr("9" * 70).div(rbigint.fromstr("0x" + "f" * 20)).lshift(70)]
INTS = [0, 1, -1, 10, -255, 1 << 31, (1 << 62) - 1, -1 << 62, (1 << 63) - 1, -(1 << 63) + 1]
BINARY = unrolling_iterable("add sub mul div mod and_ or_ xor".split())
WITH_INT = unrolling_iterable("int_add int_sub int_mul int_mod int_and_ int_or_ int_xor".split())
ORDERS = unrolling_iterable("eq ne lt le gt ge".split())
DIGESTS = {}


def note(name, text):
    digest = DIGESTS.get(name, 0)
    for character in text + ";":
        digest = (digest * 1000003 + ord(character)) % 2147483647
    DIGESTS[name] = digest


def note_number(name, x):
    note(name, "%d %d" % (x.hash(), x.bit_length()))


def runs_of_bits(random, length):
    """Long runs of ones and of zeros provoke carries and bad guesses in a division."""
    x, at = rbigint.fromint(0), 0
    while at < length:
        run = intmask(random.genrand32() % (3 if random.random() < 0.5 else 150)) + 1
        if random.random() < 0.5:
            x = x.or_(ONE.lshift(run).sub(ONE).lshift(at))
        at += run
    return x.neg() if random.random() < 0.5 else x


def pairs(a, b):
    for name in BINARY:
        try:
            if a.tobool() or b.tobool():
                note_number(name, getattr(a, name)(b))
        except ZeroDivisionError:
            note(name, "zero")
    for name in ORDERS:
        note("order", "y" if getattr(a, name)(b) else "n")
    if b.tobool():
        for quotient, rest in [a.divmod(b), _divrem(a, b), a.mul(b).sub(ONE).divmod(b)]:
            note_number("divmod", quotient)
            note_number("divmod", rest)
        try:
            note("truediv", rbigint.fromfloat(a.truediv(b) * 1e30).str())
        except OverflowError:
            note("truediv", "overflow")


def single(a):
    note("text", a.str() + a.hex() + a.oct() + a.repr() + a.format("0123456", "<", ">"))
    assert rbigint.fromdecimalstr(a.str()).eq(a) and rbigint.fromstr(a.hex()).eq(a)
    note_number("square", a.mul(a))
    note_number("invert", a.invert().abs())
    for count in [0, 1, 61, 62, 63, 124, 1000]:
        note_number("shift", a.lshift(count))
        note_number("shift", a.rshift(count))
    for n in INTS:
        for name in WITH_INT:
            if n != 0:
                note_number(name, getattr(a, name)(n))
        for name in ORDERS:
            note("int_order", "y" if getattr(a, "int_" + name)(n) else "n")
    note("mask", "%d" % intmask(a.uintmask()))
    try:
        note("toint", "%d" % a.toint())
    except OverflowError:
        note("toint", "overflow")
    try:
        note_number("float", rbigint.fromfloat(a.tofloat()))
    except OverflowError:
        note("float", "overflow")
    for size in [1, 8, 9, 40]:
        try:
            data = a.tobytes(size, "big", size != 9)
            note("bytes", data)
            note_number("bytes", rbigint.frombytes(data, "little", True))
        except InvalidSignednessError:
            note("bytes", "negative")
        except OverflowError:
            note("bytes", "overflow")
    if a.sign > 0:
        note("log", "%d %d" % (int(a.log(10.0) * 1e6), int(a.log(0.0) * 1e6)))
    if a.bit_length() < 400:
        note_number("pow", a.pow(rbigint.fromint(13)))
        note_number("pow", a.pow(a.abs(), PREBUILT[0]))


def entry_point(argv):
    random = Random(r_uint(7))
    random.init_by_array([r_uint(1), r_uint(2)])
    random.jumpahead(1234)
    print intmask(random.genrand32()), int(random.random() * 1e9)
    numbers = PREBUILT + [rbigint.fromint(n) for n in INTS]
    numbers += [rbigint.fromint(-1 << 63), rbigint.fromrarith_int(r_uint(1) << 63)]
    for length in [20, 64, 64, 130, 130, 300, 900, 1030, 1600, 2200, 3300, 7000]:
        numbers.append(runs_of_bits(random, length))
    for a in numbers:
        single(a)
        for b in numbers:
            pairs(a, b)
    for name in NAMES:
        print name, DIGESTS[name]
    for x in PREBUILT:
        print x.str()
    print rbigint.fromint(3).truediv(ONE.lshift(1075)) == 1e-323 and "subnormal" or "wrong"
    try:
        rbigint.fromstr("12x")
    except ParseStringError as error:
        print error.msg
    return 0


NAMES = list(BINARY) + list(WITH_INT) + """order divmod truediv text square invert shift int_order
    mask toint float bytes log pow""".split()


def target(*args):
    return entry_point, None
