"""What only import time has of Python: sets, long integers, classes, generators and `exec`."""
from cases import job, prose, shuffled


class _Node(object):
    pass


def set_as_a_queue(n):
    members = set(range(n))
    while members:
        members.remove(next(iter(members)))
    return n


def set_pop(n):
    members = set(range(n))
    return sum([members.pop() for _ in range(n)])


def large_set_with_a_small_one(n):
    large, small = set(range(n)), {1, -1}
    for _ in range(n // 8):
        large & small, small - large, large.intersection(small), small.difference(large)
        large.isdisjoint(small), small.issubset(large), large >= small, large == small
    return n


def set_updates(n):
    members = set()
    for i in range(n):
        members |= {i, -1}
        members -= {-1}
        members ^= {-2}
    return len(members)


def set_operators(n):
    return len(set(range(n)) | set(shuffled(n)) ^ set(range(0, n, 2)))


def frozenset_keys(n):
    return len({frozenset([i & 255, 256 + (i >> 8)]) for i in range(n)})


def frozenset_keys_of_one_sum(n):
    return len({frozenset([i, -i]) for i in range(n)})


def long_keys(n):
    return len({i << 64 ^ i << 7 for i in range(n)} | {i << 448 | i for i in range(n)})


def range_keys(n):
    return len({xrange(i) for i in range(n)})


@job(2)
def one_long_key(n):
    key, d = prose(n), {}
    for i in range(n):
        d[key] = i
    return len(d)


def dict_views(n):
    d = dict.fromkeys(range(n), 0)
    return len([i for i in range(n) if i in d.viewkeys() and (i, 0) in d.viewitems()])


def sort_with_a_key(n):
    return sorted(shuffled(n), key=abs, reverse=True)[0]


def functional(n):
    return reduce(max, filter(None, map(abs, shuffled(n))))


def delete_an_extended_slice(n):
    items = range(n)
    del items[::2]
    return len(items)


def bytearray_append(n):
    data = bytearray()
    for i in range(n):
        data.append(i & 255)
        data += 'ab'
    return len(data)


def bytearray_find_each_in_turn(n):
    data = bytearray(prose(n))
    return sum([data.find('o', i) + data.startswith('o', i) + ('t' in data) for i in range(n)])


def repr_of_containers(n):
    return len(repr([{i: (i, 'x')} for i in range(n)]))


def percent_with_many_fields(n):
    return len('%d ' * n % tuple(range(n)))


def format_with_many_fields(n):
    return len(('{} ' * n).format(*range(n)))


def format_with_a_wide_field(n):
    return len(format(1, '0%d,d' % n))


def translate(n):
    return len(prose(n).translate(None, 'aeiou').expandtabs().title())


def escapes(n):
    return len(prose(n).encode('string-escape').decode('string-escape').encode('hex').decode('hex'))


def long_operators(n):
    return ((1 << 64 * n) - 1 ^ 1 << n).bit_length() + len(hex(1 << 64 * n))


@job(1.585)
def long_multiply(n):
    return (3 ** (40 * n)).bit_length()


@job(1.585)
def long_to_decimal(n):
    return len(str((1 << 64 * n) - 1))


@job(2)
def long_from_decimal(n):
    return long('1234567890' * n).bit_length()


def cycles(n):
    for _ in xrange(n):
        node = _Node()
        node.me, node.load = node, [0] * 200
    return n


def linked_objects(n):
    head = None
    for _ in xrange(n):
        node = _Node()
        node.next, head = head, node
    return n


def attributes(n):
    node = _Node()
    for i in range(n):
        setattr(node, 'a%d' % i, i)
    return len([i for i in range(n) if not hasattr(node, 'b%d' % i)]) + len(dir(node))


def subclasses(n):
    base = type('Base', (object,), {})
    kept = [type('Derived', (base,), {}) for _ in range(n)]
    return len(kept) + len(base.__subclasses__())


def slots(n):
    names = ['a%d' % i for i in range(n)]
    node = type('Slotted', (object,), {'__slots__': names})()
    return len([setattr(node, name, 0) for name in names])


def missing_globals(n):
    namespace = dict.fromkeys(['a%d' % i for i in range(n)])
    exec 'for _ in range(%d):\n try: missing\n except NameError: pass' % (n // 8) in namespace
    return n


def raise_one_exception_again(n):
    error = ValueError()
    for _ in range(n):
        try:
            raise error
        except ValueError:
            pass
    return n


def generators(n):
    return sum(i for i in (j for j in xrange(n)))


def keyword_arguments(n):
    return len((lambda **named: named)(**{'a%d' % i: i for i in range(n)}))


def exec_many_statements(n):
    exec ''.join(['a%d = %d\n' % (i, i) for i in range(n)]) in {}
    return n


def exec_many_locals(n):
    exec 'def f():\n' + ''.join([' a%d = %d\n' % (i, i) for i in range(n)]) + 'f()' in {}
    return n


def exec_many_closures(n):
    exec 'def f():\n' + ''.join([' a%d = lambda: a%d\n' % (i, i) for i in range(n)]) + 'f()' in {}
    return n


def eval_many_times(n):
    return sum([eval('%d + 1' % i) for i in range(n)])


def eval_a_long_display(n):
    return len(eval('[' + '"a" "b", 1.5, ' * n + ']')) + len(eval('"piece" ' * n))
