"""From the text of a pattern, in the syntax of Python 2.7, to its code. For import time only."""
from rpython.rlib.rsre import opcodes as op
from rpython.rlib.rsre.opcodes import MAXREPEAT

IGNORECASE, LOCALE, MULTILINE, DOTALL, UNICODE, VERBOSE = 2, 4, 8, 16, 32, 64

_FLAGS = dict(zip('tiLmsux', [1, IGNORECASE, LOCALE, MULTILINE, DOTALL, UNICODE, VERBOSE]))
_CONTROLS = dict(zip('afnrtv', [7, 12, 10, 13, 9, 11]))
_PLACES = {'A': op.TEXT_START, 'Z': op.TEXT_END, 'b': op.BOUNDARY, 'B': op.NO_BOUNDARY}
_COUNTS = {'*': (0, MAXREPEAT), '+': (1, MAXREPEAT), '?': (0, 1)}
_DIGITS, _OCTAL, _HEX = '0123456789', '01234567', '0123456789abcdefABCDEF'

_ALL = (1 << 256) - 1
_CAPITALS = (1 << 26) - 1 << 65
_CATEGORIES = {
    'd': (op.DIGIT, 0x3ff << 48, unicode.isdecimal),
    's': (op.SPACE, 0x100003e00, unicode.isspace),
    'w': (op.WORD, 0x3ff << 48 | _CAPITALS | _CAPITALS << 32 | 1 << 95, unicode.isalnum),
}


class error(Exception):
    pass


