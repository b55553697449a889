"""What a call of a class does: `__new__`, then `__init__`."""
from kindling.intrinsics import spreading
from kindling.python3 import py
from kindling.python3.model.calls import as_list, call, call_list, call_member, call_special
from kindling.python3.model.descriptors import bind
from kindling.python3.model.exceptions import BASE_EXCEPTION, ExceptionObject
from kindling.python3.model.instances import Instance
from kindling.python3.model.names import name
from kindling.python3.model.shapes import entry_of
from rpython.rlib import jit
from rpython.rlib.objectmodel import dont_inline

_unchecked_ = True

# Interpreters make an exception for each `return` of their guests.
_NEW_EXCEPTION = BASE_EXCEPTION.own_member(u'__new__')
_INIT_EXCEPTION = BASE_EXCEPTION.own_member(u'__init__')


def member_of(cls, special_name):
    return entry_of(cls.instance_shape, special_name).special


@spreading
def construct(cls, *arguments):
    cls = jit.promote(cls)
    if cls.shortcut is not None:
        return call(cls.shortcut, *arguments)
    new = member_of(cls, name('__new__'))
    if new is None:
        init = member_of(cls, name('__init__'))
        if init is None:
            return construct_from_list(cls, as_list(*arguments), None)
        obj = new_instance(cls)
    else:
        if new is _NEW_EXCEPTION:
            obj = ExceptionObject(cls, py.Tuple(as_list(*arguments)))
        else:
            obj = call(bind(new, None, cls), cls, *arguments)
        init = _initializer(cls, obj, len(arguments))
        if init is None or (init is _INIT_EXCEPTION and new is _NEW_EXCEPTION):
            return obj
    _check_result(call_special(init, obj, *arguments))
    return obj


def construct_from_list(cls, arguments, keywords):
    cls = jit.promote(cls)
    if cls.shortcut is not None:
        return call_list(cls.shortcut, arguments, keywords)
    new = member_of(cls, name('__new__'))
    if new is None:
        obj = new_instance(cls)
        init = member_of(cls, name('__init__'))
        if init is None and arguments:
            raise py.error('TypeError', "%N() takes no arguments", cls)
    else:
        obj = call_list(bind(new, None, cls), [cls] + arguments, keywords)
        init = _initializer(cls, obj, len(arguments))
    if init is not None:
        _check_result(call_member(init, obj, arguments, keywords))
    return obj


def _initializer(cls, obj, count):
    # `type(value)` finds a class, and makes none.
    if cls is py.TYPE and count == 1:
        return None
    made = py.type_of(obj)
    return member_of(made, name('__init__')) if py.is_subtype(made, cls) else None


def _check_result(result):
    if result is not py.NONE:
        raise py.error('TypeError', "__init__() should return None, not '%T'", result)


def new_instance(cls):
    """`object.__new__(cls)`."""
    if cls.is_abstract or cls.layout is not py.OBJECT:
        raise _not_instantiable(cls)
    return Instance(cls.instance_shape)


@dont_inline
def _not_instantiable(cls):
    if cls.layout is not py.OBJECT:
        if member_of(cls.layout, name('__new__')) is None:
            return py.error('TypeError', "cannot create '%N' instances", cls)
        return py.error('TypeError', "object.__new__(%N) is not safe, use %N.__new__()", cls,
                        cls.layout)
    from kindling.python3.model.classes import sorted_texts
    names = sorted_texts([py.str(it) for it in py.to_list(cls.own_member(u'__abstractmethods__'))])
    return py.error('TypeError', "Can't instantiate abstract class %N with abstract method%s %s",
                    cls, u's' if len(names) > 1 else u'', u', '.join(names))
