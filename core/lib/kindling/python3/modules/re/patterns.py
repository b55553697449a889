"""`re.Pattern`, and the searches that it makes."""
from kindling.python3 import py
from kindling.python3.model.objects import EQ, NE, Iterator, Object
from kindling.python3.modules.re.flags import UNICODE, describe
from kindling.python3.modules.re.matches import Match, part_of
from kindling.python3.modules.re.parser import Parser
from rpython.rlib import jit
from rpython.rlib.rsre import matcher
from rpython.rlib.rsre.opcodes import GROUPS, SLOTS


class Pattern(Object):
    """`numbers` has the number of each named group, and `names` each group's name or None."""
    _immutable_fields_ = ['source', 'code', 'flags', 'groups', 'numbers', 'names']

    def __init__(self, source, flags):
        parser = Parser(source, flags)
        self.source = source
        self.code = _fixed(parser.parse())
        self.flags = parser.flags
        self.groups = self.code[GROUPS]
        self.numbers = parser.names
        self.names = [py.NONE] * (self.groups + 1)
        for name in self.numbers:
            self.names[self.numbers[name]] = py.Str(name)

    def size_of(self, string):
        """The length of a subject, which must be of the pattern's kind."""
        is_text = isinstance(self.source, py.Str)
        if isinstance(string, py.Str):
            if not is_text:
                raise py.error('TypeError', "cannot use a bytes pattern on a string-like object")
            return len(string.value)
        if not isinstance(string, py.Buffer):
            raise py.error('TypeError', "expected string or bytes-like object, got '%T'", string)
        if is_text:
            raise py.error('TypeError', "cannot use a string pattern on a bytes-like object")
        return string.size()

    @jit.dont_look_inside
    def find(self, string, pos, endpos, start, is_anchored, least_end):
        """The first match from `start` on that ends at `least_end` or later, or None."""
        slots = [-1] * self.code[SLOTS]
        if isinstance(string, py.Buffer):
            data = string.data()
            start, stop = matcher.search(self.code, data, start, min(endpos, len(data)), slots,
                                         is_anchored, least_end)
        else:
            assert isinstance(string, py.Str)
            start, stop = matcher.search(self.code, string.value, start, endpos, slots, is_anchored,
                                         least_end)
        return Match(self, string, pos, endpos, start, stop, slots) if stop >= 0 else None

    def find_once(self, string, pos, endpos, is_anchored, is_full):
        size = self.size_of(string)
        start, end = _bound(pos, 0, size), _bound(endpos, size, size)
        return self.find(string, start, end, start, is_anchored, end if is_full else 0)

    def repr(self):
        flags = describe(self.flags & ~UNICODE)
        return u're.compile(%s%s)' % (py.repr(self.source)[:200], u', ' + flags if flags else u'')

    def hash(self):
        return py.hash(self.source)

    def compare(self, operator, other):
        if not isinstance(other, Pattern) or operator != EQ and operator != NE:
            return None
        is_equal = self.flags == other.flags and py.equal(self.source, other.source)
        return py.new_bool(is_equal == (operator == EQ))


def _fixed(code):
    """A copy that is never resized, which is quicker to read."""
    return [word for word in code]


def _bound(index, default, size):
    return default if index is None else min(max(py.to_index(index), 0), size)


class Matches(Iterator):
    """The matches that don't overlap. An empty one can't follow another at the same place."""

    def __init__(self, pattern, string, pos=None, endpos=None):
        size = pattern.size_of(string)
        self.pattern = pattern
        self.string = string
        self.origin = self.position = _bound(pos, 0, size)
        self.endpos = _bound(endpos, size, size)
        self.least_end = 0

    def advance(self, is_anchored=False):
        found = self.pattern.find(self.string, self.origin, self.endpos, self.position,
                                  is_anchored, self.least_end)
        if found is None:
            self.position = self.endpos + 1
        else:
            self.position = found.stop
            self.least_end = found.stop + (found.start == found.stop)
        return found

    def next_item(self):
        return self.advance()


class PatternScanner(Object):
    def __init__(self, matches):
        self.matches = matches


py.builtin_type('callable_iterator', Matches)
SCANNER = py.builtin_type('_sre.SRE_Scanner', PatternScanner)
SCANNER.method('self', name='match')(lambda self: self.matches.advance(True))
SCANNER.method('self', name='search')(lambda self: self.matches.advance(False))
SCANNER.getter(name='pattern')(lambda self: self.matches.pattern)

PATTERN = py.builtin_type('re.Pattern', Pattern, is_generic=True)
PATTERN.getter(name='pattern')(lambda self: self.source)
PATTERN.getter(name='flags')(lambda self: py.Int(self.flags))
PATTERN.getter(name='groups')(lambda self: py.Int(self.groups))
PATTERN.method('self', name='__copy__')(lambda self: self)
PATTERN.method('self, memo', name='__deepcopy__')(lambda self, memo: self)

_SEARCH = 'self, /, string, pos=, endpos='


@PATTERN.getter
def groupindex(self):
    numbers = py.Dict()
    for number in self.numbers.values():
        numbers.store(self.names[number], py.Int(number))
    return py.MappingProxy(numbers) if self.numbers else numbers


@PATTERN.method(_SEARCH)
def match(self, string, pos, endpos):
    return self.find_once(string, pos, endpos, True, False)


@PATTERN.method(_SEARCH)
def fullmatch(self, string, pos, endpos):
    return self.find_once(string, pos, endpos, True, True)


@PATTERN.method(_SEARCH)
def search(self, string, pos, endpos):
    return self.find_once(string, pos, endpos, False, False)


@PATTERN.method(_SEARCH)
def finditer(self, string, pos, endpos):
    return Matches(self, string, pos, endpos)


@PATTERN.method(_SEARCH)
def scanner(self, string, pos, endpos):
    return PatternScanner(Matches(self, string, pos, endpos))


@PATTERN.method(_SEARCH)
def findall(self, string, pos, endpos):
    matches, results = Matches(self, string, pos, endpos), []
    empty = part_of(string, 0, 0)
    while True:
        found = matches.advance()
        if found is None:
            return py.List(results)
        if self.groups > 1:
            results.append(py.Tuple(found.texts(empty)))
        else:
            results.append(found.text_of(self.groups, empty))


@PATTERN.method('self, /, string, maxsplit=')
def split(self, string, maxsplit):
    limit = 0 if maxsplit is None else py.to_index(maxsplit)
    matches, pieces, start, count = Matches(self, string), [], 0, 0
    while limit == 0 or count < limit:
        found = matches.advance()
        if found is None:
            break
        pieces.append(part_of(string, start, found.start))
        pieces.extend(found.texts(py.NONE))
        start, count = found.stop, count + 1
    pieces.append(part_of(string, start, matches.endpos))
    return py.List(pieces)


@PATTERN.method('self, /, repl, string, count=')
def sub(self, repl, string, count):
    from kindling.python3.modules.re.substitution import substitute
    return substitute(self, repl, string, count)[0]


@PATTERN.method('self, /, repl, string, count=')
def subn(self, repl, string, count):
    from kindling.python3.modules.re.substitution import substitute
    result, done = substitute(self, repl, string, count)
    return py.Tuple([result, py.Int(done)])
