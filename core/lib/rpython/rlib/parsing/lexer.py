"""Cuts a text into its longest tokens. Of two as long, the one whose name comes first wins."""
from rpython.rlib.parsing import deterministic, regex


class _Record(object):
    """Comparison and display, for import time."""
    _mixin_ = True

    def __eq__(self, other):
        return type(self) is type(other) and vars(self) == vars(other)

    def __ne__(self, other):
        return not self == other

    def __repr__(self):
        return '%s%r' % (type(self).__name__, tuple([getattr(self, name) for name in self._shown]))


class SourcePos(_Record):
    """An index, a line and a column, all from 0."""
    _shown = 'i', 'lineno', 'columnno'

    def __init__(self, i, lineno, columnno):
        self.i = i
        self.lineno = lineno
        self.columnno = columnno

    def copy(self):
        return SourcePos(self.i, self.lineno, self.columnno)


class Token(_Record):
    _shown = 'name', 'source', 'source_pos'
    source_position_class = SourcePos

    def __init__(self, name, source, source_pos):
        self.name = name
        self.source = source
        self.source_pos = source_pos

    def copy(self):
        return self.__class__(self.name, self.source, self.source_pos)


class Lexer(object):
    def __init__(self, token_regexs, names, ignore=None):
        "NOT_RPYTHON"
        self.token_regexs, self.names = token_regexs, names
        self.ignore = dict.fromkeys(ignore or [])
        nfa = regex.LexingOrExpression(token_regexs, names).make_automaton()
        self.automaton = nfa.make_deterministic(names)
        self.matcher = self.automaton.make_lexing_code()

    def get_runner(self, text, eof=False, token_class=None):
        return LexingDFARunner(self.matcher, self.automaton, text, self.ignore, eof, token_class)

    def tokenize(self, text, eof=False):
        runner, tokens = self.get_runner(text, eof), []
        try:
            while True:
                tokens.append(runner.find_next_token())
        except StopIteration:
            return tokens


class DummyLexer(Lexer):
    """For the code that RPython's lexer generator has written into a project."""

    def __init__(self, matcher, automaton, ignore):
        self.matcher, self.automaton, self.ignore = matcher, automaton, ignore


class LexingDFARunner(deterministic.DFARunner):
    def __init__(self, matcher, automaton, text, ignore, eof=False, token_class=None):
        deterministic.DFARunner.__init__(self, automaton)
        self.matcher, self.text, self.ignore, self.eof = matcher, text, ignore, eof
        self.token_class = Token if token_class is None else token_class
        self.last_matched_state, self.last_matched_index = 0, -1
        self.lineno = self.columnno = 0

    def _position(self, index):
        return self.token_class.source_position_class(index, self.lineno, self.columnno)

    def find_next_token(self):
        start = self.last_matched_index + 1
        while start < len(self.text):
            reached = self.matcher(self, start)
            stop = self.last_matched_index + 1
            if stop == start:
                position = self._position(max(reached, ~reached) - 1)
                raise deterministic.LexerError(self.text, self.state, position)
            name, source = self.automaton.names[self.last_matched_state], self.text[start:stop]
            position = self._position(start)
            self.adjust_position(source)
            if name not in self.ignore:
                return self.token_class(name, source, position)
            start = stop
        if start > len(self.text) or not self.eof:
            raise StopIteration
        self.last_matched_index = start
        return self.token_class('EOF', 'EOF', self._position(start))

    def adjust_position(self, token):
        """After a newline RPython takes its index in the token for the column, and so does this."""
        newline = token.rfind('\n')
        if newline < 0:
            self.columnno += len(token)
        else:
            self.lineno += token.count('\n')
            self.columnno = newline

    def next(self):
        return self.find_next_token()

    def __iter__(self):
        return self
