"""Lists, both arrays and resizable ones. Each function is instantiated for a representation.

In a resizable list, the items past `length` hold no reference.
"""
from kindling.intrinsics import (
    call_if, check, clear_item, containers, copy_items, generic, get_field, get_item, holds_refs,
    inline, is_a, is_constant, is_virtual, new_like, set_field, set_item, unrolled)
from kindling.strings import TOO_MANY, clamp

# A trace unrolls a loop over at most this many items.
UNROLL_LIMIT = 128
# Beyond so many items, a list is filled by copying what it has.
FILLED_IN_TURN = 32


@inline
def items_of(l):
    if is_a(l, 'array'):
        return l
    return get_field(l, 'items')


@inline
def _resize(l, length):
    """Grows the list to a length that is no less than the present one."""
    is_full = length > len(get_field(l, 'items'))
    if is_virtual(l):
        if is_full:
            _reallocate(l, length)
    else:
        call_if(is_full, _reallocate, l, length)
    set_field(l, 'length', length)


@generic
def _reallocate(l, length):
    old = get_field(l, 'items')
    new = new_like(old, length + (length >> 1) + 3)
    copy_items(old, new, 0, 0, min(get_field(l, 'length'), length))
    set_field(l, 'items', new)


@containers(writes='l')
@generic
def append(l, item):
    length = get_field(l, 'length')
    _resize(l, length + 1)
    set_item(get_field(l, 'items'), length, item)


@containers(writes='l')
@generic
def insert(l, index, item):
    length = get_field(l, 'length')
    index = clamp(index, length)
    _resize(l, length + 1)
    items = get_field(l, 'items')
    copy_items(items, items, index, index + 1, length - index)
    set_item(items, index, item)


@containers(reads='more', writes='l')
@generic
def extend(l, more):
    if is_a(more, 'array', 'list'):
        length = get_field(l, 'length')
        count = len(more)
        _resize(l, length + count)
        copy_items(items_of(more), get_field(l, 'items'), 0, length, count)
    else:
        for character in more:
            append(l, character)


@containers(writes='l')
@generic
def pop_last(l):
    last = get_field(l, 'length') - 1
    items = get_field(l, 'items')
    item = get_item(items, last)
    clear_item(items, last)
    set_field(l, 'length', last)
    return item


@containers(writes='l')
@generic
def pop(l, index):
    last = get_field(l, 'length') - 1
    items = get_field(l, 'items')
    item = get_item(items, index)
    copy_items(items, items, index + 1, index, last - index)
    clear_item(items, last)
    set_field(l, 'length', last)
    return item


@containers(writes='l')
@generic
def reverse(l):
    if is_virtual(l) and is_constant(len(l)):
        _reverse_unrolled(items_of(l), len(l))
    else:
        _reverse(items_of(l), len(l))


@generic
def _reverse(items, length):
    low = 0
    high = length - 1
    while low < high:
        item = get_item(items, low)
        set_item(items, low, get_item(items, high))
        set_item(items, high, item)
        low += 1
        high -= 1


@generic
def _position(l, wanted):
    if is_virtual(l) and is_constant(len(l)):
        return _search_unrolled(items_of(l), len(l), wanted)
    return _search(items_of(l), len(l), wanted)


@generic
def _search(items, length, wanted):
    i = 0
    while i < length:
        if get_item(items, i) == wanted:
            return i
        i += 1
    return -1


@containers(reads='l')
@inline
def contains(l, item):
    return _position(l, item) >= 0


@containers(reads='l')
@generic
def index(l, item):
    position = _position(l, item)
    if position < 0:
        raise ValueError
    return position


@containers(writes='l')
@generic
def remove(l, item):
    pop(l, index(l, item))


@containers(reads='l')
@generic
def count(l, wanted):
    total = 0
    for item in l:
        total += item == wanted
    return total


@containers(reads='a b', is_equality=True)
@generic
def eq(a, b):
    if a is None or b is None:
        return a is None and b is None
    if len(a) != len(b):
        return False
    if (is_virtual(a) and is_constant(len(a))) or (is_virtual(b) and is_constant(len(b))):
        return _same_items_unrolled(items_of(a), items_of(b), len(a))
    return _same_items(items_of(a), items_of(b), len(a))


@generic
def _same_items(a, b, length):
    i = 0
    while i < length:
        if not get_item(a, i) == get_item(b, i):
            return False
        i += 1
    return True


@containers(reads='l', gives_new=True)
@generic
def slice(model, l, start, stop):
    start = clamp(start, len(l))
    length = max(clamp(stop, len(l)) - start, 0)
    items = items_of(l)
    result = new_like(model, length)
    copy_items(items, items_of(result), start, 0, length)
    return result


@inline
def copy(model, l):
    return slice(model, l, 0, len(l))


