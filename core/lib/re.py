"""Regular expressions, on the engine that RPython programs have at run time."""
from rpython.rlib.rsre.rsre_re import (
    DOTALL, IGNORECASE, LOCALE, MULTILINE, UNICODE, VERBOSE, I, L, M, S, U, X,
    RSREPattern as _pattern_type, _compiled, compile, error, escape, findall, finditer, match,
    search, split, sub, subn)

purge = _compiled.clear


class Scanner(object):
    """Cuts a text by the first pattern of the lexicon that matches at each place."""

    def __init__(self, lexicon, flags=0):
        self.lexicon = lexicon
        self._rules = [(compile(pattern, flags), action) for pattern, action in lexicon]

    def _first_match(self, string, position):
        for pattern, action in self._rules:
            found = pattern.match(string, position)
            if found:
                return found, action
        return None, None

    def scan(self, string):
        results, position = [], 0
        while True:
            self.match, action = self._first_match(string, position)
            if self.match is None or self.match.end() == position:
                return results, string[position:]
            position = self.match.end()
            result = action(self, self.match.group()) if callable(action) else action
            if result is not None:
                results.append(result)