class _Set(object):
    """`mask` has a bit for each of the first 256 characters."""

    def __init__(self, mask=0, negated=False):
        self.mask, self.negated, self.categories, self.ranges = mask, negated, 0, []

    def add_range(self, low, high):
        if low < 256:
            self.mask |= (2 << min(high, 255)) - (1 << low)
        if high >= 256:
            self.ranges += [low, high]

    def add_category(self, letter, flags):
        category, mask, test = _CATEGORIES[letter.lower()]
        if flags & UNICODE:
            mask |= sum([1 << code for code in range(256) if test(unichr(code))])
            self.categories |= category << letter.isupper()
        elif letter.isupper():
            self.ranges += [256, MAXREPEAT]
        self.mask |= _ALL ^ mask if letter.isupper() else mask

    def ignore_case(self, flags):
        capitals = _CAPITALS
        if flags & UNICODE:
            capitals |= 0x7f7fffff << 0xc0
            self.categories |= op.ANY_CASE
        self.mask |= (self.mask & capitals) << 32 | self.mask >> 32 & capitals

    def members(self):
        return _ALL ^ self.mask if self.negated else self.mask

    def code(self):
        mask = self.members()
        words = [int(mask >> start & 0xffffffff) for start in range(0, 256, 32)]
        return words + [int(self.negated), self.categories, len(self.ranges) // 2] + self.ranges


class _Piece(object):
    """Code, the least and the most that it consumes, and a mask of how that can start."""

    def __init__(self, code, least=0, most=0, first=0, single=None):
        self.code, self.least, self.most, self.first, self.single = code, least, most, first, single


def _either(pieces, test):
    """`test` is an operation without its jump, which leads to the next piece."""
    code, exits = [], []
    for piece in pieces[:-1]:
        code += [test[0], len(test) + len(piece.code) + 3] + test[1:] + piece.code + [op.JUMP, 0]
        exits.append(len(code) - 2)
    code += pieces[-1].code
    for jump in exits:
        code[jump + 1] = len(code) - jump
    return _Piece(code, min([piece.least for piece in pieces]), max([piece.most for piece in pieces]),
                  reduce(lambda first, piece: first | piece.first, pieces, 0))


class _Parser(object):
    def __init__(self, text, flags):
        self.text, self.at, self.flags = text, 0, flags
        self.groups, self.names, self.open_groups = 0, {}, []
        self.has_reference = False
        # The groups' slots come first, and there are no more groups than parentheses.
        self.slots = 2 + 2 * text.count('(')

    def _take(self, expected):
        if self.text.startswith(expected, self.at):
            self.at += len(expected)
            return True
        return False

    def _next(self, complaint='unexpected end of regular expression'):
        if self.at == len(self.text):
            raise error(complaint)
        self.at += 1
        return self.text[self.at - 1]

    def _run_of(self, allowed, most=MAXREPEAT):
        start = self.at
        while self.at < min(len(self.text), start + most) and ord(self.text[self.at]) < 128 \
                and self.text[self.at] in allowed:
            self.at += 1
        return self.text[start:self.at]

    def _until(self, closer, complaint='unterminated name'):
        start, end = self.at, self.text.find(closer, self.at)
        if end < 0:
            raise error(complaint)
        self.at = end + 1
        return self.text[start:end]

    def _close(self, piece):
        if not self._take(')'):
            raise error('unbalanced parenthesis')
        return piece

    def alternatives(self):
        pieces = [self._sequence()]
        while self._take('|'):
            pieces.append(self._sequence())
        return pieces[0] if len(pieces) == 1 else _either(pieces, [op.SPLIT])

    def _sequence(self):
        pieces, complaint = [], 'nothing to repeat'
        while self.at < len(self.text) and self.text[self.at] not in ('|', ')'):
            character = self._next()
            if self.flags & VERBOSE and character in (' ', '\t', '\n', '\r', '\v', '\f', '#'):
                if character == '#':
                    self.at = self.text.find('\n', self.at) + 1 or len(self.text)
                continue
            counts = self._braces() if character == '{' else _COUNTS.get(character)
            if counts is None:
                piece = self._atom(character)
                if piece is not None:
                    pieces.append(piece)
                    is_place = character != '(' and piece.code[0] == op.AT
                    complaint = 'nothing to repeat' if is_place else None
            elif complaint:
                raise error(complaint)
            else:
                pieces[-1] = self._repeat(pieces[-1], counts[0], counts[1], not self._take('?'))
                complaint = 'multiple repeat'
        if len(pieces) == 1:
            return pieces[0]
        whole = _Piece([])
        for piece in pieces:
            whole.code += piece.code
            whole.first |= 0 if whole.least else piece.first
            whole.least += piece.least
            whole.most += piece.most
        return whole

    def _braces(self):
        start = self.at
        least = most = self._run_of(_DIGITS)
        if self._take(','):
            most = self._run_of(_DIGITS)
        if self.at == start or not self._take('}'):
            self.at = start
            return None
        if int(least or 0) >= MAXREPEAT or int(most or 0) >= MAXREPEAT:
            raise OverflowError('the repetition number is too large')
        if int(least or 0) > int(most or MAXREPEAT):
            raise error('bad repeat interval')
        return int(least or 0), int(most or MAXREPEAT)

    def _repeat(self, body, least, most, is_greedy):
        if body.single is not None and is_greedy:
            members = body.single.code()
            code = [op.RUN, len(members) + 4, least, most] + members
        else:
            slot, size = self.slots, len(body.code)
            self.slots += 2
            code = [op.ENTER, slot, op.LOOP, size + 11, slot, least, most, int(is_greedy),
                    op.ITERATE, slot, least] + body.code + [op.JUMP, -size - 9]
        return _Piece(code, body.least * least, body.most * most, body.first)

    def _one_of(self, members):
        if self.flags & IGNORECASE:
            members.ignore_case(self.flags)
        code = members.code()
        return _Piece([op.SET, len(code) + 2] + code, 1, 1, members.members(), members)

    def _literal(self, code):
        members = _Set()
        members.add_range(code, code)
        if self.flags & IGNORECASE:
            return self._one_of(members)
        return _Piece([op.CHAR, code], 1, 1, members.mask, members)

    def _place(self, place):
        return _Piece([op.AT, place, op.WORD if self.flags & UNICODE else 0])

    def _atom(self, character):
        if character == '\\':
            return self._escape(self._next('bogus escape (end of line)'))
        if character == '[':
            return self._one_of(self._class())
        if character == '(':
            return self._extension() if self._take('?') else self._group(None)
        if character == '.':
            return self._one_of(_Set(0 if self.flags & DOTALL else 1 << 10, True))
        if character == '^':
            return self._place(op.LINE_START if self.flags & MULTILINE else op.TEXT_START)
        if character == '$':
            return self._place(op.LINE_END if self.flags & MULTILINE else op.LAST_LINE_END)
        return self._literal(ord(character))

    def _escape(self, letter):
        if letter in _PLACES:
            return self._place(_PLACES[letter])
        if letter.lower() in _CATEGORIES:
            members = _Set()
            members.add_category(letter, self.flags)
            return self._one_of(members)
        if ord('1') <= ord(letter) <= ord('9'):
            start = self.at = self.at - 1
            is_octal = len(self._run_of(_OCTAL, 3)) == 3
            self.at = start + is_octal
            if not is_octal:
                return self._reference(int(self._run_of(_DIGITS, 2)))
        return self._literal(self._escaped_code(letter))

    def _escaped_code(self, letter):
        if letter == 'x':
            digits = self._run_of(_HEX, 2)
            if len(digits) < 2:
                raise error('bogus escape: %r' % ('\\x' + digits))
            return int(digits, 16)
        if ord('0') <= ord(letter) <= ord('7'):
            return int(letter + self._run_of(_OCTAL, 2), 8) & 0xff
        return _CONTROLS.get(letter, ord(letter))

    def _class_item(self, members):
        """The code of a character. A category is added at once."""
        character = self._next()
        if character != '\\':
            return ord(character)
        letter = self._next('bogus escape (end of line)')
        if letter.lower() in _CATEGORIES:
            return members.add_category(letter, self.flags)
        return 8 if letter == 'b' else self._escaped_code(letter)

    def _class(self):
        members = _Set(0, self._take('^'))
        start = self.at
        while self.at == start or not self._take(']'):
            low = high = self._class_item(members)
            if not self.text.startswith('-]', self.at) and self._take('-'):
                high = self._class_item(members)
                if low is None or high is None or high < low:
                    raise error('bad character range')
            if low is not None:
                members.add_range(low, high)
        return members

    def _group(self, name):
        number = self.groups = self.groups + 1
        if name is not None:
            if not name.replace('_', 'a').isalnum() or name[0].isdigit():
                raise error('bad character in group name %r' % name)
            if self.names.setdefault(str(name), number) != number:
                raise error('redefinition of group name %r' % name)
        self.open_groups.append(number)
        body = self._close(self.alternatives())
        self.open_groups.pop()
        code = [op.SAVE, 2 * number] + body.code + [op.SAVE, 2 * number + 1]
        return _Piece(code, body.least, body.most, body.first)

    def _number_of(self, name):
        if name not in self.names:
            raise error('unknown group name: %r' % name)
        return self.names[name]

    def _reference(self, number):
        if number > self.groups:
            raise error('bogus escape: %r' % ('\\%d' % number))
        if number in self.open_groups:
            raise error('cannot refer to open group')
        self.has_reference = True
        case = op.ANY_CASE if self.flags & UNICODE else op.ASCII_CASE
        return _Piece([op.SAME, 2 * number, case if self.flags & IGNORECASE else 0],
                      0, MAXREPEAT, _ALL)

    def _look(self, is_negated, is_behind):
        body = self._close(self.alternatives())
        if is_behind and body.least != body.most:
            raise error('look-behind requires fixed-width pattern')
        head = [op.LOOK, len(body.code) + 5, int(is_negated), body.least if is_behind else 0]
        return _Piece(head + body.code + [op.MATCH])

    def _condition(self):
        name = self._until(')')
        number = int(name) if name.isdigit() else self._number_of(name)
        if not 0 < number <= self.text.count('('):
            raise error('bad group number')
        yes = self._sequence()
        no = self._sequence() if self._take('|') else _Piece([])
        return self._close(_either([yes, no], [op.IF_GROUP, 2 * number]))

    def _extension(self):
        """What follows `(?`. Comments and flags give no piece."""
        if self._take(':'):
            return self._close(self.alternatives())
        if self._take('P<'):
            return self._group(self._until('>'))
        if self._take('P='):
            return self._reference(self._number_of(self._until(')')))
        if self._take('('):
            return self._condition()
        for sign in '=', '!', '<=', '<!':
            if self._take(sign):
                return self._look(sign[-1] == '!', sign[0] == '<')
        if self._take('#'):
            self._until(')', 'unbalanced parenthesis')
            return None
        letters = self._run_of(''.join(_FLAGS))
        if not letters:
            raise error('unexpected end of pattern')
        for letter in letters:
            self.flags |= _FLAGS[letter]
        return self._close(None)


def _leading_run(code):
    at = 0
    while code[at] == op.SAVE:
        at += 2
    return op.START + at if code[at] == op.RUN and code[at + 3] == MAXREPEAT else 0


def compile_pattern(text, flags):
    """The code, the flags with those that the pattern sets, and the numbers of the named groups."""
    if not isinstance(text, basestring):
        raise TypeError('first argument must be string or compiled pattern')
    parser = _Parser(text, flags)
    whole = parser.alternatives()
    if parser.flags != flags:
        return compile_pattern(text, parser.flags)
    if parser.at < len(text):
        raise error('unbalanced parenthesis')
    first = _Set(_ALL ^ whole.first if whole.least else 0, True)
    body = whole.code + [op.MATCH]
    # A reference to a group makes the rest of the match depend on where that started.
    leading_run = 0 if parser.has_reference else _leading_run(body)
    return [parser.slots, parser.groups, leading_run] + first.code() + body, flags, parser.names
