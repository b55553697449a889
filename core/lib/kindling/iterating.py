"""Built-in functions that consume an iterable."""
from kindling.intrinsics import generic


def next_item(iterator):
    for item in iterator:
        return item
    raise StopIteration
next_item._annspecialcase_ = 'specialize:argtype(0)'


def next_or(iterator, default):
    try:
        return next(iterator)
    except StopIteration:
        return default
next_or._annspecialcase_ = 'specialize:call_location'


def to_list(iterable):
    return [item for item in iterable]
to_list._annspecialcase_ = 'specialize:call_location'


def zip_two(first, second):
    return [(first[i], second[i]) for i in range(min(len(first), len(second)))]
zip_two._annspecialcase_ = 'specialize:call_location'


@generic
def sum_of(iterable, total):
    for item in iterable:
        total += item
    return total


@generic
def any_of(iterable):
    for item in iterable:
        if item:
            return True
    return False


@generic
def all_of(iterable):
    for item in iterable:
        if not item:
            return False
    return True


def extreme_of(items, is_max):
    if not items:
        raise ValueError
    best = items[0]
    for item in items:
        if item > best if is_max else item < best:
            best = item
    return best
extreme_of._annspecialcase_ = 'specialize:call_location'
