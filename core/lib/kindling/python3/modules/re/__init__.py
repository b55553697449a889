"""`re`. `parser` compiles a pattern at run time, for the matcher of `rpython.rlib.rsre`."""
from kindling.python3 import import_name, py
from kindling.python3.modules.re import flags as _flags, matches, patterns, sources
from kindling.python3.modules.re.patterns import Pattern

MODULE = py.builtin_module('re')
MODULE.constant('Pattern', lambda: patterns.PATTERN)
MODULE.constant('Match', lambda: matches.MATCH)
MODULE.constant('error', lambda: sources.ERROR)
MODULE.constant('RegexFlag', lambda: _flags.FLAG)
MODULE.constant('Scanner', lambda: import_name('kindling.python3.modules.re.lexicons', 'SCANNER'))
_flags.define_constants(MODULE)

_MOST_CACHED = 512
_SPECIAL = u'()[]{}?*+-|^$\\.&~# \t\n\r\v\f'
_cache = {}


@MODULE.function('pattern, flags=')
def compile(pattern, flags):
    bits = 0 if flags is None else py.to_index(flags)
    if isinstance(pattern, Pattern):
        if bits:
            raise py.error('ValueError', "cannot process flags argument with a compiled pattern")
        return pattern
    is_text = isinstance(pattern, py.Str)
    if not is_text and not isinstance(pattern, py.Bytes):
        py.hash(pattern)
        raise py.error('TypeError', "first argument must be string or compiled pattern")
    key = sources.text_of(pattern), 2 * bits + is_text
    compiled = _cache.get(key, None)
    if compiled is None:
        if len(_cache) == _MOST_CACHED:
            _cache.clear()
        compiled = _cache[key] = Pattern(pattern, bits)
    return compiled


@MODULE.function
def purge():
    _cache.clear()


def _define_search(method):
    @MODULE.function('pattern, string, flags=', name=method.__name__)
    def function(pattern, string, flags):
        return method(compile(pattern, flags), string, None, None)


def _define_substitution(method):
    @MODULE.function('pattern, repl, string, count=, flags=', name=method.__name__)
    def function(pattern, repl, string, count, flags):
        return method(compile(pattern, flags), repl, string, count)


map(_define_search, [patterns.match, patterns.fullmatch, patterns.search, patterns.findall,
                     patterns.finditer])
map(_define_substitution, [patterns.sub, patterns.subn])


@MODULE.function('pattern, string, maxsplit=, flags=')
def split(pattern, string, maxsplit, flags):
    return patterns.split(compile(pattern, flags), string, maxsplit)


@MODULE.function('pattern')
def escape(pattern):
    pieces = [u'\\' * (char in _SPECIAL) + char for char in sources.text_of(pattern)]
    return sources.string_like(pattern, u''.join(pieces))
