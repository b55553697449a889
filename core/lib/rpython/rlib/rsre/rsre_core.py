"""Matching with the code that `rpy.get_code` gives, which has its flags built in."""
from rpython.rlib.rsre import matcher
from rpython.rlib.rsre.opcodes import GROUPS, SLOTS

_END = 0x7fffffffffffffff


class AbstractMatchContext(object):
    """A search, and afterwards its result."""
    fullmatch_only = False

    def __init__(self, pattern, match_start, end, flags):
        self.pattern = pattern
        self.end = end
        self.flags = flags
        self.reset(match_start)

    def reset(self, start):
        self.original_pos = self.match_start = start
        self.match_end = 0
        self.slots = [-1] * self.pattern[SLOTS]

    def span(self, groupnum=0):
        if groupnum == 0:
            return self.match_start, self.match_end
        if groupnum > self.pattern[GROUPS] or self.slots[2 * groupnum + 1] < 0:
            return -1, -1
        return self.slots[2 * groupnum], self.slots[2 * groupnum + 1]

    def get_mark(self, gid):
        start, stop = self.span(gid // 2 + 1)
        return stop if gid & 1 else start

    def flatten_marks(self):
        return [self.get_mark(gid) for gid in range(-2, 2 * self.pattern[GROUPS])]


def _context_class(name):
    """Each class has its own methods, so that each can hold its own type of string."""
    class Context(AbstractMatchContext):
        def __init__(self, pattern, string, match_start, end, flags):
            AbstractMatchContext.__init__(self, pattern, match_start, end, flags)
            self._string = string

        def group(self, groupnum=0):
            start, stop = self.span(groupnum)
            return self._string[start:stop] if start >= 0 else None

        def find(self, is_anchored):
            self.reset(self.match_start)
            start, stop = matcher.find(self.pattern, self._string, self.match_start, self.end,
                                       self.slots, is_anchored, self.fullmatch_only)
            if stop >= 0:
                self.match_start, self.match_end = start, stop
            return stop >= 0

    Context.__name__ = name
    return Context


StrMatchContext = _context_class('StrMatchContext')
UnicodeMatchContext = _context_class('UnicodeMatchContext')


def match_context(ctx):
    return ctx.find(True)


def search_context(ctx):
    return ctx.find(False)


def _context(pattern, string, start, end, flags):
    start, end = min(max(start, 0), len(string)), min(max(end, 0), len(string))
    return StrMatchContext(pattern, string, start, end, flags)


def match(pattern, string, start=0, end=_END, flags=0, fullmatch=False):
    ctx = _context(pattern, string, start, end, flags)
    ctx.fullmatch_only = fullmatch
    return ctx if ctx.find(True) else None


def fullmatch(pattern, string, start=0, end=_END, flags=0):
    return match(pattern, string, start, end, flags, True)


def search(pattern, string, start=0, end=_END, flags=0):
    ctx = _context(pattern, string, start, end, flags)
    return ctx if ctx.find(False) else None
