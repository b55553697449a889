"""Generators. Each body is an RPython generator, which a subclass steps."""
from kindling.python3 import py
from kindling.python3.model.calls import descend
from kindling.python3.model.definition import builtin_type
from kindling.python3.model.errors import Raised, as_raised, exception_type, raising
from kindling.python3.model.exceptions import ExceptionObject
from kindling.python3.model.objects import Iterator
from kindling.python3.model.protocols import advance
from kindling.python3.model.state import STATE
from rpython.rlib.objectmodel import dont_inline

_NEW, _SUSPENDED, _RUNNING, _FINISHED = range(4)


class Generator(Iterator):
    def __init__(self, function):
        self.function = function
        self.state = _NEW
        # What the `yield` at which it goes on gives, or raises.
        self.sent = py.NONE
        self.thrown = None
        self.result = py.NONE
        self.handled = None
        # The iterator of a `yield from` that is under way.
        self.delegate = None

    def step(self):
        """Runs the body to its next `yield`. Raises RPython's StopIteration at its end."""
        raise NotImplementedError

    def drop_frame(self):
        raise NotImplementedError

    def repr(self):
        return u'<generator object %s at %s>' % (self.function.qualified_name(), self.address())

    def is_new(self):
        return self.state == _NEW

    def next_item(self):
        return self.resume(py.NONE, None)

    def exhausted(self):
        result, self.result = self.result, py.NONE
        if result is py.NONE:
            return py.error_with('StopIteration')
        return py.error_with('StopIteration', result)

    def resume(self, sent, thrown):
        """The next item, or None once `result` is set."""
        if self.state != _SUSPENDED and not self._can_start(sent, thrown):
            return None
        depth = descend()
        handled, handled_outside = STATE.handled, STATE.handled_outside
        STATE.handled, STATE.handled_outside = self.handled, handled or handled_outside
        self.sent, self.thrown, self.state = sent, thrown, _RUNNING
        try:
            item = self.step()
        except Exception as exception:
            self._finish(exception)
            return None
        finally:
            self.handled = STATE.handled
            STATE.depth, STATE.handled, STATE.handled_outside = depth, handled, handled_outside
        self.state = _SUSPENDED
        return item

    @dont_inline
    def _can_start(self, sent, thrown):
        if self.state == _RUNNING:
            raise py.error('ValueError', "generator already executing")
        if thrown is not None:
            if self.state != _FINISHED:
                self._finish(Raised(thrown))
            raise Raised(thrown)
        if self.state == _FINISHED:
            self.result = py.NONE
            return False
        if sent is not py.NONE:
            raise py.error('TypeError', "can't send non-None value to a just-started generator")
        return True

    @dont_inline
    def _finish(self, exception):
        self.state = _FINISHED
        self.drop_frame()
        if isinstance(exception, StopIteration):
            return
        raised = as_raised(exception)
        if raised.is_a('StopIteration'):
            inner = raised.value
            raised = py.error('RuntimeError', "generator raised StopIteration")
            raised.value.set_cause(inner)
            raised.value.context = inner
        raise raised

    def receive(self):
        """The value of a `yield`."""
        if self.thrown is not None:
            thrown, self.thrown = self.thrown, None
            raise raising(thrown) if STATE.handled is not None else Raised(thrown)
        return self.sent

    def delegate_to(self, iterable):
        self.delegate = py.iterate(iterable)
        self.sent = py.NONE

    def relay(self):
        """One turn of `yield from`: the item to yield, or None once `sent` has the result."""
        delegate, self.delegate = self.delegate, None
        thrown = self.thrown
        if thrown is not None and py.is_instance(thrown, exception_type('GeneratorExit')):
            self.thrown = None
            _close(delegate)
            raise Raised(thrown)
        if isinstance(delegate, Generator):
            self.thrown = None
            try:
                item = delegate.resume(self.sent, thrown)
            except Raised as raised:
                if thrown is None or STATE.handled is None:
                    raise
                raise raising(raised.value)
            self.sent = delegate.result
        else:
            item = self._relay_to(delegate)
        if item is not None:
            self.delegate = delegate
        return item

    def _relay_to(self, delegate):
        thrown, self.thrown = self.thrown, None
        if thrown is None and self.sent is py.NONE and not delegate.is_customizable:
            return delegate.next_item()
        method = None if thrown is None else py.find_attr(delegate, u'throw')
        if thrown is not None and method is None:
            raise Raised(thrown)
        try:
            if method is not None:
                return py.call(method, thrown)
            if self.sent is py.NONE:
                return advance(delegate)
            return py.call_method(delegate, u'send', self.sent)
        except Raised as raised:
            if not raised.is_a('StopIteration'):
                raise
            self.sent = raised.value.value()
            return None


def _close(iterator):
    if isinstance(iterator, Generator):
        close(iterator)
    else:
        method = py.find_attr(iterator, u'close')
        if method is not None:
            py.call(method)


GENERATOR = builtin_type('generator', Generator)
GENERATOR.getter(name='__name__')(lambda self: py.Str(self.function.code.name))
GENERATOR.getter(name='__qualname__')(lambda self: py.Str(self.function.qualified_name()))
GENERATOR.getter(name='gi_running')(lambda self: py.new_bool(self.state == _RUNNING))
GENERATOR.getter(name='gi_suspended')(lambda self: py.new_bool(self.state == _SUSPENDED))
GENERATOR.getter(name='gi_yieldfrom')(lambda self: self.delegate)


def _yielded(generator, item):
    if item is None:
        raise generator.exhausted()
    return item


@GENERATOR.method
def send(self, value):
    return _yielded(self, self.resume(value, None))


@GENERATOR.method
def throw(self, error, value=None, traceback=None):
    if isinstance(error, py.Type) and py.is_subtype(error, exception_type('BaseException')):
        if value is None or value is py.NONE:
            error = py.call(error)
        elif isinstance(value, py.Tuple):
            error = py.call_with(error, value, None)
        else:
            error = value if py.is_instance(value, error) else py.call(error, value)
    if not isinstance(error, ExceptionObject):
        raise py.error('TypeError', "exceptions must be classes or instances deriving from "
                       "BaseException, not %T", error)
    return _yielded(self, self.resume(py.NONE, error))


@GENERATOR.method
def close(self):
    try:
        item = self.resume(py.NONE, py.error_with('GeneratorExit').value)
    except Raised as raised:
        if not raised.is_a('GeneratorExit'):
            raise
        return
    if item is not None:
        raise py.error('RuntimeError', "generator ignored GeneratorExit")
