"""The interface of Python's `re`. At run time a pattern must be a constant."""
from kindling.intrinsics import we_are_translated
from rpython.rlib.rsre import matcher
from rpython.rlib.rsre.compiler import (
    DOTALL, IGNORECASE, LOCALE, MULTILINE, UNICODE, VERBOSE, compile_pattern, error)
from rpython.rlib.rsre.opcodes import GROUPS, SLOTS

I, L, M, S, U, X = IGNORECASE, LOCALE, MULTILINE, DOTALL, UNICODE, VERBOSE

_END = 0x7fffffffffffffff
_compiled = {}


class RSREPattern(object):
    def __init__(self, pattern, flags):
        "NOT_RPYTHON"
        self.pattern = pattern
        self._code, self.flags, self.groupindex = compile_pattern(pattern, flags)
        self.groups = self._code[GROUPS]

    def _find(self, string, pos, endpos, is_anchored):
        size = len(string)
        pos = 0 if pos < 0 else size if pos > size else pos
        endpos = size if endpos > size else 0 if endpos < 0 else endpos
        slots = [-1] * self._code[SLOTS]
        span = matcher.find(self._code, string, pos, endpos, slots, is_anchored, False)
        return None if span[1] < 0 else RSREMatch(self, (string, pos, endpos), span, slots)

    def match(self, string, pos=0, endpos=_END):
        return self._find(string, pos, endpos, True)

    def search(self, string, pos=0, endpos=_END):
        return self._find(string, pos, endpos, False)

    def scanner(self, string, pos=0, endpos=_END):
        return SREScanner(self, string, pos, endpos)

    def finditer(self, string, pos=0, endpos=_END):
        found = self._find(string, pos, endpos, False)
        while found is not None:
            yield found
            pos = found._next_start()
            found = self._find(string, pos, endpos, False) if pos <= len(string) else None

    def findall(self, string, pos=0, endpos=_END):
        matches = self.finditer(string, pos, endpos)
        if not we_are_translated() and self.groups > 1:
            return [found.groups(string[:0]) for found in matches]
        assert self.groups <= 1, "at run time, findall takes a pattern with at most one group"
        return [found.group(self.groups) or string[:0] for found in matches]

    def split(self, string, maxsplit=0):
        pieces, last, count = [], 0, 0
        for found in self.finditer(string):
            if found.start() < found.end():
                pieces.append(string[last:found.start()])
                pieces.extend(found.groups())
                last = found.end()
                count += 1
                if count == maxsplit:
                    break
        pieces.append(string[last:])
        return pieces

    def subn(self, repl, string, count=0):
        "NOT_RPYTHON"
        pieces, last, done = [], 0, 0
        for found in self.finditer(string):
            if done == 0 or found.end() > last:
                new = repl(found) if callable(repl) else found.expand(repl)
                pieces += [string[last:found.start()], new or string[:0]]
                last = found.end()
                done += 1
                if done == count:
                    break
        return string[:0].join(pieces) + string[last:], done

    def sub(self, repl, string, count=0):
        "NOT_RPYTHON"
        return self.subn(repl, string, count)[0]


