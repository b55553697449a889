"""Dicts that keep their order. Each function is instantiated for a representation.

Entries lie in `keys`, `values` and `hashes` in the order of insertion; the first `used` have been
handed out, and the last of those is live. A live entry's hash has the bit LIVE. Adjacent dead
entries form a run, and in place of a hash each end of it holds the number of the other end, so
iteration crosses a run in one step. A dead entry inside a run holds some number in the run.

`index` is an open-addressed table of entry numbers plus one, in which `filled` slots are not 0. A
removal leaves a tombstone there, which the next key may take. The tombstone is `len(hashes)`. It
names the last entry, so a lookup needs no test for it, and that entry is never live while a key is added.
"""
from kindling.hashing import hash_of
from kindling.intrinsics import (
    clear_item, containers, copy_items, generic, get_field, get_item, inline, is_a, new_dict_like,
    new_like, oopspec, prim, set_field, set_item)
from kindling.lists import items_of

LIVE = 1 << 30
SCRAMBLE = 0x5851f42d4c957f2d
SMALLEST_INDEX = 8
# The next size skips a step, since growing has a fixed cost that a few entries don't make up for.
SECOND_INDEX = 32
# A dict keeps room for this many entries, however few it has left.
KEPT_ROOM = 1024


@inline
def _owner(d):
    """The dict if it is an r_dict, and else None. Hashing and comparing take this, so that ordinary
    dicts with one type of key share one copy of those functions."""
    if is_a(d, 'r_dict'):
        return d
    return None


@inline
def _hash(owner, key):
    if is_a(owner, 'r_dict'):
        return _shorten(hash_of(get_field(owner, 'hash')(key)))
    if is_a(key, 'str', 'unicode', 'char', 'unichar'):
        return hash_of(key) & LIVE - 1 | LIVE
    return _shorten(hash_of(key))


def _shorten(full):
    """The hash as it is stored. Small integers stay as they are, so that neighbouring keys get
    neighbouring slots."""
    return full + prim('uint_shr', (full >> 30) * SCRAMBLE, 34) & LIVE - 1 | LIVE
_shorten._always_inline_ = True


@inline
def _index_if_prebuilt(d):
    if get_field(d, 'filled') < get_field(d, 'length'):
        _index_prebuilt(d)


@generic
def _index_prebuilt(d):
    hashes = get_field(d, 'hashes')
    if _hash_all(_owner(d), get_field(d, 'keys'), hashes):
        _fill_index(get_field(d, 'index'), hashes, len(hashes))
        set_field(d, 'filled', len(hashes))
_index_prebuilt._dont_inline_ = True
_index_prebuilt._jit_look_inside_ = False


@generic
def _hash_all(owner, keys, hashes):
    """Hashes the keys of a prebuilt dict. False if an r_dict's hash function used the dict
    meanwhile, which has then done the work."""
    entry = 0
    while entry < len(keys):
        hash = _hash(owner, get_item(keys, entry))
        if is_a(owner, 'r_dict') and get_field(owner, 'filled') >= get_field(owner, 'length'):
            return False
        set_item(hashes, entry, hash)
        entry += 1
    return True
_hash_all._dont_inline_ = True


def _index_size(length):
    """The size of the index: a power of two that twice this length fills to two thirds at most."""
    size = 1 << 64 - prim('int_clz', 3 * length | 1)
    return SMALLEST_INDEX if size <= SMALLEST_INDEX else max(size, SECOND_INDEX)


@generic
def _fill_index(index, hashes, count):
    mask = len(index) - 1
    entry = 0
    while entry < count:
        slot = noise = get_item(hashes, entry)
        while get_item(index, slot & mask) != 0:
            noise >>= 5
            slot = slot * 5 + noise + 1
        entry += 1
        set_item(index, slot & mask, entry)
_fill_index._dont_inline_ = True


@inline
def _find(d, key, hash):
    if is_a(d, 'r_dict'):
        return _find_by_callback(d, key, hash)
    return _find_plain(d, key, hash)


@oopspec('dict.lookup(d, key, hash)')
@generic
def _find_plain(d, key, hash):
    return _search(d, key, hash)
