"""Matching with the code that `rpy.get_code` gives, which has its flags built in."""
from rpython.rlib.rsre import matcher
from rpython.rlib.rsre.opcodes import GROUPS, SLOTS

_END = 0x7fffffffffffffff
_NO_PATTERN = [0] * (max(GROUPS, SLOTS) + 1)


class AbstractMatchContext(object):
    """A search, and afterwards its result."""
    fullmatch_only = False
    flags = 0

    def __init__(self, match_start, end):
        self.pattern = _NO_PATTERN
        self.end = end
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
        def __init__(self, *args):
            """`(pattern, string, start, end, flags)`. Later releases of RPython give the pattern to
            the search instead, and the latest take no flags."""
            if len(args) == 5:
                self.__init__(args[1], args[2], args[3], args[4])
                self.pattern = args[0]
                self.reset(self.match_start)
                return
            AbstractMatchContext.__init__(self, args[1], args[2])
            self._string = args[0]
            if len(args) == 4:
                self.flags = args[3]

        def group(self, groupnum=0):
            start, stop = self.span(groupnum)
            return self._string[start:stop] if start >= 0 else None

        def find(self, is_anchored, pattern=None):
            if pattern is not None:
                self.pattern = pattern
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


def match_context(ctx, pattern=None):
    return ctx.find(True, pattern)


def search_context(ctx, pattern=None):
    return ctx.find(False, pattern)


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
