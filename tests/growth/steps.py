"""Jobs that take a few steps for each of their N items, and would take thousands if quadratic.

The host's clock moves only when it is looked at, which is every 50,000 turns of a loop.
"""
import os
import time
from collections import OrderedDict

from rpython.rlib import rstring
from rpython.rlib.objectmodel import r_dict, specialize
from rpython.rlib.rsre import rsre_core
from rpython.rlib.rsre.rpy import get_code

N = 50000
# Each job may have this many looks at the clock: as many turns for each item.
MOST_LOOKS = 100
TEXT, PART = 'a' * N, 'a' * (N // 8) + 'b' + 'a' * (N // 8)
ADDRESS = get_code(r'(\w+)@')


@specialize.call_location()
def drain(d, lasting):
    for key in range(N):
        d[key] = key
    while len(d) > lasting:
        for key in d:
            if key >= lasting:
                del d[key]
                break
    return sum([len(d.keys()) + len(d.copy()) for _ in range(N // 10)]) == 2 * lasting * (N // 10)


@specialize.call_location()
def are_distinct(keys):
    d = {}
    for key in keys:
        d[key] = None
    return len(d) == N


def key_that_comes_and_goes():
    d = {}
    for key in range(N):
        d[-1] = 0
        del d[-1]
        d[key] = 0
    return len(d) == N


def search_in_a_list():
    characters = list(TEXT)
    return rstring.find(characters, 'b', 0, N) < 0 and all(
        [rstring.find(characters, 'a', at, N) == at for at in range(0, N, 10)])


JOBS = [
    ('queue', lambda: drain({}, 0)),
    ('queue behind lasting keys', lambda: drain(OrderedDict(), 2)),
    ('r_dict as a queue', lambda: drain(r_dict(lambda a, b: a == b, lambda a: a), 0)),
    ('key that comes and goes', key_that_comes_and_goes),
    ('nested keys', lambda: are_distinct([((0, i & 255), i >> 8) for i in range(N)])),
    ('high keys', lambda: are_distinct([((i & 255) << 55, i >> 8 << 55) for i in range(N)])),
    ('find', lambda: TEXT.find(PART) == TEXT.rfind(PART) == unicode(TEXT).find(unicode(PART)) == -1),
    ('count', lambda: TEXT.count(PART) == 0 and PART not in TEXT),
    ('split', lambda: TEXT.split(PART) == TEXT.rsplit(PART) == [TEXT.replace(PART, '')]),
    ('search in a list', search_in_a_list),
    ('leading run', lambda: rsre_core.search(ADDRESS, TEXT) is None),
]


def main(argv):
    look = -time.time() + time.time()
    for name, job in JOBS:
        start = time.time()
        is_right = job()
        looks = int((time.time() - start) / look)
        if not is_right or looks > MOST_LOOKS:
            os.write(2, '%s: %s after %d looks' % (name, 'right' if is_right else 'wrong', looks))
            return 1
    return 0