_find_plain._jit_look_inside_ = False


@generic
def _find_by_callback(d, key, hash):
    """The lookup of an r_dict. The program's own `eq` may do anything, so a trace can't reuse the
    result."""
    return _search(d, key, hash)
_find_by_callback._jit_look_inside_ = False


@inline
def _search(d, key, hash):
    _index_if_prebuilt(d)
    return _probe(_owner(d), get_field(d, 'index'), get_field(d, 'hashes'), get_field(d, 'keys'),
                  key, hash)


@inline
def _probe(owner, index, hashes, keys, key, hash):
    if index is None:
        return -1
    mask = len(index) - 1
    slot = noise = hash
    while True:
        entry = get_item(index, slot & mask) - 1
        if entry < 0:
            return -1
        if get_item(hashes, entry) == hash:
            if is_a(owner, 'r_dict'):
                is_equal = bool(get_field(owner, 'eq')(get_item(keys, entry), key))
                if get_field(owner, 'index') is not index or get_item(hashes, entry) != hash:
                    return _find_by_callback(owner, key, hash)
                if is_equal:
                    return entry
            elif _is_same_key(get_item(keys, entry), key):
                return entry
        noise >>= 5
        slot = slot * 5 + noise + 1


@inline
def _is_same_key(a, b):
    if is_a(a, 'str', 'unicode'):
        return a is b or a == b
    return a == b


@inline
def _lookup(d, key):
    return _find(d, key, _hash(_owner(d), key))


@generic
def _add(d, key, hash, value):
    """Adds an entry for a key that is not in the dict."""
    hashes = get_field(d, 'hashes')
    if hashes is None or max(get_field(d, 'used'), get_field(d, 'filled')) >= len(hashes):
        _make_room(d, False)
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
        if former == 0 or former == len(hashes):
            set_item(index, slot & mask, entry + 1)
            set_item(hashes, entry, hash)
            return former == 0
        noise >>= 5
        slot = slot * 5 + noise + 1


@generic
def _make_room(d, is_copy):
    """Moves the live entries to arrays with room for as many again. A copy of a dict with no dead
    entries and no tombstones keeps its size, so that its index need not be built again."""
    length = get_field(d, 'length')
    used = get_field(d, 'used')
    kept = get_field(d, 'index') if is_copy and get_field(d, 'filled') == used == length else None
    size = _index_size(length) if kept is None else len(kept)
    room = prim('uint_div', 2 * size, 3)
    old_hashes = get_field(d, 'hashes')
    keys = _compact(get_field(d, 'keys'), old_hashes, used, length, room)
    values = _compact(get_field(d, 'values'), old_hashes, used, length, room)
    hashes = _compact(old_hashes, old_hashes, used, length, room)
    index = _new_index(kept, hashes, length, size)
    set_field(d, 'keys', keys)
    set_field(d, 'values', values)
    set_field(d, 'hashes', hashes)
    set_field(d, 'index', index)
    set_field(d, 'length', length)
    set_field(d, 'used', length)
    set_field(d, 'filled', length)
_make_room._dont_inline_ = True


@generic
def _new_index(kept, hashes, length, size):
    index = new_like(hashes, size)
    if kept is None:
        _fill_index(index, hashes, length)
    else:
        copy_items(kept, index, 0, 0, size)
    return index
_new_index._dont_inline_ = True


@generic
def _compact(old, hashes, used, length, room):
    new = new_like(old, room)
    if used == length:
        if length > 0:
            copy_items(old, new, 0, 0, length)
        return new
    entry = count = 0
    while entry < used and count < length:
        entry = _next_live(hashes, entry)
        set_item(new, count, get_item(old, entry))
        count += 1
        entry += 1
    return new
_compact._dont_inline_ = True


@generic
def _remove(d, entry):
    hashes = get_field(d, 'hashes')
    length = get_field(d, 'length') - 1
    clear_item(get_field(d, 'keys'), entry)
    clear_item(get_field(d, 'values'), entry)
    set_field(d, 'length', length)
    set_field(d, 'used', _unlink(get_field(d, 'index'), hashes, entry, get_field(d, 'used')))
    if len(hashes) > 16 * length + KEPT_ROOM:
        # Moving the entries now would mislead an iterator, so the next addition does it.
        set_field(d, 'filled', len(hashes))
        if length == 0:
            clear(d)