@inline
def reserve(l, count):
    """Makes room in the empty list that a comprehension is about to fill."""
    if is_a(l, 'list'):
        set_field(l, 'items', new_like(get_field(l, 'items'), max(count, 0)))


@inline
def finish(model, l):
    """A comprehension's list, which nothing else holds, in the model's representation."""
    if is_a(model, 'list') and is_a(l, 'list'):
        return l
    if is_a(model, 'array') and len(items_of(l)) == len(l):
        return items_of(l)
    return copy(model, l)


@containers(writes='l')
@generic
def set_slice(l, start, stop, new):
    """Only a resizable list can take more or fewer items than it loses."""
    length = len(l)
    start = clamp(start, length)
    stop = max(clamp(stop, length), start)
    count = len(new)
    if count != stop - start:
        check('slice', is_a(l, 'list'))
        if is_a(l, 'list'):
            _move_tail(l, stop, start + count)
    copy_items(items_of(new), items_of(l), 0, start, count)


@generic
def _move_tail(l, old_start, new_start):
    if new_start < old_start:
        del_slice(l, new_start, old_start)
    else:
        tail = len(l) - old_start
        _resize(l, new_start + tail)
        copy_items(items_of(l), items_of(l), old_start, new_start, tail)


@containers(writes='l')
@generic
def del_slice(l, start, stop):
    length = get_field(l, 'length')
    start = clamp(start, length)
    stop = max(clamp(stop, length), start)
    left = length - (stop - start)
    items = get_field(l, 'items')
    copy_items(items, items, stop, start, length - stop)
    set_field(l, 'length', left)
    if holds_refs(items):
        if is_constant(length - left) and length - left <= UNROLL_LIMIT:
            _clear_unrolled(items, left, length)
        else:
            _clear(items, left, length)
    call_if(len(items) > 4 * left + 1024, _reallocate, l, left)


@generic
def _clear(items, start, stop):
    while start < stop:
        clear_item(items, start)
        start += 1


@containers(reads='a b', gives_new=True)
@generic
def concat(model, a, b):
    first, first_length = items_of(a), len(a)
    second, second_length = items_of(b), len(b)
    result = new_like(model, first_length + second_length)
    copy_items(first, items_of(result), 0, 0, first_length)
    copy_items(second, items_of(result), 0, first_length, second_length)
    return result


@containers(reads='l', gives_new=True)
@generic
def repeat(model, l, times):
    items, length = items_of(l), len(l)
    if length == 1:
        return filled(model, get_item(items, 0), times)
    total = length * min(max(times, 0), TOO_MANY)
    result = new_like(model, total)
    _tile(items, length, items_of(result), total)
    return result


@generic
def repeat_in_place(l, times):
    length = len(l)
    if times <= 0:
        del_slice(l, 0, length)
    else:
        total = length * min(times, TOO_MANY >> 2)
        _resize(l, total)
        _tile(items_of(l), length, items_of(l), total)


@generic
def _tile(source, length, target, total):
    done = min(length, total)
    copy_items(source, target, 0, 0, done)
    while done < total:
        count = min(done, total - done)
        copy_items(target, target, 0, done, count)
        done += count


@containers(gives_new=True)
@inline
def filled(model, item, count):
    count = max(count, 0)
    result = new_like(model, count)
    if is_constant(count) and count <= UNROLL_LIMIT:
        _fill_unrolled(items_of(result), count, item)
    elif not _is_zero(items_of(result), item):
        _fill(items_of(result), count, item)
    return result


@inline
def _is_zero(items, item):
    if is_a(item, 'int', 'unsigned', 'bool'):
        return not item
    return holds_refs(items) and item is None


@containers(length='count')
@generic
def _fill(items, count, item):
    _fill_each(items, min(count, FILLED_IN_TURN), item)
    if count > FILLED_IN_TURN:
        _tile(items, FILLED_IN_TURN, items, count)


@generic
def _fill_each(items, count, item):
    i = 0
    while i < count:
        set_item(items, i, item)
        i += 1


@containers(gives_new=True)
@generic
def from_text(model, text):
    result = new_like(model, len(text))
    items = items_of(result)
    i = 0
    while i < len(text):
        set_item(items, i, text[i])
        i += 1
    return result


@containers(gives_new=True)
@generic
def from_range(model, start, stop, step):
    if step == 0:
        raise ValueError("the step of a range is zero")
    count = 0
    if start < stop if step > 0 else start > stop:
        count = (stop - start - (1 if step > 0 else -1)) // step + 1
    result = new_like(model, count)
    items = items_of(result)
    i = 0
    while i < count:
        set_item(items, i, start + i * step)
        i += 1
    return result


_reverse_unrolled = unrolled(_reverse)
_search_unrolled = unrolled(_search)
_same_items_unrolled = unrolled(_same_items)
_clear_unrolled = unrolled(_clear)
_fill_unrolled = unrolled(_fill_each)
