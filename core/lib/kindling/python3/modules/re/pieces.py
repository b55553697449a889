"""The code of the parts of a pattern, which `rsre.opcodes` describes, and how parts are joined."""
from kindling.python3.modules.re.sets import CharacterSet, empty_mask, full_mask, has, union
from rpython.rlib.rsre import opcodes as op
from rpython.rlib.rsre.opcodes import MAXREPEAT

GREEDY, LAZY, POSSESSIVE = range(3)
# With this many alternatives, a table finds the first that can match.
_LEAST_DISPATCHED = 4
_TABLE_SIZE = 257


class Piece(object):
    """Code, the least and the most that it consumes, and a mask of how that can start. A piece
    that is one character of a set has that as `single`."""

    def __init__(self, code, least, most, first):
        self.code = code
        self.least = min(least, MAXREPEAT)
        self.most = min(most, MAXREPEAT)
        self.first = first
        self.single = None

    def with_code(self, code):
        return Piece(code, self.least, self.most, self.first)

    def split(self, skipped):
        """An operation that tries this piece, which follows, or else jumps `skipped` past it."""
        if self.least == 0:
            return [op.SPLIT, 2 + len(self.code) + skipped]
        return [op.BRANCH, 2 + len(self.first) + len(self.code) + skipped] + self.first


def zero_width(code):
    return Piece(code, 0, 0, empty_mask())


def one_of(members):
    code = members.code()
    piece = Piece([op.SET, len(code) + 2] + code, 1, 1, members.members())
    piece.single = members
    return piece


def literal(char):
    members = CharacterSet()
    members.add_range(char, char)
    piece = Piece([op.CHAR, char], 1, 1, members.mask)
    piece.single = members
    return piece


def sequence(pieces):
    if len(pieces) == 1:
        return pieces[0]
    code, least, most, first = [], 0, 0, empty_mask()
    for piece in pieces:
        code.extend(piece.code)
        if least == 0:
            first = union(first, piece.first)
        least, most = least + piece.least, most + piece.most
    return Piece(code, least, most, first)


def _one_among(pieces, code):
    least, most, first = MAXREPEAT, 0, empty_mask()
    for piece in pieces:
        least, most = min(least, piece.least), max(most, piece.most)
        first = union(first, piece.first)
    return Piece(code, least, most, first)


def either(pieces):
    if len(pieces) == 1:
        return pieces[0]
    code = [op.DISPATCH] + [0] * _TABLE_SIZE if len(pieces) >= _LEAST_DISPATCHED else []
    exits = []
    for piece in pieces:
        is_last = len(exits) == len(pieces) - 1
        if len(pieces) >= _LEAST_DISPATCHED:
            for char in range(_TABLE_SIZE):
                may_start = is_last or char == 256 or piece.least == 0 or has(piece.first, char)
                if may_start and code[1 + char] == 0:
                    code[1 + char] = len(code)
        if is_last:
            code.extend(piece.code)
        else:
            code.extend(piece.split(2) + piece.code + [op.JUMP, 0])
            exits.append(len(code) - 2)
    for jump in exits:
        code[jump + 1] = len(code) - jump
    return _one_among(pieces, code)


def conditional(group, yes, no):
    return _one_among([yes, no], [op.IF_GROUP, len(yes.code) + 5, 2 * group] + yes.code
                      + [op.JUMP, len(no.code) + 2] + no.code)


def captured(group, body):
    return body.with_code([op.SAVE, 2 * group] + body.code + [op.SAVE, 2 * group + 1])


def reference(group, body, case):
    return Piece([op.SAME, 2 * group, case], body.least, body.most, full_mask())


def atomic(body):
    return body.with_code([op.ATOMIC, len(body.code) + 3] + body.code + [op.MATCH])


def look(body, is_negated, distance):
    head = [op.LOOK, len(body.code) + 5, int(is_negated), distance]
    return zero_width(head + body.code + [op.MATCH])


def _product(width, count):
    return MAXREPEAT if count > 0 and width > MAXREPEAT // count else width * count


class Slots(object):
    def __init__(self, count):
        self.count = count

    def take_pair(self):
        self.count += 2
        return self.count - 2


def repeated(body, least, most, manner, slots):
    if manner == POSSESSIVE:
        return atomic(repeated(body if body.single else atomic(body), least, most, GREEDY, slots))
    if body.single is not None and manner == GREEDY:
        members = body.single.code()
        code = [op.RUN, len(members) + 4, least, most] + members
    elif manner == GREEDY and least == 0 and most == 1:
        code = body.split(0) + body.code
    elif body.least > 0 and least <= 1 and most == MAXREPEAT:
        code = _uncounted_loop(body, least, manner)
    else:
        size, slot = len(body.code), slots.take_pair()
        code = [op.ENTER, slot, op.LOOP, size + 11, slot, least, most, int(manner == GREEDY),
                op.ITERATE, slot, least] + body.code + [op.JUMP, -size - 9]
    return Piece(code, _product(body.least, least), _product(body.most, most), body.first)


def _uncounted_loop(body, least, manner):
    """`*` or `+` on a body that always consumes something."""
    head = body.split(2) if manner == GREEDY else [op.SPLIT, 4, op.JUMP, len(body.code) + 4]
    loop = head + body.code + [op.JUMP, -len(head) - len(body.code)]
    return [op.JUMP, len(head) + 2] + loop if least == 1 else loop


def program(whole, slots, groups, has_reference):
    # Any character beyond the mask may start a match.
    header = (whole.first if whole.least > 0 else full_mask()) + [1, 0, 0]
    body, at = whole.code + [op.MATCH], 0
    while body[at] == op.SAVE:
        at += 2
    # A reference to a group makes the rest of the match depend on where that started.
    has_leading_run = body[at] == op.RUN and body[at + 3] == MAXREPEAT and not has_reference
    return [slots, groups, op.START + at if has_leading_run else 0] + header + body
