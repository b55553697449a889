"""Calls. Up to MOST_DIRECT positional arguments reach a function without a list."""
from kindling.intrinsics import spreading
from kindling.python3 import py
from kindling.python3.model import interrupts
from kindling.python3.model.arguments import match
from kindling.python3.model.functions import ENTRIES, MOST_DIRECT, Function, Method
from kindling.python3.model.instances import Instance, shape_of
from kindling.python3.model.names import name
from kindling.python3.model.shapes import MISSING, cached_entry, entry_of
from kindling.python3.model.state import STATE
from kindling.python3.model.types import Type
from rpython.rlib import jit
from rpython.rlib.objectmodel import always_inline, dont_inline, specialize

_unchecked_ = True


@specialize.memo()
def _entry_field(count):
    return ENTRIES[count]


@dont_inline
def too_deep(where):
    return py.error('RecursionError', "maximum recursion depth exceeded%s", where)


@always_inline
def descend(where=''):
    """Counts a call against the recursion limit, and gives the depth to go back to."""
    depth = STATE.depth
    if depth >= STATE.recursion_limit:
        raise too_deep(where)
    if interrupts.is_due():
        interrupts.ask()
    STATE.depth = depth + 1
    return depth


@always_inline
@spreading
def call_inline(callee, *arguments):
    if len(arguments) <= MOST_DIRECT and isinstance(callee, Function):
        code = jit.promote(callee.code)
        if code.direct_counts & (1 << len(arguments)):
            depth = descend()
            try:
                return getattr(code, _entry_field(len(arguments)))(callee, *arguments)
            finally:
                STATE.depth = depth
    return _call_other(callee, *arguments)


@spreading
def call(callee, *arguments):
    return call_inline(callee, *arguments)


@dont_inline
@spreading
def _call_other(callee, *arguments):
    if isinstance(callee, Function):
        return call_function(callee, as_list(*arguments), None)
    if len(arguments) < MOST_DIRECT:
        if isinstance(callee, Method):
            return call(callee.function, callee.receiver, *arguments)
        if isinstance(callee, Type) and special(callee, name('__call__')) is None:
            from kindling.python3.model.construction import construct
            return construct(callee, *arguments)
    return call_list(callee, as_list(*arguments), None)


@always_inline
@spreading
def as_list(*items):
    result = [None] * len(items)
    _fill(result, 0, *items)
    return result


@always_inline
@spreading
def _fill(result, index, *items):
    if len(items):
        result[index] = items[0]
        _fill(result, index + 1, *items[1:])


def call_list(callee, arguments, keywords):
    """`keywords` is None, or has the Strs that name the last of the arguments."""
    if isinstance(callee, Function):
        return call_function(callee, arguments, keywords)
    method = special(callee, name('__call__'))
    if method is None:
        return callee.call(arguments, keywords)
    depth = descend()
    try:
        return call_member(method, callee, arguments, keywords)
    finally:
        STATE.depth = depth


def call_member(member, obj, arguments, keywords):
    """Calls a member of the object's class as its method."""
    if isinstance(member, Function) and member.binds:
        return call_function(member, [obj] + arguments, keywords)
    from kindling.python3.model.descriptors import bind
    return call_list(bind(member, obj, py.type_of(obj)), arguments, keywords)


def call_function(function, arguments, keywords):
    code = jit.promote(function.code)
    signature = code.signature
    values = arguments
    if keywords is None and signature.size == 1 and signature.has_rest:
        values = [py.Tuple(arguments)]
    elif keywords is not None or not len(arguments) == signature.positional == signature.size:
        values = match(function, signature, arguments, keywords)
    depth = descend()
    try:
        if code.list_entry is not None:
            return code.list_entry(function, values)
        return _spread(code, function, values)
    finally:
        STATE.depth = depth


@always_inline
def _spread(code, function, values):
    count = code.signature.size
    if count == 0:
        return code.entry0(function)
    if count == 1:
        return code.entry1(function, values[0])
    if count == 2:
        return code.entry2(function, values[0], values[1])
    if count == 3:
        return code.entry3(function, values[0], values[1], values[2])
    if count == 4:
        return code.entry4(function, values[0], values[1], values[2], values[3])
    return code.entry5(function, values[0], values[1], values[2], values[3], values[4])


def call_with(callee, rest, named):
    """`callee(*rest, **named)`, for a Tuple, and a Dict or None."""
    return call_with_named(callee, rest.items, named)


def call_with_named(callee, arguments, named):
    arguments, keywords = unpack_named(arguments, named)
    return call_list(callee, arguments, keywords)


def unpack_named(arguments, named):
    if named is None or named.length() == 0:
        return arguments, None
    keys = named.key_list()
    values = [named.lookup(key) for key in keys]
    return arguments + values, [_keyword(key) for key in keys]


def _keyword(key):
    if not isinstance(key, py.Str):
        raise py.error('TypeError', "keywords must be strings")
    return key


@always_inline
def special(obj, special_name):
    """The special method that the object's class puts in place of a method of Object, or None."""
    return _special(obj, special_name) if obj.is_customizable else None


@dont_inline
def _special(obj, special_name):
    if isinstance(obj, Instance):
        entry = cached_entry(obj.shape, special_name)
        if entry is not MISSING:
            return entry.special
    return _find_special(obj, special_name)


@dont_inline
def _find_special(obj, special_name):
    return entry_of(shape_of(obj), special_name).special


@spreading
def call_special(method, obj, *arguments):
    if isinstance(method, Function) and method.binds:
        return call(method, obj, *arguments)
    return call_member(method, obj, as_list(*arguments), None)


def is_callable(obj):
    return special(obj, name('__call__')) is not None or obj.is_callable
