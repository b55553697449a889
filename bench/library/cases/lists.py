"""Lists, sorting and searching in them."""
from cases import job, shuffled
from rpython.rlib.listsort import TimSort
from rpython.rlib.rbisect import bisect_left


def _sorted(items):
    TimSort(items).sort()
    return items[0]


def append_and_pop(n):
    items = []
    for i in range(n):
        items.append(i)
    while items:
        n += items.pop()
    return n


def append_and_pop_at_every_size(n):
    items = []
    for i in range(n):
        items.append(i)
        items.append(i)
        del items[len(items) - 1:]
    return len(items)


def extend_by_little(n):
    items = []
    for i in range(n):
        items.extend([i, i])
        items += [i]
    return len(items)


def insert_near_the_end(n):
    items = [0]
    for i in range(n):
        items.insert(len(items) - 1, i)
    return len(items)


@job(2)
def insert_at_the_front(n):
    items = []
    for i in range(n):
        items.insert(0, i)
    return len(items)


@job(2)
def pop_from_the_front(n):
    items = shuffled(n)
    while items:
        n += items.pop(0)
    return n


def store_young_items(n):
    items = [''] * n
    for i in range(n):
        items[i] = str(i)
    return len(items[-1])


def short_slices(n):
    items = shuffled(n)
    for i in range(n - 2):
        items[i:i + 2] = items[i + 1:i + 3]
    return items[0]


def compare_with_a_short_list(n):
    items = shuffled(n)
    while items != []:
        n += items.pop()
    return n


def compare_unequal_at_the_start(n):
    a, b = [0] * n, [1] * n
    return len([i for i in range(n) if a == b])


def find_at_the_start(n):
    items = shuffled(n)
    return len([i for i in range(n) if 0 in items and items.index(0) == 0])


def search_and_count(n):
    items = shuffled(n)
    return int(-1 in items) + items.count(5) + int(items == items[:])


def reverse_repeat_and_concatenate(n):
    items = shuffled(n) * 2 + [1, 2] * n
    items.reverse()
    return items[0]


def consume(n):
    return sum(shuffled(n)) + max(shuffled(n)) + len(zip(shuffled(n), shuffled(n)))


def sort_shuffled(n):
    return _sorted(shuffled(n))


def sort_ascending(n):
    return _sorted([i for i in range(n)])


def sort_descending(n):
    return _sorted([-i for i in range(n)])


def sort_equal(n):
    return _sorted([7] * n)


def sort_sawtooth(n):
    return _sorted([i % 100 for i in range(n)])


def bisect(n):
    items = [i for i in range(n)]
    return sum([bisect_left(items, i, n) for i in range(n)])
