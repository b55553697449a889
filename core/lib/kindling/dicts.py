"""Dicts that keep their order. Each function is instantiated for a representation.

Entries lie in `keys`, `values` and `hashes` in the order of insertion; the first `used` have been
handed out, and the last of those is live. A live entry's hash is never 0 and a dead one's always.
`index` is an open-addressed table of entry numbers plus one, in which `filled` slots are taken. A
slot is never emptied: one that names a dead entry is taken again.
"""
from kindling.hashing import hash_of
from kindling.intrinsics import (
    call_if, clear_item, copy_items, generic, get_field, get_item, inline, is_a, new_dict_like,
    new_like, oopspec, prim, set_field, set_item)
from kindling.lists import items_of

LIVE = 1 << 30
SCRAMBLE = 0x5851f42d4c957f2d
SMALLEST_INDEX = 8


@inline
def _hash(d, key):
    if is_a(d, 'r_dict'):
        return _shorten(hash_of(get_field(d, 'hash')(key)))
    if is_a(key, 'str', 'unicode', 'char', 'unichar'):
        return hash_of(key) & LIVE - 1 | LIVE
    return _shorten(hash_of(key))


def _shorten(full):
    """Small integers stay as they are, so neighbouring keys get neighbouring slots."""
    return full + prim('uint_shr', (full >> 30) * SCRAMBLE, 34) & LIVE - 1 | LIVE
_shorten._always_inline_ = True


@inline
def _index_if_prebuilt(d):
    call_if(get_field(d, 'filled') < get_field(d, 'length'), _index_prebuilt, d)


@generic
def _index_prebuilt(d):
    keys = get_field(d, 'keys')
    count = get_field(d, 'used')
    hashes = new_like(get_field(d, 'hashes'), count)
    entry = 0
    while entry < count:
        set_item(hashes, entry, _hash(d, get_item(keys, entry)))
        entry += 1
    index = _build_index(hashes, count, _index_size(count))
    # An r_dict's hash function may have used the dict.
    if get_field(d, 'keys') is keys and get_field(d, 'index') is None:
        set_field(d, 'hashes', hashes)
        set_field(d, 'index', index)
        set_field(d, 'filled', count)
_index_prebuilt._dont_inline_ = True


def _index_size(capacity):
    """At most two thirds of an index are filled."""
    return max(1 << 64 - prim('int_clz', capacity + (capacity >> 1) | 1), SMALLEST_INDEX)


@generic
def _build_index(hashes, count, size):
    index = new_like(hashes, size)
    entry = 0
    while entry < count:
        slot = noise = get_item(hashes, entry)
        while get_item(index, slot & size - 1) != 0:
            noise >>= 5
            slot = slot * 5 + noise + 1
        entry += 1
        set_item(index, slot & size - 1, entry)
    return index


@oopspec('dict.lookup(d, key, hash)')
@generic
def _find(d, key, hash):
    index = get_field(d, 'index')
    if index is None:
        return -1
    hashes = get_field(d, 'hashes')
    keys = get_field(d, 'keys')
    mask = len(index) - 1
    slot = noise = hash
    while True:
        entry = get_item(index, slot & mask) - 1
        if entry < 0:
            return -1
        if get_item(hashes, entry) == hash:
            if is_a(d, 'r_dict'):
                is_equal = bool(get_field(d, 'eq')(get_item(keys, entry), key))
                if get_field(d, 'index') is not index or get_item(hashes, entry) != hash:
                    return _find(d, key, hash)
                if is_equal:
                    return entry
            elif get_item(keys, entry) == key:
                return entry
        noise >>= 5
        slot = slot * 5 + noise + 1


@generic
def _lookup(d, key):
    _index_if_prebuilt(d)
    return _find(d, key, _hash(d, key))


@generic
def _add(d, key, hash, value):
    """The key is not in the dict."""
    hashes = get_field(d, 'hashes')
    if hashes is None or max(get_field(d, 'used'), get_field(d, 'filled')) >= len(hashes):
        _make_room(d)
        hashes = get_field(d, 'hashes')
    entry = get_field(d, 'used')
    took_empty_slot = _link(get_field(d, 'index'), hashes, entry, hash)
    set_field(d, 'filled', get_field(d, 'filled') + took_empty_slot)
    set_item(get_field(d, 'keys'), entry, key)
    set_item(get_field(d, 'values'), entry, value)
    set_field(d, 'used', entry + 1)
    set_field(d, 'length', get_field(d, 'length') + 1)
_add._jit_look_inside_ = False


@generic
def _link(index, hashes, entry, hash):
    """Makes the entry live. Tells whether that took a slot that was empty."""
    mask = len(index) - 1
    slot = noise = hash
    while True:
        former = get_item(index, slot & mask)
        if former == 0 or get_item(hashes, former - 1) == 0:
            set_item(index, slot & mask, entry + 1)
            set_item(hashes, entry, hash)
            return former == 0
        noise >>= 5
        slot = slot * 5 + noise + 1


