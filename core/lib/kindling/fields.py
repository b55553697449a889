"""What the fields of f-strings need beyond `%`."""
from kindling.intrinsics import inline, is_a


@inline
def spelt(value):
    """A float or a bool as the text that Python 3 gives it. Anything else stays as it is."""
    if is_a(value, 'bool'):
        return 'True' if value else 'False'
    if is_a(value, 'float'):
        from kindling.floats import ADD_DOT_0, format_float
        return format_float(value, 'r', 0, ADD_DOT_0)
    return value


@inline
def untyped(value, flags, width):
    """A field whose format has no type. A bool then counts as a number."""
    if not is_a(value, 'bool', 'int', 'unsigned', 'float'):
        return '%s' % (value,)
    from kindling.padding import pad_piece
    return pad_piece(spelt(value) if is_a(value, 'float') else str(value), 'g', flags, width, -1)


@inline
def align(value, text, fill, side, width):
    """Pads `text`, the formatted `value`. Unless `side` is one of `<^>`, numbers go to the right."""
    if side == ' ':
        side = '>' if is_a(value, 'bool', 'int', 'unsigned', 'float') else '<'
    return _pad(text, fill, side, width)


def _pad(text, fill, side, width):
    room = max(0, width - len(text))
    before = room if side == '>' else room // 2 if side == '^' else 0
    return fill * before + text + fill * (room - before)
