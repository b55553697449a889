"""Crochemore and Perrin's two-way string search, which takes linear time and allocates nothing.

`step` is 1 to search from the left and -1 to search from the right. Text and part are both read in
that direction, so that one algorithm serves `find` and `rfind`.
"""
from kindling.intrinsics import generic, get_item


@generic
def search(text, part, position, last, step):
    """The first position from this one to `last` at which the part stands, or -1."""
    size = len(part)
    origin = 0 if step > 0 else size - 1
    cut, period = _greatest_suffix(part, origin, step, 1)
    other_cut, other_period = _greatest_suffix(part, origin, step, -1)
    if other_cut > cut:
        cut, period = other_cut, other_period
    # After a shift by the period of the whole part, this many characters are known to match.
    overlap = size - period
    for i in range(cut):
        if get_item(part, origin + i * step) != get_item(part, origin + (i + period) * step):
            period, overlap = max(cut, size - cut) + 1, 0
            break
    known = 0
    while (last - position) * step >= 0:
        i = _mismatch(text, position, part, origin, step, max(cut, known), size)
        if i < size:
            position += (i - cut + 1) * step
            known = 0
        elif _mismatch(text, position, part, origin, step, known, cut) >= cut:
            return position
        else:
            position += period * step
            known = overlap
    return -1
search._dont_inline_ = True


@generic
def _mismatch(text, position, part, origin, step, i, stop):
    """The first index from `i` at which the part differs from the text, if that is before `stop`."""
    while i < stop:
        at = origin + i * step
        if get_item(text, position + at) != get_item(part, at):
            break
        i += 1
    return i


@generic
def _greatest_suffix(part, origin, step, order):
    """The start and the period of the suffix that sorts last. `order` -1 inverts the alphabet."""
    best, rival, matched, period = 0, 1, 0, 1
    while rival + matched < len(part):
        lead = order * (get_item(part, origin + (best + matched) * step)
                        - get_item(part, origin + (rival + matched) * step))
        matched += 1
        if lead < 0:
            best, rival, matched, period = rival, rival + 1, 0, 1
        elif lead > 0 or matched == period:
            rival += matched
            matched, period = 0, rival - best if lead > 0 else period
    return best, period
_greatest_suffix._dont_inline_ = True