@generic
def _make_room(d):
    """Moves the live entries to arrays with room for as many again."""
    length = get_field(d, 'length')
    size = _index_size(2 * length)
    capacity = 2 * size // 3
    keys = new_like(get_field(d, 'keys'), capacity)
    values = new_like(get_field(d, 'values'), capacity)
    hashes = new_like(get_field(d, 'hashes'), capacity)
    # Live entries mostly lie in long runs.
    old_hashes = get_field(d, 'hashes')
    used = get_field(d, 'used')
    start = count = 0
    while start < used:
        stop = start
        while stop < used and get_item(old_hashes, stop) != 0:
            stop += 1
        assert count + stop - start < capacity
        copy_items(get_field(d, 'keys'), keys, start, count, stop - start)
        copy_items(get_field(d, 'values'), values, start, count, stop - start)
        copy_items(old_hashes, hashes, start, count, stop - start)
        count += stop - start
        start = stop + 1
    set_field(d, 'index', _build_index(hashes, count, size))
    set_field(d, 'keys', keys)
    set_field(d, 'values', values)
    set_field(d, 'hashes', hashes)
    set_field(d, 'length', count)
    set_field(d, 'used', count)
    set_field(d, 'filled', count)
_make_room._dont_inline_ = True


@generic
def _remove(d, entry):
    hashes = get_field(d, 'hashes')
    set_item(hashes, entry, 0)
    clear_item(get_field(d, 'keys'), entry)
    clear_item(get_field(d, 'values'), entry)
    set_field(d, 'length', get_field(d, 'length') - 1)
    used = get_field(d, 'used')
    while used > 0 and get_item(hashes, used - 1) == 0:
        used -= 1
    set_field(d, 'used', used)


@inline
def key_at(d, entry):
    return get_item(get_field(d, 'keys'), entry)


@inline
def value_at(d, entry):
    return get_item(get_field(d, 'values'), entry)


@generic
def next_entry(d, position):
    if position >= get_field(d, 'used'):
        return -1
    if get_field(d, 'length') == get_field(d, 'used'):
        return position
    return _next_live(get_field(d, 'hashes'), position)


@generic
def _next_live(hashes, entry):
    while get_item(hashes, entry) == 0:
        entry += 1
    return entry


@inline
def contains(d, key):
    return _lookup(d, key) >= 0


@generic
def getitem(d, key):
    entry = _lookup(d, key)
    if entry < 0:
        raise KeyError
    return value_at(d, entry)


@generic
def get(d, key, default):
    entry = _lookup(d, key)
    if entry < 0:
        return default
    return value_at(d, entry)


@generic
def setitem(d, key, value):
    _index_if_prebuilt(d)
    hash = _hash(d, key)
    entry = _find(d, key, hash)
    if entry < 0:
        _add(d, key, hash, value)
    else:
        set_item(get_field(d, 'values'), entry, value)


@generic
def setdefault(d, key, default):
    _index_if_prebuilt(d)
    hash = _hash(d, key)
    entry = _find(d, key, hash)
    if entry < 0:
        _add(d, key, hash, default)
        return default
    return value_at(d, entry)


@generic
def delitem(d, key):
    entry = _lookup(d, key)
    if entry < 0:
        raise KeyError
    _remove(d, entry)


@generic
def pop(d, key):
    entry = _lookup(d, key)
    if entry < 0:
        raise KeyError
    value = value_at(d, entry)
    _remove(d, entry)
    return value


@generic
def pop_default(d, key, default):
    entry = _lookup(d, key)
    if entry < 0:
        return default
    value = value_at(d, entry)
    _remove(d, entry)
    return value


@generic
def popitem(d):
    _index_if_prebuilt(d)
    entry = get_field(d, 'used') - 1
    if entry < 0:
        raise KeyError
    key = key_at(d, entry)
    value = value_at(d, entry)
    _remove(d, entry)
    return key, value


@generic
def clear(d):
    set_field(d, 'length', 0)
    set_field(d, 'used', 0)
    set_field(d, 'filled', 0)
    set_field(d, 'keys', None)
    set_field(d, 'values', None)
    set_field(d, 'hashes', None)
    set_field(d, 'index', None)


@generic
def copy(d):
    result = new_dict_like(d)
    if is_a(d, 'r_dict'):
        set_field(result, 'eq', get_field(d, 'eq'))
        set_field(result, 'hash', get_field(d, 'hash'))
    _index_if_prebuilt(d)
    if get_field(d, 'length') > 0:
        set_field(result, 'length', get_field(d, 'length'))
        set_field(result, 'used', get_field(d, 'used'))
        set_field(result, 'keys', get_field(d, 'keys'))
        set_field(result, 'values', get_field(d, 'values'))
        set_field(result, 'hashes', get_field(d, 'hashes'))
        _make_room(result)
    return result


@generic
def update(d, other):
    entry = next_entry(other, 0)
    while entry >= 0:
        setitem(d, key_at(other, entry), value_at(other, entry))
        entry = next_entry(other, entry + 1)


def _lister(part_of):
    @generic
    def as_list(model, d):
        result = new_like(model, get_field(d, 'length'))
        entry = -1
        i = 0
        while i < len(result):
            entry = next_entry(d, entry + 1)
            assert entry >= 0
            set_item(items_of(result), i, part_of(d, entry))
            i += 1
        return result
    return as_list


@inline
def _item_at(d, entry):
    return key_at(d, entry), value_at(d, entry)


keys = _lister(key_at)
values = _lister(value_at)
items = _lister(_item_at)
