"""The regular expressions of lexers, as trees. For import time only.

Each adds its positions to an `NFA`, and gives whether it can be empty, a mask of the positions that
it can start at, and a list of those that it can end at.
"""
from rpython.rlib.parsing.deterministic import ALL_CHARACTERS, NFA


class RegularExpression(object):
    def make_automaton(self):
        return LexingOrExpression([self], ['']).make_automaton()

    def __add__(self, other):
        return AddExpression(self, other)

    def __or__(self, other):
        return OrExpression(self, other)

    def __pos__(self):
        return self + self.kleene()

    def __mul__(self, count):
        return AddExpression(*[self] * count)

    def __invert__(self):
        return NotExpression(self)

    def kleene(self):
        return KleeneClosure(self)


class SetExpression(RegularExpression):
    """One character, of those whose bits are in the mask."""

    def __init__(self, mask):
        self.mask = mask

    def add_to(self, nfa):
        position = nfa.add_position(self.mask)
        return False, 1 << position, [position]


class RangeExpression(SetExpression):
    def __init__(self, fromchar, tochar):
        self.mask = max((2 << ord(tochar)) - (1 << ord(fromchar)), 0)


class AddExpression(RegularExpression):
    def __init__(self, *parts):
        self.parts = parts

    def add_to(self, nfa):
        is_empty, first, last = True, 0, []
        for part in self.parts:
            part_is_empty, part_first, part_last = part.add_to(nfa)
            nfa.link(last, part_first)
            first |= part_first if is_empty else 0
            last = last + part_last if part_is_empty else part_last
            is_empty = is_empty and part_is_empty
        return is_empty, first, last


class StringExpression(AddExpression):
    def __init__(self, s):
        self.string = s
        self.parts = [SetExpression(1 << ord(character)) for character in s]


class OrExpression(RegularExpression):
    def __init__(self, *parts):
        self.parts = parts

    def add_to(self, nfa):
        empties, firsts, lasts = zip(*[part.add_to(nfa) for part in self.parts])
        return any(empties), sum(firsts), sum(lasts, [])


class KleeneClosure(RegularExpression):
    def __init__(self, regex):
        self.regex = regex

    def add_to(self, nfa):
        _, first, last = self.regex.add_to(nfa)
        nfa.link(last, first)
        return True, first, last


class NotExpression(RegularExpression):
    def __init__(self, reg):
        self.reg = reg

    def add_to(self, nfa):
        """Each edge of the deterministic automaton is a position. State -1 is that of no match."""
        dfa = self.reg.make_automaton().make_deterministic()
        edges = [(-1, -1, nfa.add_position(ALL_CHARACTERS))]
        for state in range(dfa.num_states):
            masks = {}
            for code in range(256):
                target = dfa.step(state, chr(code))
                masks[target] = masks.get(target, 0) | 1 << code
            edges += [(state, target, nfa.add_position(mask)) for target, mask in masks.items()]
        leaving = dict.fromkeys(range(-1, dfa.num_states), 0)
        for state, _, position in edges:
            leaving[state] |= 1 << position
        for _, target, position in edges:
            nfa.link([position], leaving[target])
        last = [position for _, target, position in edges if target not in dfa.final_states]
        return 0 not in dfa.final_states, leaving[0], last


class LexingOrExpression(RegularExpression):
    def __init__(self, regs, names):
        self.regs, self.names = regs, names

    def make_automaton(self):
        nfa = NFA()
        for expression, name in zip(self.regs, self.names):
            nfa.add_token(name, *expression.add_to(nfa))
        return nfa
