"""Calls between a program and the application that embeds it. `docs/embedding.md` is the manual."""
from kindling.embed import calls, values
from kindling.embed.calls import HostError

__all__ = ['HostError', 'export', 'extern', 'optional']


def _takes_types(function):
    """`bytes` is `str` in RPython, so this function gets to know which of them a call has written."""
    function._for_bytes_ = values.BYTES
    return function


@_takes_types
def export(*types, **options):
    """Lets the host call a function: `@export(str, int, result=float)`."""
    return _decorator('export', calls.add_export, types, options)


@_takes_types
def extern(*types, **options):
    """Declares a function that the host supplies. Its body is not used."""
    return _decorator('extern', calls.add_extern, types, options)


@_takes_types
def optional(*types):
    """A string or a class for which the host may also pass None."""
    if len(types) != 1:
        raise TypeError("`optional` takes one type")
    return values.crossing_of(types[0]).or_none()


def _decorator(role, add, types, options):
    if len(types) == 1 and hasattr(types[0], 'func_code') and not options:
        return _decorator(role, add, (), {})(types[0])
    name, result = options.pop('name', None), values.crossing_of(options.pop('result', None))
    if options:
        raise TypeError("`%s` takes `result` and `name`, and not `%s`" % (role, min(options)))
    params = map(values.crossing_of, types)

    def decorate(function):
        return add(calls.Prototype(role, function, name, params, result))
    return decorate
