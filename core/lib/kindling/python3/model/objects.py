"""The root of all values, and the operations that a built-in type can have."""
from kindling.python3 import py
from rpython.rlib.objectmodel import compute_identity_hash, compute_unique_id

LT, LE, EQ, NE, GT, GE = range(6)

# Each has the methods `NAME(other)`, `rNAME(other)` and `iNAME(other)`, which give None to decline.
BINARY_OPERATIONS = ('add sub mul matmul truediv floordiv mod divmod pow lshift rshift and or xor'
                     .split())


def method_of(operation):
    """The name of an operation's method, which can't be a keyword."""
    return operation + '_' if operation in ('and', 'or') else operation


class Object(object):
    """A value of a Python 3 program. Its methods are what a built-in type does, as C slots are."""
    _attrs_ = ()

    # The Python class, unless `holder` says otherwise. `builtin_type` sets it.
    builtin_class = None
    # Whether a class that was written in Python may override the methods below.
    is_customizable = False
    # Which of those it overrides, as `builtin_type` finds.
    is_callable = is_comparable = is_descriptor = is_iterator = is_sized = is_subscriptable = False

    def holder(self):
        """The Instance that has this object's class and attributes, if any does."""
        return None

    def writable_holder(self):
        return self.holder()

    def repr(self):
        """-> unicode"""
        return u'<%s object at %s>' % (py.type_of(self).dotted_name(), self.address())

    def address(self):
        return u'0x%012x' % compute_unique_id(self)

    def str(self):
        """-> unicode"""
        return py.repr(self)

    def format(self, spec):
        """unicode -> unicode"""
        if spec:
            raise py.error('TypeError', "unsupported format string passed to %T.__format__", self)
        return py.str(self)

    def hash(self):
        """-> an int that is never -1. Numbers, and tuples of them, have CPython's."""
        return compute_identity_hash(self) & 0x3fffffffffffffff

    def truth(self):
        return True

    def compare(self, operator, other):
        """One of LT to GE -> a Bool, or None to decline."""
        return None

    def length(self):
        raise py.error('TypeError', "object of type '%T' has no len()", self)

    def get_item(self, key):
        raise py.error('TypeError', "'%T' object is not subscriptable", self)

    def set_item(self, key, value):
        raise py.error('TypeError', "'%T' object does not support item assignment", self)

    def del_item(self, key):
        raise py.error('TypeError', "'%T' object doesn't support item deletion", self)

    def contains(self, item):
        """-> bool"""
        from kindling.python3.model.protocols import search
        return search(self, item)

    def iterate(self):
        """-> an iterator, or None if this is not iterable."""
        return None

    def next_item(self):
        """-> the next item, or None at the end."""
        raise py.error('TypeError', "'%T' object is not an iterator", self)

    def exhausted(self):
        """The StopIteration of an iterator that has just come to its end."""
        return py.error_with('StopIteration')

    def call(self, arguments, keywords):
        """`keywords` is None, or has the Strs that name the last of the arguments."""
        raise py.error('TypeError', "'%T' object is not callable", self)

    def concat(self, other):
        """`+` of a sequence, once the numeric methods have declined. None for all else."""
        return None

    def repeat(self, count):
        """`*` of a sequence and an object that may be an index. None if this is no sequence."""
        return None

    def concat_in_place(self, other):
        return self.concat(other)

    def repeat_in_place(self, count):
        return self.repeat(count)

    def neg(self):
        return None

    def pos(self):
        return None

    def invert(self):
        return None

    def abs(self):
        return None

    def bind(self, instance, owner):
        """`__get__`, where `instance` is None for an access through the class."""
        return self

    def assign(self, instance, value):
        """`__set__`, and with None `__delete__`. Only types with `is_data_descriptor` have it."""
        raise AssertionError

    is_data_descriptor = False


def _decline(self, other):
    return None


for _operation in BINARY_OPERATIONS:
    for _name in (method_of(_operation), 'r' + _operation, 'i' + _operation):
        setattr(Object, _name, type(_decline)(_decline.func_code, globals(), _name))


class Iterator(Object):
    """The base of built-in iterators, which override `next_item`."""
    _attrs_ = ()

    def iterate(self):
        return self
