"""Classes and cases of characters. Only ASCII has letters and digits, as in RPython."""
from kindling.intrinsics import elidable, generic, get_item, inline, is_a, prim
from kindling.vectors import flipped

CASE_BIT = 32


def _between(code, first, last):
    return prim('uint_le', code - ord(first), ord(last) - ord(first))
_between._always_inline_ = True


def _is_digit(code):
    return _between(code, '0', '9')


def _is_upper(code):
    return _between(code, 'A', 'Z')


def _is_lower(code):
    return _between(code, 'a', 'z')


def _is_letter(code):
    return _between(code | CASE_BIT, 'a', 'z')


def _is_letter_or_digit(code):
    return _is_letter(code) | _is_digit(code)


def _is_blank(code):
    return (code == 32) | _between(code, '\t', '\r')


@inline
def is_space(text, position):
    return _is_blank(get_item(text, position))


def _counter(test):
    @elidable
    @generic
    def count(s):
        total = i = 0
        while i < len(s):
            total += test(get_item(s, i))
            i += 1
        return total
    return count


def _holds_for_all(test):
    count = _counter(test)

    @inline
    def method(s):
        if is_a(s, 'char', 'unichar'):
            return test(ord(s))
        return len(s) > 0 and count(s) == len(s)
    return method


def _holds_for_letters(test):
    count = _counter(test)

    @inline
    def method(s):
        if is_a(s, 'char', 'unichar'):
            return test(ord(s))
        return 0 < count(s) == _count_letters(s)
    return method


def _flips_case_between(first, last):
    @inline
    def test(code):
        return _between(code, first, last)

    @inline
    def method(s):
        if is_a(s, 'char'):
            return chr(ord(s) ^ test(ord(s)) * CASE_BIT)
        if is_a(s, 'unichar'):
            return unichr(ord(s) ^ test(ord(s)) * CASE_BIT)
        return flipped(s, ord(first), ord(last) - ord(first) + 1, CASE_BIT)
    return method


_count_letters = _counter(_is_letter)
isdigit = _holds_for_all(_is_digit)
isalpha = _holds_for_all(_is_letter)
isalnum = _holds_for_all(_is_letter_or_digit)
isspace = _holds_for_all(_is_blank)
isupper = _holds_for_letters(_is_upper)
islower = _holds_for_letters(_is_lower)
upper = _flips_case_between('a', 'z')
lower = _flips_case_between('A', 'Z')
