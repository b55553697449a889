"""UTF-8's short way, which counts first and then fills a string of the exact length. Each function
gives None for an error or a surrogate, which `runicode` deals with.

A run of ASCII is converted by whole vectors. What follows the run then overwrites the excess.
"""
from kindling.intrinsics import elidable, get_item, new_like, prim, set_item, vector
from kindling.vectors import LANES, at, count_among


def _is_scalar(code):
    return (code <= 0x10ffff) & (code >> 11 != 0xd800 >> 11)
_is_scalar._always_inline_ = True


@elidable
def decode(data):
    size = len(data)
    length = size - count_among(data, 0, size, 0x80, 0x40)
    text = new_like(u'', length)
    i = done = 0
    while i < size:
        code = get_item(data, i)
        if code < 0x80:
            if done + LANES <= length:
                vector('widen', at(text, done), at(data, i))
                marks = vector('among', at(data, i), 0x80, 0x80)
                run = prim('int_ctz', marks) if marks else LANES
                i, done = i + run, done + run
                continue
            i += 1
        elif 0xc2 <= code < 0xe0 and i + 1 < size and get_item(data, i + 1) & 0xc0 == 0x80:
            code = (code & 0x1f) << 6 | get_item(data, i + 1) & 0x3f
            i += 2
        else:
            stop, least = (i + 3, 0x800) if code < 0xf0 else (i + 4, 0x10000)
            if code < 0xe0 or stop > size:
                return None
            code &= 0xf
            i += 1
            while i < stop:
                bits = get_item(data, i) ^ 0x80
                if bits > 0x3f:
                    return None
                code = code << 6 | bits
                i += 1
            if code < least or not _is_scalar(code):
                return None
        set_item(text, done, code)
        done += 1
    return text


def _encoded_size(text):
    size, i, last = len(text), 0, len(text) - LANES
    while i < len(text):
        start = min(i, last)
        marks = vector('wide', at(text, start), -0x80) >> i - start
        if marks:
            marks |= vector('wide', at(text, start), -0x800) >> i - start << LANES
            marks |= vector('wide', at(text, start), -0x10000) >> i - start << 2 * LANES
            size += prim('int_popcount', marks)
        i += LANES
    return size


@elidable
def encode(text):
    data = new_like('', _encoded_size(text))
    i = done = 0
    while i < len(text):
        code = get_item(text, i)
        if code < 0x80:
            if i + LANES <= len(text):
                marks = vector('wide', at(text, i), -0x80)
                vector('narrow', at(data, done), at(text, i))
                run = prim('int_ctz', marks) if marks else LANES
                i, done = i + run, done + run
                continue
            set_item(data, done, code)
        else:
            if code < 0x800:
                set_item(data, done, 0xc0 | code >> 6)
            elif not _is_scalar(code):
                return None
            else:
                if code < 0x10000:
                    set_item(data, done, 0xe0 | code >> 12)
                else:
                    set_item(data, done, 0xf0 | code >> 18)
                    done += 1
                    set_item(data, done, 0x80 | code >> 12 & 0x3f)
                done += 1
                set_item(data, done, 0x80 | code >> 6 & 0x3f)
            done += 1
            set_item(data, done, 0x80 | code & 0x3f)
        i, done = i + 1, done + 1
    return data
