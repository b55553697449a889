"""Sets of characters, and what the matcher needs to know of Unicode."""
from kindling.intrinsics import get_item
from kindling.python3.text import properties
from kindling.python3.text.tables.case_cycles import CYCLE_RUNS
from rpython.rlib.rsre import opcodes as op
from rpython.rlib.rsre.matcher import UnicodeDatabase

# A mask has a bit for each of the first 256 characters, in so many words.
WORDS = 8
_FULL_WORD = 0xffffffff
_LAST = 0x10ffff


def _categories(code):
    is_word = properties.is_alphanumeric(code) or code == ord('_')
    return (op.DIGIT << (not properties.is_decimal(code)) | op.WORD << (not is_word)
            | op.SPACE << (not properties.is_space(code)))


def _ascii_categories(code):
    return (op.DIGIT << (not properties.is_between(code, '0', '9'))
            | op.SPACE << (not properties.is_ascii_space(code))
            | op.WORD << (not properties.is_ascii_word(code)))


def _next_case(code):
    return properties.mapped(CYCLE_RUNS, code)


UnicodeDatabase.categories = staticmethod(_categories)
UnicodeDatabase.other_case = staticmethod(_next_case)


def empty_mask():
    return [0] * WORDS


def full_mask():
    return [_FULL_WORD] * WORDS


def union(first, second):
    return [first[i] | second[i] for i in range(WORDS)]


def has(mask, code):
    return mask[code >> 5] >> (code & 31) & 1 == 1


class CharacterSet(object):
    """`categories` and `ranges` are for the characters beyond the mask."""

    def __init__(self, is_negated=False):
        self.mask = empty_mask()
        self.is_negated = is_negated
        self.categories = 0
        self.ranges = []

    def add_range(self, low, high):
        for code in range(low, min(high + 1, 256)):
            self.mask[code >> 5] |= 1 << (code & 31)
        if high >= 256:
            self.ranges.append(low)
            self.ranges.append(high)

    def add_category(self, letter, is_unicode):
        """`letter` is one of `dDsSwW`."""
        category = 1 << u'dDsSwW'.find(letter)
        for code in range(256):
            if category & (_categories(code) if is_unicode else _ascii_categories(code)):
                self.add_range(code, code)
        if is_unicode:
            self.categories |= category
        elif letter in u'DSW':
            self.add_range(256, _LAST)

    def add_other_cases(self, low, high, is_unicode):
        if not is_unicode:
            for code in range(low, min(high + 1, 128)):
                if properties.is_ascii_letter(code):
                    self.add_range(code ^ 32, code ^ 32)
            return
        first_row = max(properties.rank(CYCLE_RUNS, 4, low) - 1, 0)
        for row in range(4 * first_row, 4 * properties.rank(CYCLE_RUNS, 4, high), 4):
            first, last = get_item(CYCLE_RUNS, row), get_item(CYCLE_RUNS, row + 1)
            for code in range(max(first, low), min(last, high) + 1):
                other = _next_case(code)
                while not low <= other <= high:
                    self.add_range(other, other)
                    other = _next_case(other)

    def members(self):
        return [word ^ _FULL_WORD if self.is_negated else word for word in self.mask]

    def code(self):
        header = [int(self.is_negated), self.categories, len(self.ranges) // 2]
        return self.members() + header + self.ranges
