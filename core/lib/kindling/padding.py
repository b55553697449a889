"""Text of a given width."""
from kindling.intrinsics import elidable, generic, inline, is_a
from kindling.strings import widen


@inline
def _fill(model, character, count):
    if is_a(model, 'unicode', 'unichar'):
        return unichr(ord(character)) * count
    return character * count


@generic
def ljust(s, width, fill=' '):
    return s + _fill(s, fill, width - len(s))


@generic
def rjust(s, width, fill=' '):
    return _fill(s, fill, width - len(s)) + s


@generic
def zfill(s, width):
    text = widen(s)
    if len(text) > 0 and (ord(text[0]) == ord('-') or ord(text[0]) == ord('+')):
        return text[0] + rjust(text[1:], width - 1, '0')
    return rjust(text, width, '0')


@generic
def pad_piece(piece, code, flags, width, precision):
    """Applies what stands between a format's `%` and its code."""
    text = widen(piece)
    if is_a(text, 'str'):
        if code not in 'src':
            text = _signed(text, code, flags, width, precision)
            precision = -1
    if precision >= 0:
        text = text[:precision]
    if '-' in flags:
        return ljust(text, width)
    return rjust(text, width)


@elidable
def _signed(digits, code, flags, width, precision):
    prefix = ''
    if digits[0] == '-':
        prefix = '-'
        digits = digits[1:]
    elif '+' in flags:
        prefix = '+'
    elif ' ' in flags:
        prefix = ' '
    if code in 'diuxXo':
        digits = rjust(digits, precision, '0')
    if '#' in flags:
        if code == 'x' or code == 'X':
            prefix += '0' + code
        elif code == 'o' and digits[0] != '0':
            prefix += '0'
    if '0' in flags and '-' not in flags:
        digits = rjust(digits, width - len(prefix), '0')
    return prefix + digits
