"""What Python asks of any object: each function tries the special method, then the built-in one."""
import sys

from kindling.python3 import py
from kindling.python3.model.calls import call_special, descend, special
from kindling.python3.model.errors import Raised, error_of_type, exception_type
from kindling.python3.model.names import name
from kindling.python3.model.state import STATE
from rpython.rlib.objectmodel import dont_inline, specialize


def _checked_text(method_name, result):
    if not isinstance(result, py.Str):
        raise py.error('TypeError', "%s returned non-string (type %T)", method_name, result)
    return result


def repr(obj):
    method = special(obj, name('__repr__'))
    if method is not None:
        return _checked_text('__repr__', call_special(method, obj)).value
    depth = descend(" while getting the repr of an object")
    try:
        return obj.repr()
    finally:
        STATE.depth = depth


def str(obj):
    if type(obj) is py.Str:
        return obj.value
    method = special(obj, name('__str__'))
    if method is None:
        return obj.str()
    return _checked_text('__str__', call_special(method, obj)).value


def str_object(obj):
    """`str(obj)`, which is of a subclass if `__str__` gives one."""
    method = special(obj, name('__str__'))
    if method is None:
        return py.new_str(obj.str())
    return _checked_text('__str__', call_special(method, obj))


def format(obj, spec):
    method = special(obj, name('__format__'))
    if method is None:
        return obj.format(spec) if spec else str(obj)
    result = call_special(method, obj, py.Str(spec))
    return py.text_of(result, "__format__ must return a str, not %T")


def hash(obj):
    method = special(obj, name('__hash__'))
    if method is None:
        return obj.hash()
    if method is py.NONE:
        raise py.error('TypeError', "unhashable type: '%T'", obj)
    result = call_special(method, obj)
    if isinstance(result, py.Int):
        return -2 if result.value == -1 else result.value
    if not isinstance(result, py.Long):
        raise py.error('TypeError', "__hash__ method should return an integer")
    return result.hash()


def truth(obj):
    if obj is py.TRUE:
        return True
    if obj is py.FALSE or obj is py.NONE:
        return False
    return _custom_truth(obj) if obj.is_customizable else obj.truth()


@dont_inline
def _custom_truth(obj):
    method = special(obj, name('__bool__'))
    if method is not None:
        result = call_special(method, obj)
        if not isinstance(result, py.Bool):
            raise py.error('TypeError', "__bool__ should return bool, returned %T", result)
        return result is py.TRUE
    return obj.truth() if special(obj, name('__len__')) is None else length(obj) != 0


def length(obj):
    method = special(obj, name('__len__'))
    if method is None:
        return obj.length()
    count = index(call_special(method, obj))
    if to_clamped_index(count) < 0:
        raise py.error('ValueError', "__len__() should return >= 0")
    return to_index(count)


def get_item(obj, key):
    method = special(obj, name('__getitem__'))
    return obj.get_item(key) if method is None else call_special(method, obj, key)


def set_item(obj, key, value):
    method = special(obj, name('__setitem__'))
    if method is None:
        obj.set_item(key, value)
    else:
        call_special(method, obj, key, value)


def del_item(obj, key):
    method = special(obj, name('__delitem__'))
    if method is None:
        obj.del_item(key)
    else:
        call_special(method, obj, key)


def contains(obj, item):
    method = special(obj, name('__contains__'))
    if method is py.NONE:
        raise py.error('TypeError', "'%T' object is not a container", obj)
    return obj.contains(item) if method is None else truth(call_special(method, obj, item))


def search(obj, item):
    """`in` for an object that can only be iterated."""
    iterator = find_iterator(obj)
    if iterator is None:
        raise py.error('TypeError', "argument of type '%T' is not iterable", obj)
    while True:
        other = next_item(iterator)
        if other is None:
            return False
        if py.equal(other, item):
            return True


def is_iterator(obj):
    return obj.is_iterator or special(obj, name('__next__')) is not None


