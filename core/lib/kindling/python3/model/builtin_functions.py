"""The builtins that are about objects and classes."""
from kindling.python3 import import_name, py
from kindling.python3.model import exception_types
from kindling.python3.model.attributes import find, read, write
from kindling.python3.model.root_types import attribute_name
from rpython.rlib.objectmodel import compute_unique_id

_VALUES = {
    'None': 'singletons:NONE', 'NotImplemented': 'singletons:NOT_IMPLEMENTED',
    'Ellipsis': 'singletons:ELLIPSIS', 'object': 'definition:OBJECT', 'type': 'definition:TYPE',
    'super': 'supers:SUPER', 'property': 'properties:PROPERTY',
    'classmethod': 'function_types:CLASS_METHOD', 'staticmethod': 'function_types:STATIC_METHOD',
}


def getattr_(obj, text, default=None):
    if default is None:
        return read(obj, attribute_name(text))
    value = find(obj, attribute_name(text))
    if value is None:
        from kindling.python3.model.pruning import check_not_left_out
        check_not_left_out(obj, py.str(text))
    return value or default


def hasattr_(obj, text):
    return py.new_bool(getattr_(obj, text, _MISSING) is not _MISSING)


_MISSING = py.Object()


def setattr_(obj, text, value):
    write(obj, attribute_name(text), value)


def delattr_(obj, text):
    write(obj, attribute_name(text), None)


def isinstance_(obj, classes):
    return py.new_bool(py.is_instance(obj, classes))


def issubclass_(cls, classes):
    return py.new_bool(py.is_subclass(cls, classes))


def callable_(obj):
    return py.new_bool(py.is_callable(obj))


def vars_(obj):
    table = py.find_attr(obj, u'__dict__')
    if table is None:
        raise py.error('TypeError', "vars() argument must have __dict__ attribute")
    return table


def dir_(obj):
    from kindling.python3.model.classes import sorted_texts
    names = py.to_list(py.call(py.find_special(obj, u'__dir__')))
    return py.List([py.Str(text) for text in sorted_texts([py.str(it) for it in names])])


def id_(obj):
    # All objects that `is` takes for one have one id. No address is odd.
    if type(obj) is py.Int and py.is_same(obj, py.Int(obj.value)):
        return py.Int((obj.value + 5) * 2 + 1)
    return py.Int(compute_unique_id(obj) * 2)


def define(module):
    for function in (getattr_, hasattr_, setattr_, delattr_, isinstance_, issubclass_, callable_,
                     vars_, dir_, id_):
        module.function(function)
    for text, place in _VALUES.items():
        module.constant(text, lambda: import_name(*('kindling.python3.model.' + place).split(':')))
    for text in exception_types.NAMES:
        module.constant(text, lambda: exception_types.define(text))
