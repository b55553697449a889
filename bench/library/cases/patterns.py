"""Regular expressions."""
from cases import job, prose
from rpython.rlib.rsre import rsre_re


def _searcher(pattern):
    compiled = rsre_re.compile(pattern)
    return lambda text: int(compiled.search(text) is not None)


_LITERAL = _searcher('red fox')
_GREEDY = _searcher('a.*z')
_LAZY = _searcher('a.*?z')
_LAZY_GROUP = _searcher('(a|b)*?z')
_REPEATED_GROUP = _searcher('(?:ab)*z')
_QUOTED = _searcher(r'"(?:[^"\\]|\\.)*"')
_LOOK_AHEAD = _searcher('(?:(?!z).)*z')
_REFERENCE = _searcher(r'(a+)-\1')
_ADDRESS = _searcher(r'(\w+)@')
_TRAILING_SPACE = _searcher(r'\s+$')
_WORD = rsre_re.compile(r'\w+')


def literal(n):
    return _LITERAL(prose(n))


def greedy(n):
    return _GREEDY('a' + 'b' * n + 'z' + 'b' * n)


def lazy(n):
    return _LAZY('a' + 'b' * n + 'z')


def lazy_group(n):
    return _LAZY_GROUP('ab' * n + 'z')


def repeated_group(n):
    return _REPEATED_GROUP('ab' * n + 'z')


def quoted_string(n):
    return _QUOTED('"' + 'text\\"' * n + '"')


def look_ahead_in_a_loop(n):
    return _LOOK_AHEAD('a' * n + 'z')


def back_reference(n):
    return _REFERENCE('a' * n + '-' + 'a' * n)


def leading_run_that_fails(n):
    return _ADDRESS('a' * n) + _TRAILING_SPACE(' ' * n + 'x')


@job(2)
def every_start_fails_late(n):
    return _LAZY('a' * n)


def find_all(n):
    return len(_WORD.findall(prose(n)))


def split(n):
    return len(_WORD.split(prose(n)))
