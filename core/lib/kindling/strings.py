"""The operators of str, unicode and bytearray, and `join`."""
from kindling.intrinsics import (
    check, copy_items, elidable, expect_text, generic, get_item, inline, is_a, is_constant,
    is_virtual, new_like, oopspec, set_item, unrolled, we_are_jitted)
from kindling.vectors import mismatch

METHODS = {
    'join': 'strings',
    'find': 'searching', 'rfind': 'searching', 'index': 'searching', 'rindex': 'searching',
    'count': 'searching', 'startswith': 'searching', 'endswith': 'searching',
    'split': 'splitting', 'rsplit': 'splitting', 'splitlines': 'splitting',
    'partition': 'splitting', 'rpartition': 'splitting', 'replace': 'splitting',
    'strip': 'stripping', 'lstrip': 'stripping', 'rstrip': 'stripping',
    'isdigit': 'characters', 'isalpha': 'characters', 'isalnum': 'characters',
    'isspace': 'characters', 'isupper': 'characters', 'islower': 'characters',
    'upper': 'characters', 'lower': 'characters',
    'ljust': 'padding', 'rjust': 'padding', 'zfill': 'padding',
    'encode': 'codecs', 'decode': 'codecs',
}

# No object is this long, and a length times this cannot wrap to one that could be.
TOO_MANY = 1 << 32
# A trace makes a longer string at once, since the collector could not lend the memory for it later.
LONGEST_DELAYED = 1 << 15


@inline
def widen(s):
    """The text as a str or a unicode. A bytearray is copied, so that operations on the result can
    be elidable."""
    if is_a(s, 'char', 'unichar'):
        result = new_like(s, 1)
        set_item(result, 0, ord(s))
        return result
    if is_a(s, 'bytearray'):
        return copy_as('', s, 0, len(s))
    # Inlined in the caller, this check names the caller's line.
    check('none', s is not None)
    return s


@inline
def copy_as(model, s, start, stop):
    result = new_like(model, stop - start)
    copy_items(s, result, start, 0, stop - start)
    return result


def clamp(bound, length):
    """A bound of a slice, as an index from 0 to the length."""
    if bound < 0:
        return max(bound + length, 0)
    return min(bound, length)
clamp._always_inline_ = True


@inline
def concat(a, b):
    result = _concat(widen(a), widen(b))
    if is_a(a, 'bytearray') or is_a(b, 'bytearray'):
        return bytearray(result)
    return result


@inline
def _concat(a, b):
    if we_are_jitted() and len(a) + len(b) > LONGEST_DELAYED:
        return _long_concat(a, b)
    return _short_concat(a, b)


@elidable
@generic
def _long_concat(a, b):
    return _short_concat(a, b)


@oopspec('str.concat(a, b)')
@elidable
@generic
def _short_concat(a, b):
    result = new_like(a, len(a) + len(b))
    copy_items(a, result, 0, 0, len(a))
    copy_items(b, result, 0, len(a), len(b))
    return result


@inline
def slice(s, start, stop):
    if is_a(s, 'char', 'unichar'):
        return slice(widen(s), start, stop)
    start = clamp(start, len(s))
    stop = max(clamp(stop, len(s)), start)
    if is_a(s, 'bytearray'):
        return copy_as(s, s, start, stop)
    if we_are_jitted() and stop - start > LONGEST_DELAYED:
        return _long_substring(s, start, stop)
    return substring(s, start, stop)


@elidable
@generic
def _long_substring(s, start, stop):
    return substring(s, start, stop)


@oopspec('str.slice(s, start, stop)')
@elidable
@generic
def substring(s, start, stop):
    if stop - start == len(s):
        return s
    return copy_as(s, s, start, stop)


@inline
def repeat(s, times):
    result = _repeat(widen(s), times)
    if is_a(s, 'bytearray'):
        return bytearray(result)
    return result


@elidable
@generic
def _repeat(s, times):
    total = len(s) * min(max(times, 0), TOO_MANY)
    result = new_like(s, total)
    done = min(len(s), total)
    copy_items(s, result, 0, 0, done)
    while done < total:
        count = min(done, total - done)
        copy_items(result, result, 0, done, count)
        done += count
    return result


@inline
def eq(a, b):
    if is_a(a, 'none') or is_a(b, 'none'):
        return a is None and b is None
    if is_a(b, 'char', 'unichar'):
        if is_a(a, 'char', 'unichar'):
            return ord(a) == ord(b)
        return a is not None and len(a) == 1 and get_item(a, 0) == ord(b)
    if is_a(a, 'char', 'unichar'):
        return eq(b, a)
    if is_a(a, 'bytearray') or is_a(b, 'bytearray'):
        return len(a) == len(b) and _eq(widen(a), widen(b))
    return _eq(a, b)


@oopspec('str.eq(a, b)')
@elidable
@generic
def _eq(a, b):
    expect_text(a, b)
    if a is b:
        return True
    if a is None or b is None or len(a) != len(b):
        return False
    return mismatch(a, 0, b, len(a)) == len(a)


@inline
def lt(a, b):
    return _compare(widen(a), widen(b)) < 0


@inline
def le(a, b):
    return _compare(widen(a), widen(b)) <= 0


@oopspec('str.compare(a, b)')
@elidable
@generic
def _compare(a, b):
    common = min(len(a), len(b))
    i = mismatch(a, 0, b, common)
    if i < common:
        return get_item(a, i) - get_item(b, i)
    return len(a) - len(b)


@inline
def join(separator, pieces):
    if is_virtual(pieces) and is_constant(len(pieces)):
        return _join_unrolled(widen(separator), pieces)
    return _join(widen(separator), pieces)


@generic
def _join(separator, pieces):
    count = len(pieces)
    gap = len(separator)
    total = gap * max(count - 1, 0)
    for piece in pieces:
        if not is_a(piece, 'char'):
            expect_text(separator, piece)
        total += len(piece)
    result = new_like(separator, total)
    end = -gap
    for piece in pieces:
        start = end + gap
        # A finalizer may have changed the list while the result was allocated.
        assert start + len(piece) <= total
        if gap > 0 and end >= 0:
            copy_items(separator, result, 0, end, gap)
        if is_a(piece, 'char', 'unichar'):
            set_item(result, start, ord(piece))
        else:
            copy_items(piece, result, 0, start, len(piece))
        end = start + len(piece)
    return result


_join_unrolled = unrolled(_join)


@inline
def concat_all(pieces):
    """Joins the pieces of a `%` format. A trace concatenates them one by one, since it may never
    need the result."""
    if we_are_jitted():
        return _concat_in_turn(pieces)
    if is_a(pieces[0], 'unicode', 'unichar'):
        return _join(u'', pieces)
    return _join('', pieces)


@generic
def _concat_in_turn(pieces):
    result = widen(pieces[0])
    i = 1
    while i < len(pieces):
        result = _concat(result, widen(pieces[i]))
        i += 1
    return result
_concat_in_turn._jit_unroll_safe_ = True
