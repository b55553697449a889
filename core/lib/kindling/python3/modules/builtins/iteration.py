"""The built-in functions that make or consume iterators."""
from kindling.python3 import py
from kindling.python3.containers.iterators import next_of, plus
from kindling.python3.model.comparisons import holds_inline
from kindling.python3.model.objects import GT, LT


def define(module):
    for function in (iter_, next_, any_, all_):
        module.function(function)
    module.function('iterable, /, start=')(sum_)
    module.function('iterable, /, *, key=, reverse=')(sorted_)
    _define_extreme(module, 'min', LT)
    _define_extreme(module, 'max', GT)


def iter_(source, sentinel=None):
    if sentinel is None:
        return py.iterate(source)
    if not py.is_callable(source):
        raise py.error('TypeError', "iter(v, w): v must be callable")
    from kindling.python3.containers.adapters import CallIterator
    return CallIterator(source, sentinel)


def next_(iterator, default=None):
    return py.advance(iterator) if default is None else py.next_item(iterator) or default


def _finds(iterable, truth):
    iterator = py.iterate(iterable)
    while True:
        item = next_of(iterator)
        if item is None:
            return False
        if py.truth(item) == truth:
            return True


def any_(iterable):
    return py.new_bool(_finds(iterable, True))


def all_(iterable):
    return py.new_bool(not _finds(iterable, False))


def sum_(iterable, start):
    iterator = py.iterate(iterable)
    total = py.Int(0) if start is None else start
    if isinstance(total, py.Str):
        raise py.error('TypeError', "sum() can't sum strings [use ''.join(seq) instead]")
    if isinstance(total, py.Buffer) and total.is_byte_string:
        raise py.error('TypeError', "sum() can't sum %s [use b''.join(seq) instead]",
                       'bytes' if isinstance(total, py.Bytes) else 'bytearray')
    while True:
        item = next_of(iterator)
        if item is None:
            return total
        total = plus(total, item)


def sorted_(iterable, key, reverse):
    from kindling.python3.containers.sorting import sort_items
    items = py.to_list(iterable)
    sort_items(items, key, reverse)
    return py.List(items)


def _define_extreme(module, name, operator):
    def of_two(callee, first, second):
        return second if holds_inline(operator, second, first) else first

    @module.function('*values, key=, default=', name=name)
    def extreme(values, key, default):
        return _extreme(name, operator, values, key, default)

    function = module.module.lookup(unicode(name))
    if function is not None:
        function.code.set_direct_entry(2, of_two)


def _extreme(name, operator, values, key, default):
    count = len(values.items)
    if count == 0:
        raise py.error('TypeError', "%s expected at least 1 argument, got 0", name)
    if count > 1 and default is not None:
        raise py.error('TypeError', "Cannot specify a default for %s() with multiple positional "
                       "arguments", name)
    iterator = py.iterate(values.items[0] if count == 1 else values)
    best, best_rank = default, None
    while True:
        item = next_of(iterator)
        if item is None:
            break
        rank = item if key is None or key is py.NONE else py.call(key, item)
        if best_rank is None or py.holds(operator, rank, best_rank):
            best, best_rank = item, rank
    if best is None:
        raise py.error('ValueError', "%s() arg is an empty sequence", name)
    return best
