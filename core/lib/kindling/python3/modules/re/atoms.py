"""Parses the parts of a pattern that match one character."""
from kindling.python3 import py
from kindling.python3.modules.re import pieces
from kindling.python3.modules.re.flags import ASCII, DOTALL, IGNORECASE
from kindling.python3.modules.re.sets import CharacterSet
from kindling.python3.modules.re.sources import OCTAL_DIGITS, Source, control_code, number_of

CATEGORY_LETTERS = u'dDsSwW'
_HEX_DIGITS = u'0123456789abcdefABCDEF'
# What an item of a class gives in place of a character, if it is a category.
_CATEGORY = -1


class AtomParser(Source):
    def __init__(self, string, flags):
        Source.__init__(self, string)
        self.flags = flags

    def is_unicode(self):
        return self.is_text and not self.flags & ASCII

    def _add_range(self, members, low, high):
        members.add_range(low, high)
        if self.flags & IGNORECASE:
            members.add_other_cases(low, high, self.is_unicode())

    def literal(self, code):
        if not self.flags & IGNORECASE:
            return pieces.literal(code)
        members = CharacterSet()
        self._add_range(members, code, code)
        return pieces.one_of(members)

    def any_character(self):
        members = CharacterSet(True)
        if not self.flags & DOTALL:
            members.add_range(ord('\n'), ord('\n'))
        return pieces.one_of(members)

    def category(self, letter):
        members = CharacterSet()
        members.add_category(letter, self.is_unicode())
        return pieces.one_of(members)

    def escaped_code(self, letter, start):
        """Reads the rest of an escape that is neither a category nor a number."""
        if control_code(letter) >= 0:
            return control_code(letter)
        if letter == u'N' and self.is_text:
            if not self.accept(u'{'):
                raise self.error(u"missing {", self.position)
            py.unsupported(u"the names of characters")
        if letter != u'x' and not (self.is_text and letter in u'uU'):
            self.check_escaped(start)
            return ord(letter)
        count = 2 << u'xuU'.find(letter)
        digits = self.run_of(_HEX_DIGITS, count)
        if len(digits) < count:
            raise self.error(u"incomplete escape " + self.since(start), start)
        if number_of(digits, 16) > 0x10ffff:
            raise self.error(u"bad escape " + self.since(start), start)
        return number_of(digits, 16)

    def _class_item(self, members, opening):
        start, token = self.position, self.take()
        if not token:
            raise self.error(u"unterminated character set", opening)
        if len(token) == 1:
            return ord(token[0])
        letter = token[1]
        if letter in CATEGORY_LETTERS:
            members.add_category(letter, self.is_unicode())
            return _CATEGORY
        if letter in OCTAL_DIGITS:
            self.run_of(OCTAL_DIGITS, 2)
            return self.octal_code(start)
        if letter in u'89':
            raise self.error(u"bad escape " + token, start)
        return self.escaped_code(letter, start)

    def character_class(self, opening):
        members = CharacterSet(self.accept(u'^'))
        start = self.position
        while self.position == start or not self.accept(u']'):
            first = self.token
            low = high = self._class_item(members, opening)
            if not self.text.startswith(u'-]', self.position) and self.accept(u'-'):
                shown = first + u'-' + self.token
                high = self._class_item(members, opening)
                if low == _CATEGORY or high < low:
                    raise self.error(u"bad character range " + shown, self.position - len(shown))
            if low != _CATEGORY:
                self._add_range(members, low, high)
        return pieces.one_of(members)
