"""The syntax of a token's regular expression. For import time only."""
from rpython.rlib.parsing.deterministic import ALL_CHARACTERS
from rpython.rlib.parsing.regex import AddExpression, OrExpression, SetExpression

_CONTROLS = dict(zip('abefnrtv', '\a\b\x1b\f\n\r\t\v'))
_LETTERS = (1 << 26) - 1
_CLASSES = {'d': 0x3ff << 48, 's': 0x100003600,
            'w': 0x3ff << 48 | _LETTERS << 65 | _LETTERS << 97 | 1 << 95}
# Unless escaped, these are no end of a range.
_SPECIAL = '*+()[]{|.-?^'
_NOTHING = AddExpression()


def _character_at(text, at):
    """The character that is written there, and where its spelling ends."""
    if text[at] != '\\' or at + 1 == len(text):
        return text[at], at + 1
    letter, after = text[at + 1], text[at + 2:at + 4]
    if letter == 'x':
        return chr(int(after, 16)), at + 4
    if letter == 'c' and after:
        return chr(ord(after[0].upper()) ^ 0x40), at + 3
    if letter in '01234567':
        digits = letter + after[:len(after) - len(after.lstrip('01234567'))]
        return chr(int(digits, 8)), at + 1 + len(digits)
    return _CONTROLS.get(letter, letter), at + 2


def unescape(s):
    characters, at = [], 0
    while at < len(s):
        character, at = _character_at(s, at)
        characters.append(character)
    return ''.join(characters)


class _Parser(object):
    def __init__(self, text):
        self.text, self.at = text, 0

    def fail(self):
        raise ValueError("%r is not a valid regular expression: see character %d"
                         % (self.text, self.at + 1))

    def _take(self, character):
        is_there = self.text.startswith(character, self.at)
        self.at += is_there
        return is_there

    def alternatives(self):
        parts = []
        while not parts or self._take('|'):
            sequence = []
            while self.text[self.at:self.at + 1] not in ('', '|', ')'):
                sequence.append(self._repeated(self._primary()))
            parts.append(AddExpression(*sequence))
        return OrExpression(*parts)

    def _repeated(self, part):
        if self._take('*'):
            return part.kleene()
        if self._take('+'):
            return +part
        if self._take('?'):
            return part | _NOTHING
        end = self.text.find('}', self.at) if self.text.startswith('{', self.at) else -1
        least, comma, most = self.text[self.at + 1:max(end, 0)].partition(',')
        if not least.isdigit() or most and not most.isdigit():
            return part
        self.at = end + 1
        if comma and not most:
            return part * int(least) + part.kleene()
        return part * int(least) + (part | _NOTHING) * (int(most or least) - int(least))

    def _primary(self):
        if self._take('('):
            inner = self.alternatives()
            return inner if self._take(')') else self.fail()
        if self._take('['):
            return SetExpression((ALL_CHARACTERS if self._take('^') else 0) ^ self._members())
        if self._take('.'):
            return SetExpression(ALL_CHARACTERS)
        if self.text[self.at] in '*+?^':
            self.fail()
        return SetExpression(self._named_class() or 1 << self._code())

    def _code(self):
        character, self.at = _character_at(self.text, self.at)
        return ord(character)

    def _named_class(self):
        letter = self.text[self.at + 1:self.at + 2]
        if self.text[self.at] != '\\' or letter.lower() not in _CLASSES:
            return 0
        self.at += 2
        return _CLASSES.get(letter) or ALL_CHARACTERS ^ _CLASSES[letter.lower()]

    def _members(self):
        mask = self._take(']') << ord(']')
        while not self._take(']'):
            if self.at == len(self.text):
                self.fail()
            mask |= self._named_class() or self._range()
        return mask

    def _range(self):
        is_plain = self.text[self.at] not in _SPECIAL
        low = high = self._code()
        if is_plain and self.text[self.at + 1:self.at + 2] not in _SPECIAL and self._take('-'):
            if self._named_class():
                self.at -= 3
            else:
                high = self._code()
        return max((2 << high) - (1 << low), 0)


def parse_regex(s):
    parser = _Parser(s)
    expression = parser.alternatives()
    return expression if parser.at == len(s) else parser.fail()


def make_runner(regex, view=False):
    return parse_regex(regex).make_automaton().make_deterministic().get_runner()
