"""Dicts, by what is done to them and by their keys."""
from collections import OrderedDict

from cases import job, shuffled
from rpython.rlib.objectmodel import (
    compute_hash, move_to_end, r_dict, reversed_dict, specialize)


class _Key(object):
    pass


@specialize.call_location()
def _filled(d, keys):
    for key in keys:
        d[key] = 1
    return d


@specialize.call_location()
def _store_and_find(keys):
    d = {}
    for key in keys:
        d[key] = 1
    return len([key for key in keys if key in d])


@specialize.call_location()
def _drain(d):
    total = 0
    while len(d) > 0:
        for key in d:
            total += d.pop(key)
            break
    return total


def _shrunk(n):
    d = _filled({}, range(n))
    for i in range(1, n - 1):
        del d[i]
    return d


def _same(a, b):
    return a == b


def _hash(key):
    return compute_hash(key)


def queue(n):
    return _drain(_filled({}, range(n)))


def ordered_queue(n):
    return _drain(_filled(OrderedDict(), range(n)))


def r_dict_queue(n):
    return _drain(_filled(r_dict(_same, _hash), range(n)))


def queue_behind_a_lasting_key(n):
    d = _filled({}, range(n))
    while len(d) > 1:
        for key in d:
            if key != 0:
                del d[key]
                break
    return len(d)


def evicting_cache(n):
    d = _filled({}, range(n))
    for i in range(n, 3 * n):
        for key in d:
            del d[key]
            break
        d[i] = 1
    return len(d)


def stack(n):
    d = _filled({}, range(n))
    while d:
        n += d.popitem()[1]
    return n


def key_that_comes_and_goes(n):
    d = {}
    for i in range(n):
        d[-1] = 0
        del d[-1]
        d[i] = 1
    return len(d)


def list_a_shrunk_dict(n):
    d = _shrunk(n)
    return sum([len(d.keys()) + len(d.values()) + len(d.items()) for _ in range(n)])


def copy_a_shrunk_dict(n):
    d = _shrunk(n)
    return sum([len(d.copy()) for _ in range(n)])


def clear_again_and_again(n):
    d = _filled({}, range(n))
    for i in range(n):
        d.clear()
        d[i] = 1
    return len(d)


def update_by_little(n):
    d = {}
    for i in range(n):
        d.update({i: i})
        d.setdefault(-i, d.get(i, 0))
    return len(d)


def move_to_the_end(n):
    d = _filled(OrderedDict(), range(n))
    for i in range(n):
        move_to_end(d, i & 3)
    return len(d)


@job(2)
def move_to_the_front(n):
    d = _filled(OrderedDict(), range(n))
    for i in range(n // 16):
        move_to_end(d, i, last=False)
    return len(d)


@job(2)
def peek_backwards(n):
    d = _filled(OrderedDict(), range(n))
    return len([next(iter(reversed_dict(d))) for _ in range(n // 16)])


def iterate_backwards(n):
    return len([key for key in reversed_dict(_filled(OrderedDict(), range(n)))])


def consecutive_keys(n):
    return _store_and_find(range(n))


def shuffled_keys(n):
    return _store_and_find(shuffled(n))


def keys_with_low_zeros(n):
    return _store_and_find([i << 16 for i in range(n)])


def keys_in_the_top_bits(n):
    return _store_and_find([i << 42 for i in range(n)])


def keys_with_equal_halves(n):
    return _store_and_find([i << 32 | i for i in range(n)])


def float_keys(n):
    return _store_and_find([i + 0.5 for i in range(n)])


def str_keys(n):
    return _store_and_find(['a common prefix %d' % i for i in range(n)])


def unicode_keys(n):
    return _store_and_find([unichr((i & 31) << 10) + unicode(str(i)) for i in range(n)])


def instance_keys(n):
    return _store_and_find([_Key() for _ in range(n)])


def pair_keys(n):
    return _store_and_find([(i & 255, i >> 8) for i in range(n)])


def diagonal_keys(n):
    return _store_and_find([(i, i) for i in range(n)])


def pair_keys_in_the_top_bits(n):
    return _store_and_find([((i & 255) << 52, i >> 8 << 52) for i in range(n)])


def float_pair_keys(n):
    return _store_and_find([((i & 255) + 0.5, (i >> 8) + 0.5) for i in range(n)])


def nested_keys(n):
    return _store_and_find([((0, i & 1023), i >> 10) for i in range(n)])


def keys_of_two_pairs(n):
    return _store_and_find([((i & 15, i >> 4 & 15), (i >> 8 & 15, i >> 12)) for i in range(n)])
