"""The algorithms that only long or unfriendly input reaches agree with simple ones."""
from kindling import two_way
from rpython.rlib import rstring
from rpython.rlib.rbigint import rbigint
from rpython.rlib.rrandom import Random
from rpython.rlib.rweakref import RWeakKeyDictionary


class Node(object):
    pass


BUILDER = rstring.StringBuilder()
BUILDER.append("made at ")
BUILDER.append_slice("an import", 3, 9)
NODE, WEAK = Node(), RWeakKeyDictionary(Node, Node)
WEAK.set(NODE, NODE)


def below(random, limit):
    return int(random.random() * limit)


def word(random, length):
    """Mostly repetitions of a short motif, which is what a search finds hard."""
    motif = "".join(["abc"[below(random, 2 + length % 2)] for _ in range(1 + below(random, 4))])
    letters = [motif[i % len(motif)] if below(random, 30) else "b" for i in range(length)]
    return "".join(letters)


def searches(random):
    found = 0
    for _ in range(4000):
        text = word(random, below(random, 200))
        start = below(random, len(text))
        part = text[start:start + below(random, 50)] + word(random, below(random, 3))
        places = [at for at in range(len(text) + 1) if text.startswith(part, at)]
        first, last = (places[0], places[-1]) if places else (-1, -1)
        found += len(places) > 1
        assert text.find(part) == first and text.rfind(part) == last
        assert unicode(text).find(unicode(part)) == first
        if part:
            assert two_way.search(text, part, 0, len(text) - len(part), 1) == first
            assert two_way.search(text, part, len(text) - len(part), 0, -1) == last
            assert text.count(part) == len(text.split(part)) - 1
        characters, start, end = list(text), below(random, 300) - 90, below(random, 400) - 90
        assert rstring.find(characters, part, start, end) == text.find(part, start, end)
        assert rstring.rfind(bytearray(text), part, start, end) == text.rfind(part, start, end)
        assert rstring.count(characters, part, start, end) == text.count(part, start, end)
    print "searches:", int(found > 500)


def number(random, digits):
    """Long runs of zeros and ones make the guesses of a division miss."""
    runs = [["00", "ff", "9e"][below(random, 3)] * (1 + below(random, 200)) for _ in range(digits)]
    return rbigint.fromstr("1" + "".join(runs)[:16 * digits], 16)


def big_integers(random):
    for round in range(40):
        b, quotient = number(random, 150 + below(random, 600)), number(random, 150 + below(random, 600))
        rest = [b.int_sub(1), b.rshift(99), rbigint.fromint(0)][round % 3]
        if round & 4:
            b, rest = b.neg(), rest.neg()
        if round & 8:
            quotient = quotient.neg()
        a = quotient.mul(b).add(rest)
        assert a.floordiv(b).eq(quotient) and a.mod(b).eq(rest)
        assert rbigint.fromdecimalstr(a.str()).eq(a)
    power = rbigint.fromdecimalstr("-1" + "0" * 20000)
    print "big integers:", int(power.eq(rbigint.fromint(10).int_pow(20000).neg()))


def removal_under_an_iterator():
    d = {}
    for key in range(5000):
        d[key] = key
    seen = 0
    for key in d:
        seen += 1
        for gone in range(key + 1, key + 4):
            d.pop(gone, 0)
        if key % 1000 != 0:
            del d[key]
    d[-1] = 0
    print "dict:", seen, d.keys()


def entry_point(argv):
    random = Random(len(argv))
    searches(random)
    big_integers(random)
    removal_under_an_iterator()
    BUILDER.append(" time")
    print BUILDER.build(), BUILDER.getlength(), int(WEAK.get(NODE) is NODE)
    return 0


def target(driver, args):
    return entry_point, None
