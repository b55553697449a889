"""Unicode's classes and cases of a character. ASCII needs no table, and a table is read only by
a program that can need it."""
from kindling.intrinsics import elidable, get_item, prim

_WIDE_SPACES = (u'\x85\xa0\u1680\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200a'
                u'\u2028\u2029\u202f\u205f\u3000')
_CASE_BIT = 32


@elidable
def rank(table, width, code):
    """How many of a sorted table's rows start with this code or a lower one."""
    low, high = 0, len(table) // width
    while low < high:
        middle = (low + high) >> 1
        if get_item(table, middle * width) <= code:
            low = middle + 1
        else:
            high = middle
    return low


def _is_in(ranges, code):
    return rank(ranges, 1, code) & 1 == 1


def is_between(code, first, last):
    return prim('uint_le', code - ord(first), ord(last) - ord(first))
is_between._always_inline_ = True


def is_printable(code):
    from kindling.python3.text.tables.printable import PRINTABLE
    return is_between(code, ' ', '~') if code < 128 else _is_in(PRINTABLE, code)


def is_ascii_space(code):
    return (code == 32) | is_between(code, '\t', '\r')


def is_space(code):
    if code < 128:
        return is_between(code, '\x1c', ' ') | is_between(code, '\t', '\r')
    return unichr(code) in _WIDE_SPACES


def is_line_break(code):
    if code < 32:
        return is_between(code, '\n', '\r') | is_between(code, '\x1c', '\x1e')
    return (code == 0x85) | (code | 1 == 0x2029)


def is_ascii_letter(code):
    return is_between(code | _CASE_BIT, 'a', 'z')


def is_alpha(code):
    from kindling.python3.text.tables.letters import ALPHABETIC
    return is_ascii_letter(code) if code < 128 else _is_in(ALPHABETIC, code)


def decimal_value(code):
    """0 to 9, or -1."""
    from kindling.python3.text.tables.digits import DECIMAL
    if code < 128:
        return code - ord('0') if is_between(code, '0', '9') else -1
    position = rank(DECIMAL, 1, code)
    return (code - get_item(DECIMAL, position - 1)) % 10 if position & 1 else -1


def is_decimal(code):
    return decimal_value(code) >= 0


def is_digit(code):
    from kindling.python3.text.tables.digits import DIGIT
    return is_between(code, '0', '9') if code < 128 else _is_in(DIGIT, code)


def is_numeric(code):
    from kindling.python3.text.tables.digits import NUMERIC
    return is_between(code, '0', '9') if code < 128 else _is_in(NUMERIC, code)


def is_alphanumeric(code):
    if code < 128:
        return is_ascii_letter(code) | is_between(code, '0', '9')
    return is_alpha(code) or is_numeric(code)


def is_ascii_word(code):
    return is_ascii_letter(code) | is_between(code, '0', '9') | (code == ord('_'))


def starts_identifier(code):
    from kindling.python3.text.tables.identifiers import START
    return is_ascii_letter(code) | (code == ord('_')) if code < 128 else _is_in(START, code)


def continues_identifier(code):
    from kindling.python3.text.tables.identifiers import CONTINUATION
    return is_ascii_word(code) if code < 128 else _is_in(CONTINUATION, code)


@elidable
def is_identifier(text):
    for char in text:
        if not continues_identifier(ord(char)):
            return False
    return len(text) > 0 and starts_identifier(ord(text[0]))


def is_lower(code):
    from kindling.python3.text.tables.cased import LOWER
    return is_between(code, 'a', 'z') if code < 128 else _is_in(LOWER, code)


def is_upper(code):
    from kindling.python3.text.tables.cased import UPPER
    return is_between(code, 'A', 'Z') if code < 128 else _is_in(UPPER, code)


def is_title(code):
    from kindling.python3.text.tables.cased import TITLE
    return code >= 128 and _is_in(TITLE, code)


def is_cased(code):
    return is_lower(code) or is_upper(code) or is_title(code)


def is_case_ignorable(code):
    from kindling.python3.text.tables.cased import IGNORABLE
    return _is_in(IGNORABLE, code)


def mapped(runs, code):
    """What a table of case mappings makes of a character, where that is one character."""
    row = 4 * (rank(runs, 4, code) - 1)
    if row < 0 or code > get_item(runs, row + 1):
        return code
    offset = code - get_item(runs, row)
    return code if offset % get_item(runs, row + 2) else get_item(runs, row + 3) + offset


def expansion(expansions, code):
    """What a table of case mappings makes of a character, where that is several. Or else None."""
    row = 4 * (rank(expansions, 4, code) - 1)
    if row < 0 or code != get_item(expansions, row):
        return None
    return expansions[row + 1:row + (4 if get_item(expansions, row + 3) else 3)]


@elidable
def is_ascii(text):
    bits = 0
    for char in text:
        bits |= ord(char)
    return bits < 128
is_ascii._annspecialcase_ = 'specialize:argtypes'
