"""What the fields of f-strings need beyond `%`."""
from kindling.intrinsics import inline, is_a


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
