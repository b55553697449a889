"""Locals, globals, and the names of a class body."""
from kindling.python3 import py
from kindling.python3.compiled.sites import sited
from kindling.python3.model.classes import Variable
from kindling.python3.model.tracebacks import passing
from rpython.rlib.objectmodel import always_inline, dont_inline

_unchecked_ = True

__all__ = '''bound bound_outside shared load_global store_global delete_global load_member
    store_member delete_member'''.split()


@always_inline
def bound(site, value, name):
    if value is None:
        raise _unbound(site, name)
    return value


@dont_inline
def _unbound(site, name):
    message = "cannot access local variable '%s' where it is not associated with a value"
    return passing(py.error('UnboundLocalError', message, name), site)


@always_inline
def bound_outside(site, value, name):
    if value is None:
        raise _unbound_outside(site, name)
    return value


@dont_inline
def _unbound_outside(site, name):
    return passing(py.error('NameError', "cannot access free variable '%s' where it is not "
                            "associated with a value in enclosing scope", name), site)


@always_inline
def shared(function, index):
    variable = function.captured[index]
    assert isinstance(variable, Variable)
    return variable


def _undefined(name):
    raised = py.error('NameError', "name '%s' is not defined", name)
    raised.value.set_detail(0, py.Str(name))
    return raised


def load_global(site, cell):
    return cell.value or _load_elsewhere(site, cell)


@sited
def _load_elsewhere(cell):
    from kindling.python3.modules.builtins import MODULE
    value = None if cell.module.table is None else cell.module.lookup(cell.name)
    if value is None and cell.builtin is not None:
        value = cell.builtin.value
    value = value or MODULE.module.lookup(cell.name)
    if value is None:
        raise _undefined(cell.name)
    return value


def store_global(cell, value):
    if cell.value is None:
        cell.module.store(cell.name, value)
    else:
        cell.value = value


@sited
def delete_global(cell, must_be_bound):
    if not cell.module.store(cell.name, None) and must_be_bound:
        raise _undefined(cell.name)


@sited
def _find_member(namespace, key):
    if type(namespace) is py.Dict:
        return namespace.lookup(key)
    try:
        return py.get_item(namespace, key)
    except py.Raised as raised:
        if not raised.is_a('KeyError'):
            raise
        return None


@dont_inline
def load_member(site, namespace, key, cell):
    return _find_member(site, namespace, key) or load_global(site, cell)


store_member = sited(py.set_item)


@sited
def delete_member(namespace, key, must_be_bound):
    try:
        py.del_item(namespace, key)
    except py.Raised:
        if must_be_bound:
            raise _undefined(key.value)