class RSREMatch(object):
    def __init__(self, pattern, search, span, slots):
        """`search` has the string, and the bounds within it."""
        self.re = pattern
        self._search = search
        self._span = span
        self._slots = slots

    def _next_start(self):
        start, stop = self._span
        return stop if stop > start else stop + 1

    def span(self, group=0):
        if group == 0:
            return self._span
        if not we_are_translated():
            group = self.re.groupindex.get(group, group)
            if not 0 <= group <= self.re.groups:
                raise IndexError('no such group')
        if group > self.re.groups or self._slots[2 * group + 1] < 0:
            return -1, -1
        return self._slots[2 * group], self._slots[2 * group + 1]

    def start(self, group=0):
        return self.span(group)[0]

    def end(self, group=0):
        return self.span(group)[1]

    def group(self, group=0, *more):
        if len(more) > 0:
            return tuple(map(self.group, (group,) + more))
        start, stop = self.span(group)
        return self._search[0][start:stop] if start >= 0 else None

    def _group_or(self, group, default):
        start, stop = self.span(group)
        return self._search[0][start:stop] if start >= 0 else default

    def groups(self, default=None):
        """The groups, which at run time are a list and not a tuple."""
        texts = [self._group_or(i + 1, default) for i in range(self.re.groups)]
        return texts if we_are_translated() else tuple(texts)

    def groupdict(self, default=None):
        texts = {}
        for name, number in self.re.groupindex.items():
            texts[name] = self._group_or(number, default)
        return texts

    def expand(self, template):
        "NOT_RPYTHON"
        if '\\' not in template:
            return template
        escapes = compile(r'(?s)\\(?:g<(\w+)>|(0[0-7]{,2}|[0-7]{3})|(\d\d?)|(.))')
        return escapes.sub(self._expansion, template)

    def _expansion(self, escape):
        name, octal, number, letter = escape.groups()
        if letter:
            return dict(zip('abfnrtv\\', '\a\b\f\n\r\t\v\\')).get(letter, '\\' + letter)
        if octal:
            return chr(int(octal, 8) & 0xff)
        group = int(name or number) if (name or number).isdigit() else name
        if isinstance(group, int) and group > self.re.groups:
            raise error('invalid group reference')
        if self.start(group) < 0:
            raise error('unmatched group')
        return self.group(group)

    string = property(lambda self: self._search[0])
    pos = property(lambda self: self._search[1])
    endpos = property(lambda self: self._search[2])
    regs = property(lambda self: tuple(map(self.span, range(self.re.groups + 1))))

    @property
    def lastindex(self):
        return self._slots[0] if self._slots[0] >= 0 else None

    @property
    def lastgroup(self):
        for name, number in self.re.groupindex.items():
            if number == self._slots[0]:
                return name
        return None


class SREScanner(object):
    def __init__(self, pattern, string, start, end):
        self.pattern = pattern
        self._string = string
        self._start = min(start, len(string))
        self._end = end

    def _advance(self, is_anchored):
        if self._start > len(self._string):
            return None
        found = self.pattern._find(self._string, self._start, self._end, is_anchored)
        self._start = self._start + 1 if found is None else found._next_start()
        return found

    def match(self):
        return self._advance(True)

    def search(self):
        return self._advance(False)


def compile(pattern, flags=0):
    if isinstance(pattern, RSREPattern):
        if flags:
            raise ValueError('Cannot process flags argument with a compiled pattern')
        return pattern
    key = type(pattern), pattern, flags
    if key not in _compiled:
        _compiled[key] = RSREPattern(pattern, flags)
    return _compiled[key]
compile._annspecialcase_ = 'specialize:memo'


def _for_each_call(function):
    function._annspecialcase_ = 'specialize:call_location'
    return function


@_for_each_call
def match(pattern, string, flags=0):
    return compile(pattern, flags).match(string)


@_for_each_call
def search(pattern, string, flags=0):
    return compile(pattern, flags).search(string)


@_for_each_call
def findall(pattern, string, flags=0):
    return compile(pattern, flags).findall(string)


@_for_each_call
def finditer(pattern, string, flags=0):
    return compile(pattern, flags).finditer(string)


@_for_each_call
def split(pattern, string, maxsplit=0, flags=0):
    return compile(pattern, flags).split(string, maxsplit)


def sub(pattern, repl, string, count=0, flags=0):
    "NOT_RPYTHON"
    return compile(pattern, flags).sub(repl, string, count)


def subn(pattern, repl, string, count=0, flags=0):
    "NOT_RPYTHON"
    return compile(pattern, flags).subn(repl, string, count)


def escape(pattern):
    return pattern[:0].join([
        c if ord(c) < 128 and c.isalnum() else '\\000' if c == '\0' else '\\' + c for c in pattern])
