"""The flags of patterns, and `re.RegexFlag`."""
from kindling.python3 import py
from kindling.python3.numbers.integers import INT, Int

TEMPLATE, IGNORECASE, LOCALE, MULTILINE, DOTALL, UNICODE, VERBOSE, DEBUG, ASCII = [
    1 << _bit for _bit in range(9)]
_ALL = 2 * ASCII - 1

# The letter of each flag in a pattern, by its bit.
LETTERS = u'tiLmsux\0a'
NAMES = u'TEMPLATE IGNORECASE LOCALE MULTILINE DOTALL UNICODE VERBOSE DEBUG ASCII'.split()
# The bits in the order in which a RegexFlag lists them.
_LISTED = [8, 1, 2, 5, 3, 4, 6, 0, 7]
_BY_VALUE = range(9)


def _names(flags, bits, prefix):
    names = [prefix + NAMES[bit] for bit in bits if flags >> bit & 1]
    if flags & ~_ALL:
        names.append(py.widened('0x%x' % (flags & ~_ALL)))
    return u'|'.join(names)


def describe(flags):
    """As the repr of a pattern has them."""
    return _names(flags, _BY_VALUE, u're.')


class Flag(Int):
    def repr(self):
        if self.value & _ALL == 0:
            return u're.RegexFlag(%d)' % self.value if self.value else u're.NOFLAG'
        return _names(self.value, _LISTED, u're.')

    def format(self, spec):
        return py.Str(self.repr()).format(spec)

    def or_(self, other):
        return flag(self.value | other.value) if isinstance(other, Int) else Int.or_(self, other)

    def and_(self, other):
        return flag(self.value & other.value) if isinstance(other, Int) else Int.and_(self, other)

    def xor(self, other):
        return flag(self.value ^ other.value) if isinstance(other, Int) else Int.xor(self, other)

    def invert(self):
        return flag(self.value ^ (1 << self.bigint().bit_length()) - 1 | ~self.value & _ALL)

    def contains(self, other):
        if not isinstance(other, Flag):
            raise py.error('TypeError',
                           "unsupported operand type(s) for 'in': '%T' and 'RegexFlag'", other)
        return other.value & self.value == other.value

    def members(self):
        return py.List([flag(1 << bit) for bit in _LISTED if self.value >> bit & 1])

    def iterate(self):
        return self.members().iterate()

    def length(self):
        return self.members().length()

    def bitwise_result(self, left, value):
        return flag(value)


_flags = {}


def flag(value):
    """Equal flags are one object, as an enumeration's members are."""
    if value not in _flags:
        _flags[value] = Flag(value)
    return _flags[value]


FLAG = py.builtin_type('re.RegexFlag', Flag, base=INT)
FLAG.constructor('cls, value')(lambda cls, value: flag(py.to_index(value)))
FLAG.getter(name='value')(lambda self: Int(self.value))


@FLAG.getter
def name(self):
    if self.value & _ALL == 0:
        return py.NONE if self.value else py.Str(u'NOFLAG')
    return py.Str(_names(self.value, _LISTED, u''))


def define_constants(owner):
    "NOT_RPYTHON"
    owner.constant('NOFLAG', lambda: flag(0))
    for bit, name in enumerate(NAMES):
        for spelling in str(name), str(LETTERS[bit].upper()):
            if spelling != '\0':
                owner.constant(spelling, lambda: flag(1 << bit))


define_constants(FLAG)
