"""Reads a grammar at import time, and gives its tokens, its rules and its `ToAST`.

The rules that `*`, `+`, `?` and quoted terminals stand for have the names that RPython gives them,
since they show in parse trees. An item of an alternative is a symbol and its change.
"""
from rpython.rlib.parsing.lexer import Lexer, SourcePos
from rpython.rlib.parsing.parsing import ErrorInformation, PackratParser, ParseError, Rule
from rpython.rlib.parsing.regex import StringExpression
from rpython.rlib.parsing.regexparse import parse_regex, unescape
from rpython.rlib.parsing.transform import KEEP, PROMOTE, SPLICE, make_transformer

_PRIMARIES = ('NONTERMINALNAME', 'SYMBOLNAME', 'QUOTE')
_CLOSERS = {'(': ')', '[': ']', '>': '<', '<': '>'}


def _end_of_quote(text, start):
    """A quote after a backslash closes only if no other follows."""
    end = text.find('"', start + 1)
    while end > 0 and text[end - 1] == '\\' and text.find('"', end + 1) > 0:
        end = text.find('"', end + 1)
    return end + 1


def _tokens(text):
    """The kind, the text and the index of each token."""
    tokens, at = [], 0
    while at < len(text):
        kind, end = text[at], at + 1
        if kind in ' \t\r\n':
            kind = None
        elif kind == '#':
            kind, end = None, text.find('\n', at) + 1 or len(text)
        elif kind == '"' and _end_of_quote(text, at):
            kind, end = 'QUOTE', _end_of_quote(text, at)
        elif text.startswith("'\"'", at):
            kind, end = 'QUOTE', at + 3
        elif kind.isalpha() or kind == '_':
            while text[end:end + 1].isalnum() or text.startswith('_', end):
                end += 1
            kind = 'SYMBOLNAME' if text[at:end].isupper() else 'NONTERMINALNAME'
        if kind:
            tokens.append((kind, text[at:end], at))
        at = end
    return tokens + [('EOF', '', len(text))] * 3


class _Reader(object):
    def __init__(self, text):
        self.text, self.tokens, self.at = text, _tokens(text), 0
        self.regexs, self.literals = [], {}
        self.rules, self.first_rule = [], None
        self.optional, self.repeated = set(), set()

    def _kind(self, ahead=0):
        return self.tokens[self.at + ahead][0]

    def _take(self, *kinds):
        kind, text, index = self.tokens[self.at]
        if kind not in kinds:
            column = index - self.text.rfind('\n', 0, index) - 1
            position = SourcePos(index, self.text.count('\n', 0, index), column)
            raise ParseError(position, ErrorInformation(self.at, list(kinds)))
        self.at += 1
        return text

    def definition(self):
        is_token = self._kind() == 'SYMBOLNAME'
        name = self._take('SYMBOLNAME', 'NONTERMINALNAME')
        self._take(':')
        if is_token:
            self.regexs.append((name, parse_regex(self._take('QUOTE')[1:-1].replace('\\"', '"'))))
        elif self._kind() == ';':
            self.rules.append((name, [[]]))
        else:
            alternatives = [self._sequence()]
            while self._kind() == '|':
                self.at += 1
                alternatives.append(self._sequence())
            if self.first_rule is None:
                self.first_rule = len(self.rules)
            self.rules.append((name, alternatives))
        self._take(';')

    def _starts_item(self):
        if self._kind() == '<':
            return self._kind(1) in _PRIMARIES and self._kind(2) == '>'
        return self._kind() in _PRIMARIES or self._kind() in _CLOSERS

    def _sequence(self):
        items = self._decorated(self._enclosed())
        while self._starts_item():
            items += self._decorated(self._enclosed())
        return items

    def _enclosed(self):
        opener = self._kind()
        if opener not in _CLOSERS:
            return [(self._primary(), KEEP)]
        self.at += 1
        items = [(self._primary(), KEEP)] if opener == PROMOTE else self._sequence()
        self._take(_CLOSERS[opener])
        if opener == '(':
            return items
        for symbol, change in items:
            if change not in (KEEP, opener):
                raise ValueError("%s stands in two kinds of brackets" % symbol)
        return [(symbol, opener) for symbol, _ in items]

    def _primary(self):
        if self._kind() != 'QUOTE':
            return self._take(*_PRIMARIES)
        literal = unescape(self._take('QUOTE')[1:-1])
        if literal not in self.literals:
            self.literals[literal] = '__%d_%s' % (len(self.literals), literal)
            self.regexs.insert(0, (self.literals[literal], StringExpression(literal)))
        return self.literals[literal]

    def _decorated(self, items):
        mark = self._kind()
        if mark not in ('*', '+', '?'):
            return items
        self.at += 1
        family = self.repeated if mark == '+' else self.optional
        name = '_%s_symbol%d' % ({'*': 'star', '+': 'plus', '?': 'maybe'}[mark], len(family))
        family.add(name)
        again = items + [(name, SPLICE)]
        self.rules.append((name, {'*': [again], '+': [again, items], '?': [items]}[mark]))
        return [(name, SPLICE)]

    def _spelled_out(self, name, index, items, rest_rules):
        """An alternative with and without its first optional item. Later ones get further rules."""
        places = [at for at, (symbol, _) in enumerate(items) if symbol in self.optional]
        if not places:
            return [items]
        if len(places) == len(items):
            raise ValueError("an alternative of %s needs a symbol that is not optional" % name)
        rests = ['__%s_rest_%d_%d' % (name, index, i) for i in range(len(places) - 1)]
        tails = [[(rest, SPLICE)] for rest in rests] + [items[places[-1] + 1:]]
        pairs = [[items[before + 1:at + 1] + tail, items[before + 1:at] + tail]
                 for before, at, tail in zip([-1] + places, places, tails)]
        rest_rules += zip(rests, pairs[1:])
        return pairs[0]

    def plain_rules(self):
        """The rules, with the first production first, and the names of the rules that were
        generated."""
        rules, first, rest_rules = self.rules, self.first_rule or 0, []
        rules[0], rules[first] = rules[first], rules[0]
        rules = [(name, sum([self._spelled_out(name, index, items, rest_rules)
                             for index, items in enumerate(alternatives)], []))
                 for name, alternatives in rules]
        return rules + rest_rules, self.optional | self.repeated | set(dict(rest_rules))


def parse_ebnf(s):
    reader = _Reader(s)
    while reader._kind() != 'EOF' or not reader.rules:
        reader.definition()
    plain, helpers = reader.plain_rules()
    rules = [Rule(name, [[symbol for symbol, _ in items] for items in alternatives])
             for name, alternatives in plain]
    changes = [[''.join([change for _, change in items]) for items in alternatives]
               for _, alternatives in plain]
    return reader.regexs, rules, make_transformer(rules, changes, helpers)


def check_for_missing_names(names, regexs, rules):
    known = set(names) | set([rule.nonterminal for rule in rules] + ['EOF'])
    for rule in rules:
        for symbol in sum(rule.expansions, []):
            if symbol not in known:
                raise ValueError("symbol '%s' not known" % symbol)


def make_parse_function(regexs, rules, eof=False):
    names, expressions = map(list, zip(*regexs))
    check_for_missing_names(names, expressions, rules)
    lexer = Lexer(expressions, names, ['IGNORE'])
    parser = PackratParser(rules, rules[0].nonterminal)

    def parse(s):
        return parser.parse(lexer.tokenize(s, eof))
    return parse
