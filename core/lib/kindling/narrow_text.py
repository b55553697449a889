"""The codecs' short way for text that has one byte for each character. Each function gives None for
a code that is not below `limit`, which is 128 or 256."""
from kindling.intrinsics import elidable, get_item, new_like, set_item, vector
from kindling.vectors import LANES, at, count_among


@elidable
def decode(data, limit):
    if limit == 128 and count_among(data, 0, len(data), 128, 128) != 0:
        return None
    text = new_like(u'', len(data))
    i, last = 0, len(data) - LANES
    while i < len(data):
        if last >= 0:
            vector('widen', at(text, min(i, last)), at(data, min(i, last)))
            i += LANES
        else:
            set_item(text, i, get_item(data, i))
            i += 1
    return text


@elidable
def encode(text, limit):
    data = new_like('', len(text))
    i, last = 0, len(text) - LANES
    while i < len(text):
        if last >= 0:
            start = min(i, last)
            if vector('wide', at(text, start), -limit):
                return None
            vector('narrow', at(data, start), at(text, start))
            i += LANES
        elif get_item(text, i) & -limit:
            return None
        else:
            set_item(data, i, get_item(text, i))
            i += 1
    return data
