"""The standard modules of import time."""
import copy
import fnmatch
import hashlib
import itertools
import json
import re
import string
import struct
import weakref
from collections import Counter, OrderedDict, defaultdict, deque, namedtuple
from StringIO import StringIO

from cases import prose, shuffled
from rpython.rlib.rsre.rpy import get_code


class _Node(object):
    pass


def deque_as_a_queue(n):
    queue = deque(range(n))
    return sum([queue.popleft() for _ in range(n)])


def deque_from_the_left(n):
    queue = deque(maxlen=n // 2)
    queue.extendleft(range(n))
    return len(queue)


def deque_rotate(n):
    queue = deque(range(n))
    for i in range(n):
        queue.rotate(1 if i & 3 else -1)
    return queue[0] + queue[-1]


def deque_remove_the_first(n):
    queue = deque(range(n))
    for i in range(n):
        queue.remove(i)
    return n


def deque_compare_with_a_short_one(n):
    queue, empty = deque(range(n)), deque()
    while queue != empty:
        queue.pop()
    return n


def ordered_dict_pop_the_first(n):
    d = OrderedDict.fromkeys(range(n))
    return sum([d.popitem(last=False)[0] for _ in range(n)])


def ordered_dict_peek_at_the_last(n):
    d = OrderedDict.fromkeys(range(n))
    return sum([next(reversed(d)) for _ in range(n)])


def default_dict(n):
    d = defaultdict(list)
    for i in shuffled(n):
        d[i % 1000].append(i)
    return len(d)


def counter(n):
    return len((Counter(shuffled(n)) + Counter(range(n))).most_common())


def named_tuples(n):
    point = namedtuple('Point', 'x y')
    return sum([point(i, i)._replace(x=1).y for i in range(n)])


def string_io_write(n):
    stream = StringIO()
    for _ in range(n):
        stream.write('a piece of some length')
    return len(stream.getvalue())


def string_io_overwrite(n):
    stream = StringIO(prose(20 * n))
    for i in range(n):
        stream.seek(i * 7919 % n)
        stream.write(stream.read(3))
    return stream.tell()


def string_io_lines(n):
    return len(StringIO(prose(n)).readlines()) + len(StringIO('x' * n).readline())


def weak_value_dictionary(n):
    nodes, d = [_Node() for _ in range(n)], weakref.WeakValueDictionary()
    for i in range(n):
        d[i], d[-1 - i] = nodes[i], _Node()
    while d:
        d.popitem()
    return n


def weak_key_dictionary(n):
    nodes, d = [_Node() for _ in range(n)], weakref.WeakKeyDictionary()
    for node in nodes:
        d[node] = d[_Node()] = 1
    return len([node for node in nodes if node in d])


def iterators(n):
    return sum(itertools.islice(itertools.chain(*itertools.tee(itertools.cycle(range(n)))), n))


def group_by(n):
    return len([list(group) for _, group in itertools.groupby(range(n), lambda i: i // 3)])


def product(n):
    return len(list(itertools.product(range(n), 'ab'))) + len(list(itertools.combinations(range(n), 1)))


def deep_copy(n):
    return len(copy.deepcopy([[i] for i in range(n)]))


def json_of_many_values(n):
    return len(json.loads(json.dumps([{'key': [i, 0.5, None]} for i in range(n)])))


def json_of_a_long_string(n):
    return len(json.loads(json.dumps(prose(n))))


def struct_of_many_fields(n):
    return len(struct.unpack('<%di' % n, struct.pack('<%di' % n, *range(n))))


def struct_unpack_from(n):
    data = prose(100 * n)
    return sum([struct.unpack_from('B', data, i)[0] for i in range(n)])


def digest(n):
    hasher = hashlib.sha1()
    for _ in range(n):
        hasher.update('piece')
    return len(hasher.hexdigest())


def substitute(n):
    return len(re.sub(r'(\w+) ', r'\1,', prose(n)))


def _compiled(pattern):
    """Goes past the cache of `re.compile`."""
    return len(get_code(pattern))


def compile_many_alternatives(n):
    return _compiled('|'.join(['word%d' % i for i in range(n)]))


def compile_many_groups(n):
    return _compiled('(a)' * n)


def match_file_names(n):
    return len(fnmatch.filter(['file%d.py' % i for i in range(n)], '*1.py'))


def string_functions(n):
    return len(string.join(string.split(prose(n))))
