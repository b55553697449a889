"""Attributes and calls."""
from kindling.intrinsics import spreading
from kindling.python3 import py
from kindling.python3.compiled.sites import sited
from kindling.python3.model import attributes, calls, classes, protocols, supers
from kindling.python3.model.descriptors import bind
from kindling.python3.model.functions import Function
from kindling.python3.model.instances import Instance, quick_entry, shape_of
from kindling.python3.model.objects import Object
from kindling.python3.model.shapes import cached_entry, entry_of
from kindling.python3.model.stability import read_slot
from kindling.python3.model.state import STATE
from kindling.python3.model.tracebacks import passing
from kindling.python3.model.types import Type, is_linear_subtype
from rpython.rlib import jit
from rpython.rlib.objectmodel import dont_inline

_unchecked_ = True

__all__ = '''load_attr store_attr delete_attr call call_attr find_method find_inherited call_method
    call_list call_named call_spread direct_call spread_alone add_named spread_named is_instance
    build_class begin_class with_annotations'''.split()

_read_slowly = sited(attributes.read)
_write = sited(attributes.write)


def load_attr(site, obj, name):
    if isinstance(obj, Instance):
        entry = cached_entry(obj.shape, name)
        if entry.read_slot >= 0:
            return read_slot(obj, entry.read_slot, entry.field)
        if entry.read_cell is not None and entry.read_cell.value is not None:
            return entry.read_cell.value
    return _read_slowly(site, obj, name)


def store_attr(site, value, obj, name):
    if isinstance(obj, Instance):
        entry = cached_entry(obj.shape, name)
        if not entry.is_write_hooked and attributes.quick_write(obj, entry, value):
            return
    _write(site, obj, name, value)


def delete_attr(site, obj, name):
    _write(site, obj, name, None)


@dont_inline
@spreading
def call(site, callee, *arguments):
    try:
        return calls.call_inline(callee, *arguments)
    except Exception as exception:
        raise passing(exception, site)


def direct_call(function, entry, is_method):
    """A `call` or a `call_method` for the places whose callee is likely to be this function."""
    otherwise = call_method if is_method else call

    @spreading
    def call_directly(site, callee, *arguments):
        if callee is not function:
            return otherwise(site, callee, *arguments)
        try:
            depth = calls.descend()
            try:
                return entry(function, *arguments)
            finally:
                STATE.depth = depth
        except Exception as exception:
            raise passing(exception, site)

    call_directly.__name__ = 'call of ' + entry.__name__
    return call_directly


class _Callable(Object):
    """What `find_method` gives for an attribute that does not take the object."""
    _immutable_fields_ = ['callee']

    def __init__(self, callee):
        self.callee = callee


def find_method(site, obj, name):
    return quick_entry(obj, name).method or _find_callable(site, obj, name)


@dont_inline
def _find_callable(site, obj, name):
    return entry_of(shape_of(obj), name).method or _Callable(load_attr(site, obj, name))


@sited
def find_inherited(start, obj, name):
    if not isinstance(start, Type):
        raise py.error('RuntimeError', "super(): __class__ is not a type (%T)", start)
    cls = supers.class_to_search(start, obj)
    member = supers.find_after(cls, start, name.text)
    if member is None:
        raise supers.not_inherited(start, obj, name.text)
    if isinstance(member, Function) and member.binds and obj is not cls:
        return member
    return _Callable(bind(member, None if obj is cls else obj, cls))


@spreading
def call_method(site, found, obj, *arguments):
    if type(found) is _Callable:
        return call(site, found.callee, *arguments)
    return call(site, found, obj, *arguments)


@spreading
def call_attr(site, lookup_site, obj, name, *arguments):
    """`find_method` and `call_method` in one, for arguments that take no evaluating."""
    method = quick_entry(obj, name).method
    if method is None:
        return _call_attr_slowly(site, lookup_site, obj, name, *arguments)
    return call(site, method, obj, *arguments)


