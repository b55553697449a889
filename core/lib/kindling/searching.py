"""Finding one string in another."""
from kindling import two_way
from kindling.intrinsics import elidable, expect_text, generic, get_item, inline, is_a, prim, vector
from kindling.strings import clamp, widen
from kindling.vectors import LANES, at, count_among, mismatch

END = 0x7fffffffffffffff
# A search compares this many characters for each position that it passes, before it turns to `two_way`.
PATIENCE = 4


@inline
def contains(s, part):
    if is_a(s, 'bytearray') and is_a(part, 'int'):
        return 0 <= part < 256 and find(widen(s), chr(part), 0, END) >= 0
    return find(widen(s), part, 0, END) >= 0


def _first(start, length):
    """Where a search starts. Unlike a slice's, a start past the end stays there, so that not even
    '' is found."""
    if start < 0:
        return max(start + length, 0)
    return min(start, length + 1)
_first._always_inline_ = True


@inline
def _matches(s, position, part):
    """Whether the part stands at this position, where the caller has checked that it fits."""
    if is_a(part, 'char', 'unichar'):
        return get_item(s, position) == ord(part)
    if len(part) > 0 and get_item(s, position) != get_item(part, 0):
        return False
    return mismatch(s, position, part, len(part)) == len(part)


@inline
def skip(text, part, position, last, step):
    """The next position at which the part's first and last bytes stand, or one beyond `last`."""
    head, gap = ord(part[0]), len(part) - 1
    tail = ord(part[gap])
    while position <= last if step > 0 else position >= last:
        start = min(position, last - (LANES - 1)) if step > 0 else position - (LANES - 1)
        marks = vector('equal', at(text, start), head)
        if not is_a(part, 'char'):
            marks &= vector('equal', at(text, start + gap), tail)
        if step > 0:
            marks >>= position - start
        if marks:
            if step > 0:
                return position + prim('int_ctz', marks)
            return start + 63 - prim('int_clz', marks)
        position += LANES * step
    return position


@inline
def _scan(text, part, position, last, step):
    """The first position from this one to `last` at which the part stands, or -1. `step` is 1 or -1.

    Comparing at each position is quickest on ordinary text, but quadratic on near misses."""
    if len(part) == 0:
        return position if (last - position) * step >= 0 else -1
    head = ord(part[0])
    # The comparisons so far have paid for a search up to here.
    paid = position - len(part) * step
    while True:
        if is_a(text, 'str'):
            position = skip(text, part, position, last, step)
        while True:
            if position > last if step > 0 else position < last:
                return -1
            if is_a(text, 'str') or get_item(text, position) == head:
                break
            position += step
        if is_a(part, 'char', 'unichar'):
            return position
        i = 1
        while i < len(part) and get_item(text, position + i) == get_item(part, i):
            i += 1
        if i == len(part):
            return position
        paid += i // PATIENCE * step
        if (paid - position) * step > 0:
            return two_way.search(text, part, position, last, step)
        position += step


@elidable
@generic
def find(s, part, start=0, end=END):
    expect_text(s, part)
    text = widen(s)
    return _scan(text, part, _first(start, len(text)), clamp(end, len(text)) - len(part), 1)


@elidable
@generic
def rfind(s, part, start=0, end=END):
    expect_text(s, part)
    text = widen(s)
    return _scan(text, part, clamp(end, len(text)) - len(part), _first(start, len(text)), -1)


@generic
def index(s, part, start=0, end=END):
    return _found(find(s, part, start, end))


@generic
def rindex(s, part, start=0, end=END):
    return _found(rfind(s, part, start, end))


def _found(position):
    if position < 0:
        raise ValueError
    return position


@elidable
@generic
def count(s, part, start=0, end=END):
    expect_text(s, part)
    text = widen(s)
    last = clamp(end, len(text)) - len(part)
    position = _first(start, len(text))
    total = 0
    if is_a(text, 'str') and len(part) == 1:
        return count_among(text, position, last + 1, ord(part[0]), 1)
    while True:
        position = _scan(text, part, position, last, 1)
        if position < 0:
            return total
        total += 1
        position += max(len(part), 1)


@elidable
@generic
def startswith(s, prefix, start=0, end=END):
    if is_a(prefix, 'tuple'):
        if len(prefix) == 0:
            return False
        return startswith(s, prefix[0], start, end) or startswith(s, prefix[1:], start, end)
    expect_text(s, prefix)
    text = widen(s)
    position = _first(start, len(text))
    return position + len(prefix) <= clamp(end, len(text)) and _matches(text, position, prefix)


@elidable
@generic
def endswith(s, suffix, start=0, end=END):
    if is_a(suffix, 'tuple'):
        if len(suffix) == 0:
            return False
        return endswith(s, suffix[0], start, end) or endswith(s, suffix[1:], start, end)
    expect_text(s, suffix)
    text = widen(s)
    position = clamp(end, len(text)) - len(suffix)
    return position >= _first(start, len(text)) and _matches(text, position, suffix)
