"""Raising: the RPython exception that carries a Python one, and messages that are made late."""
from kindling.intrinsics import class_name, host, inline, is_a, spreading
from kindling.python3 import py
from kindling.python3.model.state import STATE
from rpython.rlib import jit
from rpython.rlib.objectmodel import always_inline, dont_inline, specialize
from rpython.rlib.rstackovf import StackOverflow


class Raised(Exception):
    _immutable_fields_ = ['value']

    def __init__(self, value):
        self.value = value

    @specialize.arg(1)
    def is_a(self, kind):
        return py.is_subtype(py.type_of(self.value), exception_type(kind))


@specialize.memo()
def exception_type(kind):
    from kindling.python3.model.exception_types import define
    return define(kind)


def raising(value):
    """The carrier of an exception that is raised now, and so has the handled one as its context."""
    handled = STATE.current_exception()
    if handled is not None and handled is not value:
        _unlink(handled, value)
        value.context = handled
    return Raised(value)


def _unlink(chain, value):
    """Takes an exception out of a chain of contexts, so that the chain can't become a cycle."""
    slow = chain
    moves = False
    while chain.context is not None:
        if chain.context is value:
            chain.context = None
            return
        chain = chain.context
        if chain is slow:
            return
        if moves:
            slow = slow.context
        moves = not moves


def error_of_type(cls, arguments):
    from kindling.python3.model.exceptions import new_exception
    return raising(new_exception(cls, py.Tuple(arguments)))


@specialize.arg(0)
@spreading
def error_with(kind, *arguments):
    from kindling.python3.model.calls import as_list
    return error_of_type(exception_type(kind), as_list(*arguments))


@always_inline
@specialize.ll_and_arg(0)
def error(kind, template, *values):
    count = len(values)
    if count <= 2:
        return _short_error(exception_type(kind), template,
                            _boxed(values[0]) if count > 0 else None,
                            _boxed(values[1]) if count > 1 else None)
    return _long_error(exception_type(kind), template, _boxed(values[0]), _boxed(values[1]),
                       _boxed(values[2]),
                       _boxed(values[3]) if count > 3 else None,
                       _boxed(values[4]) if count > 4 else None,
                       _boxed(values[5]) if count > 5 else None)


@inline
def _boxed(value):
    if is_a(value, 'int', 'unsigned', 'bool'):
        return _boxed_int(int(value))
    if is_a(value, 'str', 'char'):
        return _boxed_bytes(value)
    if is_a(value, 'unicode', 'unichar'):
        return _boxed_text(value)
    return value


_boxed_int = dont_inline(lambda number: py.Int(number))
_boxed_bytes = dont_inline(lambda text: py.Str(_widened(text)))
_boxed_text = dont_inline(lambda text: py.Str(text))


def _widened(text):
    return text.decode('latin-1')


@dont_inline
def _short_error(cls, template, first, second):
    return _long_error(cls, template, first, second, None, None, None, None)


@dont_inline
@spreading
def _long_error(cls, template, *values):
    return error_of_type(cls, [py.Str(_formatted(template, list(values)))])


@jit.dont_look_inside
def _formatted(template, values):
    pieces = []
    start = used = 0
    while True:
        at = template.find('%', start)
        if at < 0:
            pieces.append(_widened(template[start:]))
            return u''.join(pieces)
        pieces.append(_widened(template[start:at]))
        start = at + 2
        if template[at + 1] == '%':
            pieces.append(u'%')
        else:
            pieces.append(_piece(template[at + 1], values[used]))
            used += 1


def _piece(code, value):
    if code == 'T':
        return py.type_of(value).name_in_messages()
    if code == 'N' and isinstance(value, py.Type):
        return value.name_in_messages()
    return py.repr(value) if code == 'R' else py.str(value)


def as_raised(exception):
    """The Python exception for any that RPython code has raised."""
    if isinstance(exception, Raised):
        return exception
    return _converted(exception)


@dont_inline
def _converted(exception):
    if isinstance(exception, MemoryError):
        return error_with('MemoryError')
    if isinstance(exception, StackOverflow):
        return error('RecursionError', "maximum recursion depth exceeded")
    host('abort', "Kindling's own %s got out of the run time of Python 3" % class_name(exception))
    raise exception


@dont_inline
def unsupported(what):
    """Ends the run where Kindling can't do what CPython does. No handler gets a say."""
    from kindling.python3.modules._io import flush_all
    flush_all()
    host('abort', 'not supported: ' + what.encode('utf-8'))
    raise AssertionError
