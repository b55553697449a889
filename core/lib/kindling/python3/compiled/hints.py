"""The hints of `kindling.jit`.

A number has no identity that a trace could know, so a hint takes a value as a pair: its bits,
and an object, which for a number only says its kind.
"""
from kindling.intrinsics import prim
from kindling.python3 import py
from kindling.python3.compiled.sites import sited
from kindling.python3.model.attributes import find
from kindling.python3.model.instances import Instance
from kindling.python3.model.names import name
from kindling.python3.model.shapes import NO_SLOT, entry_of
from kindling.python3.numbers.floats import Float
from kindling.python3.numbers.integers import Int
from rpython.rlib import jit
from rpython.rlib.objectmodel import always_inline

__all__ = '''jit bits_of object_of from_parts know_attribute driver promoted promoted_text
    is_constant elidable_entry set_parameters'''.split()

# What stands for the object of a number.
_AN_INT, _A_FLOAT = py.Object(), py.Object()


@always_inline
def bits_of(value):
    if type(value) is Int:
        return value.value
    return prim('float_to_bits', value.value) if type(value) is Float else 0


@always_inline
def object_of(value):
    return _AN_INT if type(value) is Int else _A_FLOAT if type(value) is Float else value


@always_inline
def from_parts(bits, obj):
    if obj is _AN_INT:
        return Int(bits)
    return Float(prim('bits_to_float', bits)) if obj is _A_FLOAT else obj


@always_inline
def know_attribute(obj, attribute, bits, value):
    """Stores a green into the slot that already has it, so that a trace reads a constant there."""
    if jit.we_are_jitted() and isinstance(obj, Instance):
        entry = entry_of(obj.shape, attribute)
        if entry.read_slot != NO_SLOT:
            obj.write(entry.read_slot, from_parts(bits, value))


def promoted(value):
    if not jit.we_are_jitted():
        return value
    return from_parts(jit.promote(bits_of(value)), jit.promote(object_of(value)))


def promoted_text(value):
    if jit.we_are_jitted() and type(value) is py.Str:
        return py.Str(jit.promote_unicode(value.value))
    return value


def is_constant(value):
    if type(value) is py.Str:
        return jit.isconstant(value.value)
    return jit.isconstant(bits_of(value)) and jit.isconstant(object_of(value))


@sited
def set_parameters(text):
    try:
        jit.set_user_param(None, py.str(text).encode('utf-8'))
    except ValueError:
        raise py.error('ValueError', "%R is no list of the JIT's parameters", text)
    return py.NONE


def _numbered(template, count):
    return ''.join([template.replace('#', str(index)) + ', ' for index in range(count)])


def _defined(text, **names):
    scope = dict(globals(), **names)
    exec text in scope
    return scope['function']


def driver(driver_name, count, holder):
    """A JitDriver whose greens are `bits0`, `object0` and so on. `holder` is the global of the
    program's own driver, if that has a `get_printable_location`."""
    greens = _numbered('bits#, object#', count)
    location = holder and _defined(
        'def function(%s): return _location(holder, [%s])' % (
            greens, _numbered('from_parts(bits#, object#)', count)), holder=holder)
    return jit.JitDriver(greens=greens.replace(',', ' ').split(), reds='auto', name=driver_name,
                         get_printable_location=location)


def _location(holder, greens):
    try:
        function = find(holder.module.lookup(holder.name), name('get_printable_location'))
        return py.str(py.call_list(function, greens, None)).encode('utf-8')
    except py.Raised:
        return '?'


def elidable_entry(entry, count):
    """An entry that calls this one so that a trace can fold the call."""
    text = 'def function(callee, %s): return entry(callee, %s)' % (
        _numbered('bits#, object#', count), _numbered('from_parts(bits#, object#)', count))
    pure = jit.elidable(_defined(text, entry=entry))
    return _defined('''def function(callee, %s):
        if jit.we_are_jitted():
            return pure(jit.promote(callee), %s)
        return entry(callee, %s)''' % (
        _numbered('value#', count), _numbered('bits_of(value#), object_of(value#)', count),
        _numbered('value#', count)), entry=entry, pure=pure)