@dont_inline
@spreading
def _call_attr_slowly(site, lookup_site, obj, name, *arguments):
    method = entry_of(shape_of(obj), name).method
    if method is None:
        return call(site, load_attr(lookup_site, obj, name), *arguments)
    return call(site, method, obj, *arguments)


call_list = sited(calls.call_list)
call_named = sited(calls.call_with_named)


def call_spread(site, callee, iterable):
    """`callee(*iterable)`, where a few items need no new list."""
    if type(iterable) is py.List and len(iterable.stored) == 1:
        return call(site, callee, iterable.stored[0])
    if type(iterable) is py.List and len(iterable.stored) == 2:
        return call(site, callee, iterable.stored[0], iterable.stored[1])
    return call_list(site, callee, spread_alone(site, iterable, callee), None)


@dont_inline
def _name_of(callee):
    if callee is None:
        return u'__build_class__()'
    name, module = py.find_attr(callee, u'__qualname__'), py.find_attr(callee, u'__module__')
    if isinstance(callee, Function):
        name = py.Str(callee.qualified_name())
        module = None if callee.code.module is None else py.Str(callee.code.module.name)
    if name is None:
        return py.str(callee)
    if module is None or module is py.NONE or py.str(module) == u'builtins':
        return py.str(name) + u'()'
    return u'%s.%s()' % (py.str(module), py.str(name))


@sited
def spread_alone(iterable, callee):
    if type(iterable) is py.Tuple:
        return iterable.items
    if type(iterable) is py.List:
        return iterable.stored[:]
    iterator = protocols.find_iterator(iterable)
    if iterator is None:
        raise py.error('TypeError', "%s argument after * must be an iterable, not %T",
                       _name_of(callee), iterable)
    return py.to_list(iterator)[:]


def _add_named(named, key, value, callee):
    if named.lookup(key) is not None:
        raise py.error('TypeError', "%s got multiple values for keyword argument '%S'",
                       _name_of(callee), key)
    named.store(key, value)


add_named = sited(_add_named)


@sited
def spread_named(named, mapping, callee):
    if not isinstance(mapping, py.Dict) and py.find_attr(mapping, u'keys') is None:
        raise py.error('TypeError', "%s argument after ** must be a mapping, not %T",
                       _name_of(callee), mapping)
    items = py.Dict()
    items.merge(mapping)
    for key in items.key_list():
        _add_named(named, key, items.lookup(key), callee)


_is_instance = sited(classes.is_instance)


def is_instance(site, obj, cls):
    if isinstance(cls, Type) and (isinstance(obj, Instance) or not obj.is_customizable):
        actual = jit.promote(obj.shape).type if isinstance(obj, Instance) else obj.builtin_class
        cls = jit.promote(cls)
        if actual is cls:
            return True
        if actual.is_linear and cls.has_plain_checks:
            return is_linear_subtype(actual, cls)
    elif type(cls) is py.Tuple:
        return _is_any_instance(site, obj, cls.items)
    return _is_instance(site, obj, cls)


@dont_inline
@jit.unroll_safe
def _is_any_instance(site, obj, candidates):
    for cls in candidates:
        if is_instance(site, obj, cls):
            return True
    return False


@sited
def build_class(body, bases, named):
    assert isinstance(body, Function) and isinstance(bases, py.Tuple)
    return classes.build_class(body, py.Str(body.code.name), bases, named)


@sited
def begin_class(namespace, body):
    code = body.code
    py.set_item(namespace, py.Str(u'__module__'), code.module.lookup(u'__name__') or py.NONE)
    py.set_item(namespace, py.Str(u'__qualname__'), py.Str(code.qualified_name))
    if code.doc is not None:
        py.set_item(namespace, py.Str(u'__doc__'), py.Str(code.doc))


def with_annotations(function, annotations):
    function.set_metadata(u'__annotations__', annotations)
    return function
