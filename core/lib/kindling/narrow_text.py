"""The codecs' short way for text that has one byte for each character. Each function gives None for
a code that is not below `limit`, which is 128 or 256."""
from kindling import octets
from kindling.intrinsics import elidable, get_item, new_like, set_item


@elidable
def decode(data, limit):
    if limit == 128 and not _is_ascii(data):
        return None
    text = new_like(u'', len(data))
    i = 0
    while i < len(data):
        set_item(text, i, get_item(data, i))
        i += 1
    return text


def _is_ascii(data):
    i = 0
    while i + 8 <= len(data):
        if octets.load(data, i) & octets.TOP_BITS:
            return False
        i += 8
    while i < len(data) and get_item(data, i) < 128:
        i += 1
    return i == len(data)


@elidable
def encode(text, limit):
    data = new_like('', len(text))
    i = 0
    while i < len(text):
        code = get_item(text, i)
        if code & -limit:
            return None
        set_item(data, i, code)
        i += 1
    return data
