"""From the text of a pattern to its code."""
from kindling.python3 import py
from kindling.python3.modules.re import pieces
from kindling.python3.modules.re.atoms import CATEGORY_LETTERS, AtomParser
from kindling.python3.modules.re.flags import (
    ASCII, DEBUG, IGNORECASE, LETTERS, LOCALE, MULTILINE, TEMPLATE, UNICODE, VERBOSE)
from kindling.python3.modules.re.sources import DIGITS, is_number, number_of, pattern_error
from kindling.python3.text import properties
from rpython.rlib.rsre import opcodes as op
from rpython.rlib.rsre.opcodes import MAXREPEAT

_ALPHABETS = ASCII | LOCALE | UNICODE
_FLAG_LETTERS = LETTERS.replace(u'\0', u'')
_PLACES = [op.TEXT_START, op.TEXT_END, op.BOUNDARY, op.NO_BOUNDARY]


class Parser(AtomParser):
    def __init__(self, string, flags):
        AtomParser.__init__(self, string, flags)
        self.names = {}
        # The piece of each group from 1 on, or None while the group is open.
        self.groups = [None]
        # The number of the first group in the outermost look-behind, or -1 outside them.
        self.first_behind = -1
        self.has_reference = self.has_varying_behind = False
        # The groups that conditions name, and where.
        self.conditions = []
        # The groups' slots come first, and there are no more groups than parentheses.
        self.slots = pieces.Slots(2 + 2 * (self.text.count(u'(') - self.text.count(u'(?:')))

    def parse(self):
        whole = self._alternatives(True)
        self._settle_flags()
        if self.token:
            raise self.error(u"unbalanced parenthesis", self.position)
        for group, position in self.conditions:
            if group >= len(self.groups):
                raise self.error(u"invalid group reference %d" % group, position)
        if self.has_varying_behind:
            raise pattern_error(u"look-behind requires fixed-width pattern", py.NONE, py.NONE)
        if self.flags & (TEMPLATE | DEBUG):
            py.unsupported(u"re.TEMPLATE and re.DEBUG")
        return pieces.program(whole, self.slots.count, len(self.groups) - 1, self.has_reference)

    def _settle_flags(self):
        if self.flags & (LOCALE if self.is_text else UNICODE):
            raise py.error('ValueError', "cannot use %s flag with a %s pattern",
                           "LOCALE" if self.is_text else "UNICODE",
                           "str" if self.is_text else "bytes")
        if self.flags & ASCII and self.flags & (UNICODE | LOCALE):
            raise py.error('ValueError', "ASCII and %s flags are incompatible",
                           "UNICODE" if self.is_text else "LOCALE")
        if self.is_unicode():
            self.flags |= UNICODE

    def _alternatives(self, is_outermost=False):
        found = [self._sequence(is_outermost)]
        while self.accept(u'|'):
            found.append(self._sequence(False))
        return pieces.either(found)

    def _sequence(self, may_set_flags):
        found, complaint = [], u"nothing to repeat"
        while self.token and not self.is_at(u'|)'):
            start, token = self.position, self.take()
            if self.flags & VERBOSE and self._skips(token):
                continue
            least, most = self._counts(token)
            if least < 0:
                piece = self._atom(token, start, may_set_flags and not found)
                if piece is not None:
                    found.append(piece)
                    is_place = token != u'(' and piece.code[0] == op.AT
                    complaint = u"nothing to repeat" if is_place else None
            elif complaint is not None:
                raise self.error(complaint, start)
            else:
                manner = (pieces.LAZY if self.accept(u'?') else
                          pieces.POSSESSIVE if self.accept(u'+') else pieces.GREEDY)
                found[-1] = pieces.repeated(found[-1], least, most, manner, self.slots)
                complaint = u"multiple repeat"
        return pieces.sequence(found)

    def _skips(self, token):
        if token == u'#':
            while self.token and self.take() != u'\n':
                pass
        return token == u'#' or properties.is_ascii_space(ord(token[0]))

    def _counts(self, token):
        """The least and the most of a quantifier, or -1 for what is none."""
        if token == u'*' or token == u'+':
            return int(token == u'+'), MAXREPEAT
        if token == u'?':
            return 0, 1
        if token != u'{':
            return -1, -1
        start = self.position
        low = high = self.run_of(DIGITS, MAXREPEAT)
        if self.accept(u','):
            high = self.run_of(DIGITS, MAXREPEAT)
        if self.position == start or not self.accept(u'}'):
            self.seek(start)
            return -1, -1
        least, most = number_of(low, 10), number_of(high, 10)
        if max(least, most) >= MAXREPEAT:
            raise py.error('OverflowError', "the repetition number is too large")
        if high and most < least:
            raise self.error(u"min repeat greater than max repeat", start)
        return least, most if high else MAXREPEAT

    def _place(self, place):
        return pieces.zero_width([op.AT, place, op.WORD if self.is_unicode() else 0])

    def _atom(self, token, start, may_set_flags):
        """Comments and global flags give None."""
        char = token[0]
        if char == u'\\':
            return self._escape(token[1], start)
        if char == u'[':
            return self.character_class(start)
        if char == u'(':
            if self.accept(u'?'):
                return self._extension(start, may_set_flags)
            return self._group(None, start)
        if char == u'.':
            return self.any_character()
        if char == u'^':
            return self._place(op.LINE_START if self.flags & MULTILINE else op.TEXT_START)
        if char == u'$':
            return self._place(op.LINE_END if self.flags & MULTILINE else op.LAST_LINE_END)
        return self.literal(ord(char))

    def _escape(self, letter, start):
        if letter in u'AZbB':
            return self._place(_PLACES[u'AZbB'.find(letter)])
        if letter in CATEGORY_LETTERS:
            return self.category(letter)
        if letter not in DIGITS:
            return self.literal(self.escaped_code(letter, start))
        if self.is_octal_escape(start):
            return self.literal(self.octal_code(start))
        group = number_of(self.since(start + 1), 10)
        if group >= len(self.groups):
            raise self.error(u"invalid group reference %d" % group, start + 1)
        return self._reference(group, start)

    def _reference(self, group, position):
        if self.groups[group] is None:
            raise self.error(u"cannot refer to an open group", position)
        self._note_reference(group)
        case = op.ANY_CASE if self.is_unicode() else op.ASCII_CASE
        return pieces.reference(group, self.groups[group], case if self.flags & IGNORECASE else 0)

    def _note_reference(self, group):
        self.has_reference = True
        if self.first_behind < 0:
            return
        if group >= len(self.groups) or self.groups[group] is None:
            raise self.error(u"cannot refer to an open group", self.position)
        if group >= self.first_behind:
            raise self.error(u"cannot refer to group defined in the same lookbehind subpattern",
                             self.position)

    def _closed(self, piece, start):
        if not self.accept(u')'):
            raise self.error(u"missing ), unterminated subpattern", start)
        return piece

    def _group(self, name, start):
        group = len(self.groups)
        self.groups.append(None)
        if name is not None and self.names.setdefault(name, group) != group:
            raise self.name_error(u"redefinition of group name ", name,
                                  u" as group %d; was group %d" % (group, self.names[name]))
        self.groups[group] = self._closed(self._alternatives(), start)
        return pieces.captured(group, self.groups[group])

    def _identifier(self, closer):
        name = self.group_name(closer)
        if not properties.is_identifier(name):
            raise self.bad_name(name)
        return name

    def _named_group(self, name):
        if name not in self.names:
            raise self.name_error(u"unknown group name ", name)
        return self.names[name]

    def _extension(self, start, may_set_flags):
        """What follows `(?`."""
        if self.is_at(_FLAG_LETTERS) or self.token == u'-':
            return self._inline_flags(start, may_set_flags)
        sign = self.take()
        if sign == u'P' or sign == u'<':
            sign = sign + self.take() if self.token else u''
        if sign == u':':
            return self._closed(self._alternatives(), start)
        if sign == u'P<':
            return self._group(self._identifier(u'>'), start)
        if sign == u'P=':
            position = self.position
            return self._reference(self._named_group(self._identifier(u')')), position)
        if sign == u'>':
            return pieces.atomic(self._closed(self._alternatives(), start))
        if sign == u'=' or sign == u'!':
            return pieces.look(self._closed(self._alternatives(), start), sign == u'!', 0)
        if sign == u'<=' or sign == u'<!':
            return self._look_behind(sign == u'<!', start)
        if sign == u'(':
            return self._condition(start)
        if not sign:
            raise self.error(u"unexpected end of pattern", self.position)
        if sign != u'#':
            raise self.error(u"unknown extension ?" + sign, start + 1)
        while not self.accept(u')'):
            if not self.take():
                raise self.error(u"missing ), unterminated comment", start)
        return None

    def _look_behind(self, is_negated, start):
        outer = self.first_behind
        self.first_behind = len(self.groups) if outer < 0 else outer
        body = self._closed(self._alternatives(), start)
        self.first_behind = outer
        self.has_varying_behind = self.has_varying_behind or body.least != body.most
        return pieces.look(body, is_negated, body.least)

    def _condition(self, start):
        position, name = self.position, self.group_name(u')')
        if properties.is_identifier(name):
            group = self._named_group(name)
        elif not is_number(name):
            raise self.bad_name(name)
        else:
            group = number_of(name, 10)
            if group == 0:
                raise self.error(u"bad group number", position)
            self.conditions.append((group, position))
        self._note_reference(group)
        yes = self._sequence(False)
        no = self._sequence(False) if self.accept(u'|') else pieces.sequence([])
        if self.token == u'|':
            raise self.error(u"conditional backref with more than two branches", self.position)
        return self._closed(pieces.conditional(group, yes, no), start)

    def _bad_flags(self, reason, position):
        return self.error(u"bad inline flags: " + reason, position)

    def _flag_letters(self, is_removal):
        flags = 0
        while self.is_at(_FLAG_LETTERS):
            letter = self.take()
            flag = 1 << LETTERS.find(letter)
            if flag & _ALPHABETS:
                self._check_alphabet(letter, flags & _ALPHABETS & ~flag, is_removal)
            flags |= flag
        return flags

    def _check_alphabet(self, letter, others, is_removal):
        if is_removal:
            raise self._bad_flags(u"cannot turn off flags 'a', 'u' and 'L'", self.position)
        if letter == (u'L' if self.is_text else u'u'):
            raise self._bad_flags(u"cannot use '%s' flag with a %s pattern"
                                  % (letter, u'str' if self.is_text else u'bytes'), self.position)
        if others:
            raise self._bad_flags(u"flags 'a', 'u' and 'L' are incompatible", self.position)

    def _missing(self, expected):
        is_letter = len(self.token) == 1 and properties.is_alpha(ord(self.token[0]))
        return self.error(u"unknown flag" if is_letter else u"missing " + expected, self.position)

    def _inline_flags(self, start, may_set_flags):
        added, removed = self._flag_letters(False), 0
        if self.accept(u')'):
            if not may_set_flags:
                raise self.error(u"global flags not at the start of the expression", start)
            self.flags |= added
            return None
        if not self.is_at(u'-:'):
            raise self._missing(u"-, : or )")
        if added & TEMPLATE:
            raise self._bad_flags(u"cannot turn on global flag", self.position)
        if self.accept(u'-'):
            removed = self._flag_letters(True)
            if removed == 0 or self.token != u':':
                raise self._missing(u":" if removed else u"flag")
        if removed & (TEMPLATE | added):
            raise self._bad_flags(u"cannot turn off global flag" if removed & TEMPLATE else
                                  u"flag turned on and off", self.position)
        self.take()
        outer = self.flags
        self.flags = (outer & ~_ALPHABETS if added & _ALPHABETS else outer) & ~removed | added
        body = self._closed(self._alternatives(), start)
        self.flags = outer
        return body
