"""`sub`, and its templates."""
from kindling.python3 import py
from kindling.python3.modules.re.matches import part_of
from kindling.python3.modules.re.patterns import Matches
from kindling.python3.modules.re.sources import (
    DIGITS, Source, control_code, is_number, number_of, string_like, text_of)
from kindling.python3.text import properties


class _Template(Source):
    """`literals` has one more item than `groups`, whose texts stand between them."""

    def __init__(self, string, pattern):
        Source.__init__(self, string)
        self.pattern = pattern
        self.literals, self.groups = [], []
        literal = []
        while self.token:
            start, token = self.position, self.take()
            text = token if len(token) == 1 else self._escape(token, start)
            if text is None:
                self.literals.append(string_like(string, u''.join(literal)))
                literal = []
            else:
                literal.append(text)
        self.literals.append(string_like(string, u''.join(literal)))

    def _escape(self, token, start):
        """The text of an escape, or None once it has been added as a group."""
        letter = token[1]
        if letter == u'g':
            self._add_named_group()
        elif letter not in DIGITS:
            if control_code(letter) >= 0:
                return unichr(control_code(letter)) + u''
            self.check_escaped(start)
            return token
        elif self.is_octal_escape(start):
            return unichr(self.octal_code(start)) + u''
        else:
            self._add_group(number_of(self.since(start + 1), 10), start + 1)
        return None

    def _add_named_group(self):
        if not self.accept(u'<'):
            raise self.error(u"missing <", self.position)
        start, name = self.position, self.group_name(u'>')
        if is_number(name):
            self._add_group(number_of(name, 10), start)
        elif not properties.is_identifier(name):
            raise self.bad_name(name)
        elif name not in self.pattern.numbers:
            raise py.error('IndexError', "unknown group name %R", py.Str(name))
        else:
            self._add_group(self.pattern.numbers[name], start)

    def _add_group(self, number, position):
        if number > self.pattern.groups:
            raise self.error(u"invalid group reference %d" % number, position)
        self.groups.append(number)

    def add_pieces(self, pieces, found):
        for i in range(len(self.groups)):
            _add(pieces, self.literals[i], found.string)
            _add(pieces, found.text_of(self.groups[i], py.NONE), found.string)
        _add(pieces, self.literals[-1], found.string)


def _add(pieces, piece, subject):
    if piece is py.NONE:
        return
    is_text = isinstance(subject, py.Str)
    if not (isinstance(piece, py.Str) if is_text else isinstance(piece, py.Buffer)):
        raise py.error('TypeError', "sequence item %d: expected %s, %T found", len(pieces),
                       "str instance" if is_text else "a bytes-like object", piece)
    pieces.append(text_of(piece))


def expand(found, template):
    pieces = []
    _Template(template, found.pattern).add_pieces(pieces, found)
    return string_like(found.string, u''.join(pieces))


def substitute(pattern, replacement, string, count):
    """The new string, and the number of replacements."""
    limit = 0 if count is None else py.to_index(count)
    template = None if py.is_callable(replacement) else _Template(replacement, pattern)
    matches, pieces, start, done = Matches(pattern, string), [], 0, 0
    while limit == 0 or done < limit:
        found = matches.advance()
        if found is None:
            break
        if start < found.start:
            pieces.append(text_of(part_of(string, start, found.start)))
        if template is None:
            _add(pieces, py.call(replacement, found), string)
        else:
            template.add_pieces(pieces, found)
        start, done = found.stop, done + 1
    pieces.append(text_of(part_of(string, start, matches.endpos)))
    return string_like(string, u''.join(pieces)), done
