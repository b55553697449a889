"""Reading, setting and deleting an attribute."""
from kindling.intrinsics import spreading
from kindling.python3 import py
from kindling.python3.model.calls import call, call_special, special
from kindling.python3.model.descriptors import assign, bind
from kindling.python3.model.errors import Raised
from kindling.python3.model.instances import Instance, shape_of
from kindling.python3.model.names import Name, name
from kindling.python3.model.shapes import NO_SLOT, entry_of
from kindling.python3.model.stability import note_overwrite, read_slot
from kindling.python3.model.types import Type
from rpython.rlib.objectmodel import always_inline, dont_inline

_unchecked_ = True


@always_inline
def quick_read(obj, entry):
    """The attribute's value if that is in a slot or a cell, and else None."""
    if entry.read_slot != NO_SLOT and isinstance(obj, Instance):
        return read_slot(obj, entry.read_slot, entry.field)
    return None if entry.read_cell is None else entry.read_cell.value


@dont_inline
def read(obj, attribute):
    value = _read_with_hooks(obj, attribute)
    if value is None:
        raise no_attribute(obj, attribute)
    return value


def find(obj, attribute):
    """Like `read`, with None in place of an AttributeError."""
    try:
        return _read_with_hooks(obj, attribute)
    except Raised as raised:
        if not raised.is_a('AttributeError'):
            raise
        return None


def _read_with_hooks(obj, attribute):
    shape = shape_of(obj)
    value = quick_read(obj, entry_of(shape, attribute))
    if value is not None:
        return value
    hook = entry_of(shape, name('__getattribute__')).special
    fallback = entry_of(shape, name('__getattr__')).special
    try:
        if hook is not None:
            return call_special(hook, obj, py.Str(attribute.text))
        value = read_plainly(obj, attribute)
        if value is not None or fallback is None:
            return value
    except Raised as raised:
        if fallback is None or not raised.is_a('AttributeError'):
            raise
    return call_special(fallback, obj, py.Str(attribute.text))


def _entry(obj, holder, attribute):
    return entry_of(shape_of(obj) if holder is None else holder.shape, attribute)


def read_plainly(obj, attribute):
    """`object.__getattribute__`, with None for a missing attribute."""
    holder = obj.holder()
    entry = _entry(obj, holder, attribute)
    if holder is not None and not entry.is_data_descriptor:
        value = holder.own_attribute(entry, attribute)
        if value is not None:
            return value
    if entry.member is None:
        return None
    return bind(entry.member.value, obj, py.type_of(obj))


@dont_inline
def no_attribute(obj, attribute):
    from kindling.python3.model.pruning import check_not_left_out
    check_not_left_out(obj, attribute.text)
    if isinstance(obj, Type):
        raised = py.error('AttributeError', "type object '%N' has no attribute '%s'", obj,
                          attribute.text)
    elif isinstance(obj, py.Module):
        raised = obj.no_attribute(attribute.text)
    else:
        raised = py.error('AttributeError', "'%T' object has no attribute '%s'", obj,
                          attribute.text)
    raised.value.set_details(py.Str(attribute.text), obj)
    return raised


@always_inline
def quick_write(obj, entry, value):
    """Stores into a slot that is there, or that is known to come next. False if there is none."""
    if entry.slot != NO_SLOT:
        note_overwrite(entry.field)
        obj.write(entry.slot, value)
    elif entry.successor is not None:
        obj.extend(entry.successor, value)
    else:
        return False
    return True


@dont_inline
def write(obj, attribute, value):
    """Sets an attribute, or with None deletes it."""
    hook = special(obj, name('__delattr__') if value is None else name('__setattr__'))
    if hook is None:
        write_plainly(obj, attribute, value)
    elif value is None:
        call_special(hook, obj, py.Str(attribute.text))
    else:
        call_special(hook, obj, py.Str(attribute.text), value)


def write_plainly(obj, attribute, value):
    """`object.__setattr__`, or with None `object.__delattr__`."""
    holder = obj.writable_holder()
    entry = _entry(obj, holder, attribute)
    if holder is not None and value is not None and quick_write(holder, entry, value):
        return
    if entry.is_data_descriptor and (entry.storage_key is None or value is None):
        assign(entry.member.value, obj, value)
    elif holder is None or not holder.store_attribute(entry, attribute, value):
        if entry.member is not None and not py.type_of(obj).has_dict:
            raise py.error('AttributeError', "'%T' object attribute '%s' is read-only", obj,
                           attribute.text)
        raise no_attribute(obj, attribute)


def get_attr(obj, text):
    return read(obj, Name(text))


def find_attr(obj, text):
    return find(obj, Name(text))


def set_attr(obj, text, value):
    write(obj, Name(text), value)


def del_attr(obj, text):
    write(obj, Name(text), None)


def find_special(obj, text):
    """A method of the object's class, bound to the object, or None."""
    member = entry_of(shape_of(obj), Name(text)).member
    return None if member is None else bind(member.value, obj, py.type_of(obj))


@spreading
def call_method(obj, text, *arguments):
    return call(get_attr(obj, text), *arguments)