_remove._jit_look_inside_ = False


@generic
def _unlink(index, hashes, entry, used):
    """Makes the entry dead, and joins it to the runs beside it. Gives the new `used`."""
    mask = len(index) - 1
    slot = noise = get_item(hashes, entry)
    while get_item(index, slot & mask) != entry + 1:
        noise >>= 5
        slot = slot * 5 + noise + 1
    set_item(index, slot & mask, len(hashes))
    set_item(hashes, entry, entry)
    first = last = entry
    if entry > 0 and get_item(hashes, entry - 1) < LIVE:
        first = get_item(hashes, entry - 1)
    if entry + 1 == used:
        return first
    if get_item(hashes, entry + 1) < LIVE:
        last = get_item(hashes, entry + 1)
    set_item(hashes, first, last)
    set_item(hashes, last, first)
    return used


@containers(reads='d')
@inline
def key_at(d, entry):
    return get_item(get_field(d, 'keys'), entry)


@containers(reads='d')
@inline
def value_at(d, entry):
    return get_item(get_field(d, 'values'), entry)


@containers(reads='d')
@generic
def next_entry(d, position):
    if position >= get_field(d, 'used'):
        return -1
    if get_field(d, 'length') == get_field(d, 'used'):
        return position
    return _next_live(get_field(d, 'hashes'), position)


@generic
def _next_live(hashes, entry):
    while get_item(hashes, entry) < LIVE:
        entry = max(get_item(hashes, entry), entry) + 1
    return entry


@containers(reads='d')
@inline
def contains(d, key):
    return _lookup(d, key) >= 0


@containers(reads='d')
@generic
def getitem(d, key):
    entry = _lookup(d, key)
    if entry < 0:
        raise KeyError(key)
    return value_at(d, entry)


@containers(reads='d')
@generic
def get(d, key, default):
    entry = _lookup(d, key)
    if entry < 0:
        return default
    return value_at(d, entry)


@containers(writes='d')
@generic
def setitem(d, key, value):
    hash = _hash(_owner(d), key)
    entry = _find(d, key, hash)
    if entry < 0:
        _add(d, key, hash, value)
    else:
        set_item(get_field(d, 'values'), entry, value)


@containers(writes='d')
@generic
def setdefault(d, key, default):
    hash = _hash(_owner(d), key)
    entry = _find(d, key, hash)
    if entry < 0:
        _add(d, key, hash, default)
        return default
    return value_at(d, entry)


@containers(writes='d')
@generic
def delitem(d, key):
    entry = _lookup(d, key)
    if entry < 0:
        raise KeyError(key)
    _remove(d, entry)


@containers(writes='d')
@generic
def pop(d, key):
    entry = _lookup(d, key)
    if entry < 0:
        raise KeyError(key)
    value = value_at(d, entry)
    _remove(d, entry)
    return value


@containers(writes='d')
@generic
def pop_default(d, key, default):
    entry = _lookup(d, key)
    if entry < 0:
        return default
    value = value_at(d, entry)
    _remove(d, entry)
    return value


@containers(writes='d')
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


@containers(writes='d')
@generic
def clear(d):
    set_field(d, 'length', 0)
    set_field(d, 'used', 0)
    set_field(d, 'filled', 0)
    set_field(d, 'keys', None)
    set_field(d, 'values', None)
    set_field(d, 'hashes', None)
    set_field(d, 'index', None)


@containers(reads='d', gives_new=True)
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
        set_field(result, 'filled', get_field(d, 'filled'))
        set_field(result, 'keys', get_field(d, 'keys'))
        set_field(result, 'values', get_field(d, 'values'))
        set_field(result, 'hashes', get_field(d, 'hashes'))
        set_field(result, 'index', get_field(d, 'index'))
        _make_room(result, True)
    return result


@containers(reads='other', writes='d')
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
