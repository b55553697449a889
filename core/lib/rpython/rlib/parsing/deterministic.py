"""The automata behind a lexer. They are built at import time, with long integers for sets."""
ALL_CHARACTERS = (1 << 256) - 1


def point_at(filename, source, position):
    """The first lines of a message about a place in the source."""
    lines = ["  File %s, line %d" % (filename, position.lineno + 1)]
    if source is None:
        return lines + ["<couldn't get source>"]
    return lines + [source.split("\n")[position.lineno], " " * position.columnno + "^"]


class LexerError(Exception):
    def __init__(self, input, state, source_pos):
        self.input = input
        self.state = state
        self.source_pos = source_pos

    def nice_error_message(self, filename="<unknown>"):
        return "\n".join(point_at(filename, self.input, self.source_pos) + ["LexerError"])

    __str__ = nice_error_message


def _members(mask):
    members = []
    while mask:
        members.append(mask.bit_length() - 1)
        mask ^= 1 << members[-1]
    return members


class NFA(object):
    """Glushkov's automaton. A position takes a set of characters, or stands for a token's end."""

    def __init__(self):
        self._follows, self._start = [], 0
        self._takers = {}  # for each set of characters, its positions
        self._ends = {}

    def add_position(self, characters):
        self._takers[characters] = self._takers.get(characters, 0) | 1 << len(self._follows)
        self._follows.append(0)
        return len(self._follows) - 1

    def link(self, positions, following):
        for position in positions:
            self._follows[position] |= following

    def add_token(self, name, is_empty, first, last):
        end = self.add_position(0)
        self._ends[end] = name
        self.link(last, 1 << end)
        self._start |= first | is_empty << end

    def _columns(self):
        """Splits the characters into sets that no position tells apart, each with its positions."""
        columns = [(ALL_CHARACTERS, 0)]
        for characters, takers in sorted(self._takers.items()):
            inside = [(c & characters, p | takers) for c, p in columns if c & characters]
            columns = [(c & ~characters, p) for c, p in columns if c & characters != c] + inside
        return columns

    def make_deterministic(self, name_precedence=None):
        columns, dfa = self._columns(), DFA()
        states, numbers, cells, table = [self._start], {self._start: 0}, {0: u'\0'}, []
        rank = list(name_precedence).index if name_precedence else None
        for state in states:
            row = [state & takers for _, takers in columns]
            for taken in [taken for taken in row if taken not in cells]:
                following = 0
                for position in _members(taken):
                    following |= self._follows[position]
                if numbers.setdefault(following, len(states)) == len(states):
                    states.append(following)
                cells[taken] = unichr(numbers[following] + 1)
            table += map(cells.get, row)
            names = [self._ends[end] for end in _members(state & self._takers[0])]
            if names:
                dfa.final_states.add(len(dfa.names))
            dfa.names.append(min(names, key=rank) if names and rank else ''.join(names[-1:]))
        column_of = [0] * 256
        for column, (characters, _) in enumerate(columns):
            for code in _members(characters):
                column_of[code] = column
        dfa.set_table(u''.join(table), column_of)
        return dfa


class DFA(object):
    """A row of the table is a state, and a cell is one more than the next state, or 0 for none."""

    def __init__(self, num_states=0, transitions=None, final_states=(), unmergeable_states=(),
                 names=()):
        "NOT_RPYTHON"
        self.names, self.final_states = list(names), set(final_states)
        table = [u'\0'] * (256 * len(names))
        for (state, character), target in (transitions or {}).items():
            table[256 * state + ord(character)] = unichr(target + 1)
        self.set_table(u''.join(table), range(256))

    def set_table(self, table, column_of):
        "NOT_RPYTHON"
        self.num_states = len(self.names)
        self._table, self._width = table, max(column_of) + 1
        self._column_of = ''.join(map(chr, column_of))
        self.is_final = [state in self.final_states for state in range(self.num_states)]

    def step(self, state, character):
        """The next state, or -1."""
        return ord(self._table[state * self._width + ord(self._column_of[ord(character)])]) - 1

    def optimize(self):
        """More states make a table no slower, so they are not merged."""

    def get_runner(self):
        return DFARunner(self)

    def make_lexing_code(self):
        return _longest_match


def _longest_match(runner, i):
    """Notes the longest token in the runner. Gives `~` of how far it has read."""
    automaton, text, state = runner.automaton, runner.text, 0
    while i < len(text):
        runner.state = state
        state = automaton.step(state, text[i])
        if state < 0:
            return ~(i + 1)
        if automaton.is_final[state]:
            runner.last_matched_state, runner.last_matched_index = state, i
        i += 1
    return ~i


class DFARunner(object):
    def __init__(self, automaton):
        self.automaton = automaton
        self.state = 0

    def recognize(self, s):
        self.state = 0
        for character in s:
            self.state = self.automaton.step(self.state, character)
            if self.state < 0:
                return False
        return self.automaton.is_final[self.state]
