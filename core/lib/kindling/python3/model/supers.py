"""`super`."""
from kindling.python3 import py
from kindling.python3.model.definition import builtin_type
from kindling.python3.model.descriptors import bind
from kindling.python3.model.objects import Object
from kindling.python3.model.shapes import CACHES
from kindling.python3.model.types import Type
from rpython.rlib import jit


@jit.elidable
def _cell_after(cls, start, text, version):
    has_passed = False
    for ancestor in cls.mro:
        if has_passed:
            ancestor.has_been_searched = True
            cell = ancestor.members.get(text, None)
            if cell is not None:
                return cell
        has_passed = has_passed or ancestor is start
    return None


def find_after(cls, start, text):
    """The member that comes after `start` in the order of `cls`."""
    cell = _cell_after(jit.promote(cls), jit.promote(start), text, CACHES.version)
    return None if cell is None else cell.value


def class_to_search(start, obj):
    if isinstance(obj, Type) and py.is_subtype(obj, start):
        return obj
    cls = py.type_of(obj)
    if not py.is_subtype(cls, start):
        raise py.error('TypeError', "super(type, obj): obj must be an instance or subtype of type")
    return cls


def inherited(start, obj, text):
    """`super(start, obj).text`, or None."""
    cls = class_to_search(start, obj)
    member = find_after(cls, start, text)
    return None if member is None else bind(member, None if obj is cls else obj, cls)


def not_inherited(start, obj, text):
    from kindling.python3.model.pruning import check_not_left_out
    check_not_left_out(obj, text)
    return py.error('AttributeError', "'super' object has no attribute '%s'", text)


class Super(Object):
    _immutable_fields_ = ['start', 'obj']

    def __init__(self, start, obj):
        self.start = start
        self.obj = obj

    def repr(self):
        return u"<super: <class '%s'>, <%s object>>" % (
            self.start.name, class_to_search(self.start, self.obj).name)


SUPER = builtin_type('super', Super)


@SUPER.constructor
def new_super(cls, start=None, obj=None):
    if start is None:
        raise py.error('RuntimeError', "super(): no arguments")
    if not isinstance(start, Type):
        raise py.error('TypeError', "super() argument 1 must be a type, not %T", start)
    if obj is None:
        py.unsupported(u"`super` with one argument")
    class_to_search(start, obj)
    return Super(start, obj)


@SUPER.method
def __getattribute__(self, attribute):
    text = py.str(attribute)
    if text == u'__class__':
        return SUPER
    value = inherited(self.start, self.obj, text)
    if value is None:
        raise not_inherited(self.start, self.obj, text)
    return value
