"""`_reflection`: what the standard library needs to know or to set, and no attribute shows."""
from __future__ import absolute_import

from kindling.python3 import py

MODULE = py.builtin_module('_reflection')


@MODULE.function
def signature_of(function):
    """(names, positional-only count, positional count, has `*`, has `**`, names with defaults,
    names of `*` and `**`). It is None for what is no function."""
    if isinstance(function, py.Method):
        function = function.function
    if not isinstance(function, py.Function):
        return py.NONE
    signature = function.code.signature
    names = [py.Str(name) for name in signature.names]
    defaults = function.defaults
    optional = [names[at] for at in range(len(names))
                if defaults is not None and defaults[at] is not None]
    starred = [py.Str(name) for name in signature.starred_names or []]
    return py.Tuple([py.Tuple(names[:]), py.Int(signature.positional_only),
                     py.Int(signature.positional), py.new_bool(signature.has_rest),
                     py.new_bool(signature.has_named), py.Tuple(optional[:]),
                     py.Tuple(starred[:])])


@MODULE.function
def global_of(owner, name):
    """What a name means at the top level of a module, or of the module of a function."""
    from kindling.python3.modules.builtins import MODULE as BUILTINS
    text = py.str(name)
    module = owner.code.module if isinstance(owner, py.Function) else owner
    value = module.lookup(text) if isinstance(module, py.Module) else None
    value = value or BUILTINS.module.lookup(text)
    if value is None:
        raise py.error('NameError', "name '%s' is not defined", text)
    return value


@MODULE.function
def named_in_full(cls):
    """Decorates a class that is built into CPython, whose messages name it with its module."""
    assert isinstance(cls, py.Type)
    cls.is_named_in_full = True
    return cls


@MODULE.function
def match_like(cls, model):
    """Makes sequence and mapping patterns treat `cls`, and its later heirs, as they do `model`."""
    assert isinstance(cls, py.Type) and isinstance(model, py.Type)
    if model.match_kind:
        cls.match_kind = model.match_kind
    return cls


@MODULE.function
def layout_of(cls):
    """The built-in type that makes the instances of a class."""
    assert isinstance(cls, py.Type)
    return cls.layout
