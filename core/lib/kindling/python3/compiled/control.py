"""Exceptions, context managers and generators."""
from kindling.intrinsics import spreading
from kindling.python3 import py
from kindling.python3.compiled.sites import sited
from kindling.python3.model import interrupts
from kindling.python3.model.errors import Raised, as_raised, exception_type, raising
from kindling.python3.model.exceptions import BASE_EXCEPTION, ExceptionObject
from kindling.python3.model.state import STATE
from kindling.python3.model.tracebacks import format_exception, passing
from kindling.python3.model.types import Type, is_subtype
from rpython.rlib import jit
from rpython.rlib.objectmodel import always_inline, dont_inline, specialize

_unchecked_ = True

__all__ = '''raised raised_from raised_again failed_assertion begin_handler begin_finally
    is_caught_by enter exit_by_exception exit_normally start_generator as_object receive delegate
    relay heed_ctrl_c if_just_made drop_generator'''.split()


@sited
def _as_exception(value, role):
    if isinstance(value, Type) and is_subtype(value, BASE_EXCEPTION):
        made = py.call(value)
        if not isinstance(made, ExceptionObject):
            raise py.error('TypeError', "calling %R should have returned an instance of "
                           "BaseException, not %T", value, made)
        return made
    if not isinstance(value, ExceptionObject):
        raise py.error('TypeError', "%s must derive from BaseException", role)
    return value


def raised(site, value):
    if not isinstance(value, ExceptionObject):
        return passing(raising(_as_exception(site, value, 'exceptions')), site)
    return passing(raising(value), site)


def raised_from(site, value, cause):
    error = _as_exception(site, value, 'exceptions')
    error.set_cause(None if cause is py.NONE else _as_exception(site, cause, 'exception causes'))
    return raised(site, error)


def raised_again(site):
    error = STATE.current_exception()
    if error is None:
        return passing(py.error('RuntimeError', "No active exception to reraise"), site)
    return Raised(error)


@dont_inline
def failed_assertion(site, message):
    arguments = [] if message is None else [message]
    return raised(site, ExceptionObject(exception_type('AssertionError'), py.Tuple(arguments)))


def begin_handler(exception):
    error = STATE.handled = as_raised(exception).value
    return error


def begin_finally(exception):
    carrier = as_raised(exception)
    STATE.handled = carrier.value
    return carrier


def is_caught_by(site, error, classes):
    return classes is error.shape.type or _is_caught_by(site, error, classes)


@sited
@jit.unroll_safe
def _is_caught_by(error, classes):
    is_caught = False
    for cls in classes.items if isinstance(classes, py.Tuple) else [classes]:
        if not isinstance(cls, Type) or not is_subtype(cls, BASE_EXCEPTION):
            raise py.error('TypeError', "catching classes that do not inherit from BaseException "
                           "is not allowed")
        is_caught = is_caught or is_subtype(py.type_of(error), cls)
    return is_caught


_ask_for_ctrl_c = sited(interrupts.ask)


@always_inline
def heed_ctrl_c(site):
    if interrupts.is_due():
        _ask_for_ctrl_c(site)


class _Context(object):
    """`exit` is None once it has been called."""

    def __init__(self, exit, entered):
        self.exit = exit
        self.entered = entered


@sited
def enter(manager):
    method, exit = py.find_special(manager, u'__enter__'), py.find_special(manager, u'__exit__')
    if method is None or exit is None:
        raise py.error('TypeError', "'%T' object does not support the context manager protocol%s",
                       manager, '' if method is None else ' (missed __exit__ method)')
    return _Context(exit, py.call(method))


def exit_by_exception(site, context, exception):
    carrier = as_raised(exception)
    if not _swallows(site, context, carrier.value):
        raise carrier


@sited
def _swallows(context, error):
    exit, context.exit = context.exit, None
    handled, STATE.handled = STATE.handled, error
    try:
        return py.truth(py.call(exit, py.type_of(error), error, error.traceback or py.NONE))
    finally:
        STATE.handled = handled


@sited
def exit_normally(context):
    if context.exit is not None:
        py.call(context.exit, py.NONE, py.NONE, py.NONE)


@specialize.memo()
def _generator_class(steps):
    from kindling.python3.model.generators import Generator

    class Specific(Generator):
        def step(self):
            return self.steps.next()

        def drop_frame(self):
            self.steps = None

    Specific.__name__ = 'Generator of ' + steps.__name__
    return Specific


@specialize.arg(0)
@spreading
def start_generator(steps, callee, *parameters):
    generator = _generator_class(steps)(callee)
    generator.steps = steps(generator, callee, *parameters)
    return generator


@always_inline
def as_object(value):
    return value


@sited
def _receive(generator):
    return generator.receive()


@always_inline
def receive(site, generator):
    return generator.sent if generator.thrown is None else _receive(site, generator)


@sited
def delegate(generator, iterable):
    generator.delegate_to(iterable)


@sited
def relay(generator):
    return generator.relay()


def if_just_made(iterator, function_name):
    """The iterator, if it is a generator that a call of a function of that name has just given."""
    from kindling.python3.model.generators import Generator
    if isinstance(iterator, Generator) and iterator.is_new():
        return iterator if iterator.function.code.name == function_name else None
    return None


def drop_generator(generator):
    from kindling.python3.model.generators import close
    from kindling.python3.modules.sys import error_stream_write
    try:
        if generator is not None:
            close(generator)
    except Raised as raised:
        error_stream_write(u'Exception ignored in: %s\n%s' % (
            generator.repr(), format_exception(raised.value)))