def find_iterator(obj):
    """`iter(obj)`, or None if the object is not iterable."""
    method = special(obj, name('__iter__'))
    if method is None:
        iterator = obj.iterate()
        if iterator is None and special(obj, name('__getitem__')) is not None:
            return py.SequenceIterator(obj)
        return iterator
    if method is py.NONE:
        return None
    iterator = call_special(method, obj)
    if not is_iterator(iterator):
        raise py.error('TypeError', "iter() returned non-iterator of type '%T'", iterator)
    return iterator


def iterate(obj):
    iterator = find_iterator(obj)
    if iterator is None:
        raise py.error('TypeError', "'%T' object is not iterable", obj)
    return iterator


def next_item(iterator):
    method = special(iterator, name('__next__'))
    if method is None:
        return iterator.next_item()
    try:
        return call_special(method, iterator)
    except Raised as raised:
        if not raised.is_a('StopIteration'):
            raise
        return None


def advance(iterator):
    """`next(iterator)`, which raises the iterator's own StopIteration."""
    method = special(iterator, name('__next__'))
    if method is not None:
        return call_special(method, iterator)
    item = iterator.next_item()
    if item is None:
        raise iterator.exhausted()
    return item


def to_list(iterable):
    if type(iterable) is py.List:
        return iterable.stored[:]
    if type(iterable) is py.Tuple:
        return iterable.items[:]
    items = []
    drain(iterate(iterable), items)
    return items


def drain(iterator, items):
    while True:
        item = next_item(iterator)
        if item is None:
            return
        items.append(item)


def is_index(obj):
    return isinstance(obj, py.Integer) or special(obj, name('__index__')) is not None


def index(obj):
    if isinstance(obj, py.Integer):
        return obj
    method = special(obj, name('__index__'))
    if method is None:
        raise py.error('TypeError', "'%T' object cannot be interpreted as an integer", obj)
    result = call_special(method, obj)
    if not isinstance(result, py.Integer):
        raise py.error('TypeError', "__index__ returned non-int (type %T)", result)
    return result


@specialize.arg(1)
def to_index(obj, kind='OverflowError'):
    if isinstance(obj, py.Int):
        return obj.value
    return _to_index(obj, exception_type(kind))


@dont_inline
def _to_index(obj, too_large):
    number = index(obj)
    if isinstance(number, py.Int):
        return number.value
    message = u"cannot fit '%s' into an index-sized integer" % py.type_of(obj).name
    raise error_of_type(too_large, [py.Str(message)])


def to_clamped_index(obj):
    number = index(obj)
    if isinstance(number, py.Int):
        return number.value
    return sys.maxint if py.to_bigint(number).sign > 0 else -sys.maxint - 1


def to_float(obj):
    if isinstance(obj, py.Float):
        return obj.value
    if type(obj) is py.Int:
        return float(obj.value)
    return _to_float(obj)


@dont_inline
def _to_float(obj):
    method = special(obj, name('__float__'))
    if method is not None:
        result = call_special(method, obj)
        if not isinstance(result, py.Float):
            raise py.error('TypeError', "%T.__float__ returned non-float (type %T)", obj, result)
        return result.value
    if not is_index(obj):
        raise py.error('TypeError', "must be real number, not %T", obj)
    try:
        return py.to_bigint(index(obj)).tofloat()
    except OverflowError:
        raise py.error('OverflowError', "int too large to convert to float")


def is_same(first, second):
    """`is`. CPython has one object for each small int, and for the empty tuple and string."""
    if first is second:
        return True
    if type(first) is py.Int:
        return type(second) is py.Int and first.value == second.value and -5 <= first.value <= 256
    if type(first) is py.Tuple:
        return type(second) is py.Tuple and not first.items and not second.items
    if type(first) is py.Str and type(second) is py.Str:
        return first.value is second.value or (len(first.value) <= 1
                                               and first.value == second.value)
    return False
