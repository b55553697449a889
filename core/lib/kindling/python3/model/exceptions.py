"""Exceptions as values, and what `BaseException` gives them all."""
from kindling.python3 import py
from kindling.python3.model.definition import builtin_type
from kindling.python3.model.instances import Instance
from kindling.python3.model.objects import Object

_DETAILS = 5


class Traceback(Object):
    """One frame that an exception has been through. `inner` leads to where it was raised."""
    _immutable_fields_ = ['site', 'inner']

    def __init__(self, site, inner):
        self.site = site
        self.inner = inner


class ExceptionObject(Instance):
    """`details` has the attributes of a built-in subclass, such as `errno`, once one is set."""

    def __init__(self, cls, arguments):
        Instance.__init__(self, cls.instance_shape)
        self.arguments = arguments
        self.cause = self.context = self.traceback = self.details = None
        self.hides_context = False

    def detail(self, index):
        return None if self.details is None else self.details[index]

    def set_detail(self, index, value):
        if self.details is None:
            self.details = [None] * _DETAILS
        self.details[index] = value

    def set_details(self, first, second):
        self.set_detail(0, first)
        self.set_detail(1, second)

    def set_cause(self, cause):
        self.cause = cause
        self.hides_context = True

    def repr(self):
        items = self.arguments.items
        inner = u'(%s)' % py.repr(items[0]) if len(items) == 1 else py.repr(self.arguments)
        return self.shape.type.name + inner

    def str(self):
        items = self.arguments.items
        return py.str(items[0] if len(items) == 1 else self.arguments) if items else u''

    def value(self):
        """The `value` of a StopIteration, and the `code` of a SystemExit."""
        return self.detail(0) or (self.arguments.items[0] if self.arguments.items else py.NONE)


new_exception = ExceptionObject

TRACEBACK = builtin_type('traceback', Traceback)
TRACEBACK.getter(name='tb_next')(lambda self: self.inner)


@TRACEBACK.getter
def tb_lineno(self):
    from kindling.python3.model.tracebacks import positions
    return py.Int(positions(Traceback(self.site, None))[0].line)


BASE_EXCEPTION = builtin_type('BaseException', ExceptionObject, is_base=True, has_dict=True)


@BASE_EXCEPTION.constructor('cls, /, *rest, **named')
def new(cls, rest, named):
    return ExceptionObject(cls, rest)


@BASE_EXCEPTION.method('self, /, *rest, **named')
def __init__(self, rest, named):
    if named is not None and named.length():
        raise py.error('TypeError', "%T() takes no keyword arguments", self)
    self.arguments = rest


BASE_EXCEPTION.getter(name='args')(lambda self: self.arguments)
BASE_EXCEPTION.getter(name='__cause__')(lambda self: self.cause)
BASE_EXCEPTION.getter(name='__context__')(lambda self: self.context)
BASE_EXCEPTION.getter(name='__traceback__')(lambda self: self.traceback)
BASE_EXCEPTION.getter(name='__suppress_context__')(lambda self: py.new_bool(self.hides_context))


@BASE_EXCEPTION.setter
def args(self, values):
    if values is None:
        raise py.error('TypeError', "args may not be deleted")
    self.arguments = py.Tuple(py.to_list(values)[:])


def _link(value, role):
    if isinstance(value, ExceptionObject):
        return value
    if value is not py.NONE:
        raise py.error('TypeError', "exception %s must be None or derive from BaseException", role)
    return None


@BASE_EXCEPTION.setter
def __cause__(self, value):
    self.set_cause(_link(value, 'cause'))


@BASE_EXCEPTION.setter
def __context__(self, value):
    self.context = _link(value, 'context')


@BASE_EXCEPTION.setter
def __suppress_context__(self, value):
    self.hides_context = value is py.TRUE


@BASE_EXCEPTION.method
def with_traceback(self, traceback):
    if traceback is not py.NONE and not isinstance(traceback, Traceback):
        raise py.error('TypeError', "__traceback__ must be a traceback or None")
    self.traceback = traceback if isinstance(traceback, Traceback) else None
    return self


BASE_EXCEPTION.setter(name='__traceback__')(with_traceback)


@BASE_EXCEPTION.method
def add_note(self, note):
    py.text_of(note, "note must be a str, not '%T'")
    notes = py.find_attr(self, u'__notes__')
    if notes is None:
        notes = py.List([])
        py.set_attr(self, u'__notes__', notes)
    if not isinstance(notes, py.List):
        raise py.error('TypeError', "Cannot add note: __notes__ is not a list")
    notes.items.append(note)


def define_details(cls, names):
    """Makes attributes of `details`, which read as None until they are set."""
    def define(index, text):
        cls.getter(name=text)(lambda self: self.detail(index))
        cls.setter(name=text)(lambda self, value: self.set_detail(index, value))

    for index, text in enumerate(names.split()):
        define(index, text)
