"""A packrat parser: the first alternative that matches is taken, and nothing is matched twice.

Matching keeps no errors. After a failure, a second walk over what was remembered finds the reasons.
"""
from rpython.rlib.parsing.deterministic import point_at
from rpython.rlib.parsing.lexer import SourcePos
from rpython.rlib.parsing.tree import Node, Nonterminal, Symbol


class Rule(object):
    def __init__(self, nonterminal, expansions):
        self.nonterminal = nonterminal
        self.expansions = expansions

    def __eq__(self, other):
        return vars(self) == vars(other)

    def __ne__(self, other):
        return not self == other

    def __repr__(self):
        return 'Rule(%r, %r)' % (self.nonterminal, self.expansions)


class ErrorInformation(object):
    """The index of a token, and what could have stood there."""

    def __init__(self, pos, failure_reasons=None):
        self.pos = pos
        self.failure_reasons = [] if failure_reasons is None else failure_reasons


class ParseError(Exception):
    def __init__(self, source_pos, errorinformation):
        self.source_pos = source_pos
        self.errorinformation = errorinformation

    def nice_error_message(self, filename="<unknown>", source=""):
        reasons = self.errorinformation.failure_reasons if self.errorinformation else []
        message = "ParseError"
        if len(reasons) == 1:
            message += ": expected " + reasons[0]
        elif reasons:
            message += ": expected '%s' or '%s'" % ("', '".join(reasons[:-1]), reasons[-1])
        return "\n".join(point_at(filename, source or None, self.source_pos) + [message])

    __str__ = nice_error_message


def combine_errors(first, second):
    """The error that got further, or the reasons of both. An error without reasons is at the end of
    the input."""
    if first is None:
        return second
    if second is None or not second.failure_reasons or second.pos < first.pos:
        return first
    if not first.failure_reasons or first.pos < second.pos:
        return second
    more = [reason for reason in second.failure_reasons if reason not in first.failure_reasons]
    return ErrorInformation(first.pos, first.failure_reasons + more)


class _Goal(object):
    """A symbol of the grammar. A terminal has no alternatives."""

    def __init__(self, name, number):
        self.name, self.number = name, number
        self.alternatives = None

    def spelling(self):
        """A quoted terminal is named like `__3_if`."""
        if self.name.startswith('__') and self.name[2:3].isdigit():
            return self.name[self.name.rfind('_') + 1:]
        return self.name


class _Outcome(object):
    def __init__(self, node, end):
        self.node, self.end = node, end


class LazyParseTable(object):
    def __init__(self, input, parser):
        self.input, self.parser = input, parser
        self._outcomes, self._errors = {}, {}

    def terminal_equality(self, symbol, input):
        return symbol == input.name

    def match_symbol(self, i, symbol):
        """The node, the index after it, and, if the node is None, why."""
        goal = self.parser.goals[symbol]
        outcome = self._match(i, goal)
        if outcome is None:
            return None, 0, self._explain(i, goal)
        return outcome.node, outcome.end, None

    def _match(self, start, goal):
        if goal.alternatives is None:
            if start < len(self.input) and self.terminal_equality(goal.name, self.input[start]):
                token = self.input[start]
                return _Outcome(Symbol(goal.name, token.source, token), start + 1)
            return None
        key = start * len(self.parser.goals) + goal.number
        if key in self._outcomes:
            return self._outcomes[key]
        outcome = None
        for alternative in goal.alternatives:
            children, at = [], start
            for part in alternative:
                matched = self._match(at, part)
                if matched is None:
                    break
                children.append(matched.node)
                at = matched.end
            else:
                outcome = _Outcome(Nonterminal(goal.name, children), at)
                break
        self._outcomes[key] = outcome
        return outcome

    def _explain(self, start, goal):
        if goal.alternatives is None:
            return ErrorInformation(start, [goal.spelling()] if start < len(self.input) else [])
        key = start * len(self.parser.goals) + goal.number
        if key not in self._errors:
            error = None
            for alternative in goal.alternatives:
                error = combine_errors(error, self._explain_sequence(start, alternative))
            self._errors[key] = error
        return self._errors[key]

    def _explain_sequence(self, at, parts):
        for part in parts:
            matched = self._match(at, part)
            if matched is None:
                return self._explain(at, part)
            at = matched.end
        return None


class PackratParser(object):
    def __init__(self, rules, startsymbol, parsetablefactory=LazyParseTable,
                 check_for_left_recursion=True):
        self.rules, self.startsymbol = rules, startsymbol
        self.parsetablefactory = parsetablefactory
        self.nonterminal_to_rule, self.goals = {}, {}
        for rule in rules:
            self.nonterminal_to_rule[rule.nonterminal] = rule
            self._goal(rule.nonterminal).alternatives = [
                [self._goal(name) for name in expansion] for expansion in rule.expansions]
        if check_for_left_recursion:
            assert not self.has_left_recursion(), "the grammar is left-recursive"

    def _goal(self, name):
        if name not in self.goals:
            self.goals[name] = _Goal(name, len(self.goals))
        return self.goals[name]

    def is_nonterminal(self, symbol):
        return symbol in self.nonterminal_to_rule

    def get_rule(self, symbol):
        return self.nonterminal_to_rule[symbol]

    def has_left_recursion(self):
        is_open = {}
        for goal in self.goals.values():
            if _leads_to_itself(goal, is_open):
                return True
        return False

    def parse(self, tokeniterator, lazy=False):
        """All tokens are read first, whatever `lazy` says."""
        tokens = list(tokeniterator)
        node, _, error = self.parsetablefactory(tokens, self).match_symbol(0, self.startsymbol)
        if node is not None:
            return node
        if not tokens:
            raise ParseError(SourcePos(0, 0, 0), error)
        raise ParseError(tokens[min(error.pos, len(tokens) - 1)].source_pos, error)


def _leads_to_itself(goal, is_open):
    if goal.number not in is_open:
        is_open[goal.number] = True
        for alternative in goal.alternatives or []:
            if alternative and _leads_to_itself(alternative[0], is_open):
                return True
        is_open[goal.number] = False
    return is_open[goal.number]
