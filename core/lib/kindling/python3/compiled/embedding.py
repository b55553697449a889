"""Exports and externs: those of `kindling.embed`, with code that boxes and unboxes."""
from kindling import embed
from kindling.embed import handles, values
from kindling.python3 import py
from kindling.python3.model import gateway, modules, tracebacks
from kindling.python3.model.errors import as_raised, raising
from kindling.python3.model.exceptions import ExceptionObject
from kindling.python3.model.functions import BuiltinFunction
from kindling.python3.model.shapes import Cell
from kindling.python3.model.state import STATE
from kindling.python3.modules._io import flush_all
from rpython.rlib.objectmodel import specialize
from rpython.rlib.unroll import unrolling_iterable

__all__ = 'BOOL BYTES FLOAT INT NOTHING STR handle_type or_none declare_export declare_extern'.split()


class _Type(object):
    """`unbox` takes the value and what to call it in an error."""

    def __init__(self, declared, box, unbox):
        self.declared, self.box, self.unbox = declared, box, unbox


def _misfit(what, wanted, value):
    return py.error('TypeError', "%s must be %s, not %T", what, wanted, value)


def _to_int(value, what):
    if isinstance(value, py.Int):
        return value.value
    if isinstance(value, py.Long):
        raise py.error('OverflowError', "%s does not fit into 64 bits", what)
    raise _misfit(what, 'int', value)


def _to_float(value, what):
    if not isinstance(value, py.Float) and not isinstance(value, py.Integer):
        raise _misfit(what, 'float', value)
    return py.to_float(value)


def _to_bool(value, what):
    if not isinstance(value, py.Bool):
        raise _misfit(what, 'bool', value)
    return value is py.TRUE


def _to_text(value, what):
    if not isinstance(value, py.Str):
        raise _misfit(what, 'str', value)
    return py.encode(value.value, u'utf-8', u'surrogateescape')


def _to_bytes(value, what):
    if not isinstance(value, py.Bytes):
        raise _misfit(what, 'bytes', value)
    return value.value


NOTHING = _Type(None, lambda nothing: py.NONE, lambda value, what: None)
BOOL = _Type(bool, py.new_bool, _to_bool)
INT = _Type(int, lambda number: py.Int(number), _to_int)
FLOAT = _Type(float, lambda number: py.Float(number), _to_float)
STR = _Type(str, lambda text: py.Str(py.decode(text, u'utf-8', u'surrogateescape')), _to_text)
BYTES = _Type(values.BYTES, lambda data: py.Bytes(data), _to_bytes)


def or_none(plain):
    box, unbox = plain.box, plain.unbox
    return _Type(embed.optional(plain.declared),
                 lambda raw: py.NONE if raw is None else box(raw),
                 lambda value, what: None if value is py.NONE else unbox(value, what))


class _Handle(object):
    def __init__(self, value):
        self.value = value


@specialize.memo()
def _declared_below(root):
    """The most derived come first, each with the global that has its class."""
    found = [cls for cls in reversed(handles.classes()) if issubclass(cls, root)]
    return unrolling_iterable([(cls, cls.cell) for cls in found])


def handle_type(cell, parent):
    """The type for the class that a global holds. `parent` is that of its base, or None."""
    cls = type(cell.name.encode('utf-8'), (parent.declared if parent else _Handle,), {'cell': cell})
    wanted = cell.name.encode('utf-8')

    def unbox(value, what):
        for handle, home in _declared_below(cls):
            if py.is_instance(value, home.module.lookup(home.name) or py.Tuple([])):
                return handle(value)
        raise _misfit(what, wanted, value)
    return _Type(cls, lambda handle: handle.value, unbox)


class PythonError(Exception):
    """An exception on its way to the host, which reads these fields."""

    def __init__(self, error):
        Exception.__init__(self, tracebacks.text_of(error, u'').encode('utf-8'))
        frames = [u'Traceback (most recent call last):\n']
        tracebacks.write_frames(error.traceback, frames)
        setattr(self, '$class', py.type_of(error).name.encode('utf-8'))
        setattr(self, '$frames', u''.join(frames).encode('utf-8'))


def _call_export(main, cell, arguments):
    """The first call imports the main module, as a module and not as a script."""
    if not STATE.imported:
        from kindling.python3.compiled.start import prepare
        prepare([main.path.encode('utf-8')])
        start, end = main.path.rfind(u'/') + 1, main.path.rfind(u'.')
        main.store(u'__name__', py.Str(main.path[start:max(end, start)]))
    if main not in STATE.imported:
        modules.imported(main)
    if cell.value is None:
        raise py.error('RuntimeError', "the definition of this export has not run")
    return py.call_list(cell.value, arguments, None)


def _defined(name, parameters, body, types, result, **names):
    scope = dict(globals(), **names)
    for suffix, each in list(enumerate(types)) + [('', result)]:
        scope.update({'box%s' % suffix: each.box, 'unbox%s' % suffix: each.unbox})
    exec 'def function(%s):\n%s' % (', '.join(parameters), body) in scope
    scope['function'].__name__ = name
    return scope['function']


_EXPORT = '''
    try:
        return unbox(_call_export(main, cell, [%s]), 'the result of %s()')
    except Exception as exception:
        raise PythonError(as_raised(exception).value)
    finally:
        flush_all()
'''


def _numbered(parameters):
    return ['value%d' % index for index in range(len(parameters))]


def _declare(add, role, function, name, parameters, types, result):
    prototype = embed.calls.Prototype(role, function, name,
                                      [values.crossing_of(it.declared) for it in types],
                                      values.crossing_of(result.declared))
    made = add(prototype)
    # The host's messages have the names as written, which RPython may not be able to spell.
    prototype.names = parameters
    return made


def declare_export(name, parameters, types, result, main):
    """Gives the cell that the program puts the function into."""
    cell, locals_ = Cell(None), _numbered(parameters)
    arguments = ', '.join(['box%d(%s)' % pair for pair in enumerate(locals_)])
    function = _defined(name, locals_, _EXPORT % (arguments, repr(name)[1:-1]), types,
                        result, main=main, cell=cell)
    _declare(embed.calls.add_export, 'export', function, name, parameters, types, result)
    return cell


_EXTERN = '''
    try:
        return box(extern(%s))
    except embed.HostError as error:
        raise _from_host(library, error)
'''


def _from_host(library, error):
    value = py.call(py.get_attr(library, u'HostError'), py.Str(tracebacks.decoded(error.message)),
                    py.Str(tracebacks.decoded(error.traceback)))
    assert isinstance(value, ExceptionObject)
    return raising(value)


def declare_extern(name, parameters, types, result, library):
    """Gives the function that calls the host. `library` is the module `kindling.embed`."""
    locals_ = _numbered(parameters)
    prototype = _defined(name, locals_, ' pass', [], NOTHING)
    extern = _declare(embed.calls.add_extern, 'extern', prototype, name, parameters, types, result)
    arguments = ['unbox%d(value%d, %r)' % (index, index, "%s() argument '%s'" % (name, parameter))
                 for index, parameter in enumerate(parameters)]
    function = _defined(name, locals_, _EXTERN % ', '.join(arguments), types, result, extern=extern,
                        library=library)
    return BuiltinFunction(*gateway.describe(function, name, ', '.join(parameters) or '/'))
