"""The built-in exception classes, each made when translation first meets it."""
from kindling.python3 import import_name, py
from kindling.python3.model.definition import BuiltinType
from kindling.python3.model.exceptions import BASE_EXCEPTION, ExceptionObject, define_details

_SUBCLASSES = {
    'BaseException': 'Exception GeneratorExit KeyboardInterrupt SystemExit',
    'Exception': '''ArithmeticError AssertionError AttributeError BufferError EOFError ImportError
        LookupError MemoryError NameError OSError ReferenceError RuntimeError StopAsyncIteration
        StopIteration SyntaxError SystemError TypeError ValueError Warning''',
    'ArithmeticError': 'FloatingPointError OverflowError ZeroDivisionError',
    'ImportError': 'ModuleNotFoundError',
    'LookupError': 'IndexError KeyError',
    'NameError': 'UnboundLocalError',
    'OSError': '''BlockingIOError ChildProcessError ConnectionError FileExistsError
        FileNotFoundError InterruptedError IsADirectoryError NotADirectoryError PermissionError
        ProcessLookupError TimeoutError''',
    'ConnectionError': '''BrokenPipeError ConnectionAbortedError ConnectionRefusedError
        ConnectionResetError''',
    'RuntimeError': 'NotImplementedError RecursionError',
    'SyntaxError': 'IndentationError',
    'IndentationError': 'TabError',
    'ValueError': 'UnicodeError',
    'UnicodeError': 'UnicodeDecodeError UnicodeEncodeError UnicodeTranslateError',
    'Warning': '''BytesWarning DeprecationWarning EncodingWarning FutureWarning ImportWarning
        PendingDeprecationWarning ResourceWarning RuntimeWarning SyntaxWarning UnicodeWarning
        UserWarning''',
}
_BASES = dict((name, base) for base, names in _SUBCLASSES.items() for name in names.split())
_ALIASES = {'IOError': 'OSError', 'EnvironmentError': 'OSError'}
NAMES = ['BaseException'] + _BASES.keys() + _ALIASES.keys()

_made = {'BaseException': BASE_EXCEPTION}


def derive(name, base):
    """A built-in exception class, such as `struct.error`."""
    cls = BuiltinType(name, [ExceptionObject], base, True, BASE_EXCEPTION)
    cls.is_base = True
    return cls


def define(name):
    name = _ALIASES.get(name, name)
    if name not in _made:
        base = define(_BASES[name])
        # Extending the base may have made this class.
        if name not in _made:
            cls = _made[name] = derive(name, base)
            _EXTENSIONS.get(name, id)(cls)
    return _made[name]


def _key_error(cls):
    @cls.method
    def __str__(self):
        items = self.arguments.items
        return py.Str(py.repr(items[0]) if len(items) == 1 else self.str())


def _with_value(text, read):
    def extend(cls):
        cls.getter(name=text)(read)
        cls.setter(name=text)(lambda self, value: self.set_detail(0, value))
    return extend


def exit_code(error):
    is_tuple = error.detail(0) is None and len(error.arguments.items) > 1
    return error.arguments if is_tuple else error.value()


def _with_keywords(first, second):
    def extend(cls):
        define_details(cls, first + ' ' + second)
        cls.method('self, /, *rest, %s=, %s=' % (first, second), name='__init__')(_take_keywords)
    return extend


def _take_keywords(self, rest, first, second):
    self.arguments = rest
    self.set_details(first, second)


def _import_error(cls):
    _with_keywords('name', 'path')(cls)
    cls.getter(name='msg')(
        lambda self: self.arguments.items[0] if len(self.arguments.items) == 1 else None)


def _syntax_error(cls):
    define_details(cls, 'msg filename lineno offset text')

    @cls.method('self, /, *rest')
    def __init__(self, rest):
        self.arguments = rest
        if rest.items:
            self.set_detail(0, rest.items[0])
        if len(rest.items) == 2:
            place = py.to_list(rest.items[1])
            if len(place) < 4:
                raise py.error('TypeError', "function takes at least 4 arguments (%d given)",
                               len(place))
            for index in range(4):
                self.set_detail(index + 1, place[index])

    @cls.method
    def __str__(self):
        place = []
        path, line = self.detail(1), self.detail(2)
        if isinstance(path, py.Str):
            place.append(path.value[path.value.rfind(u'/') + 1:])
        if type(line) is py.Int:
            place.append(u'line %d' % line.value)
        message = py.str(self.detail(0) or py.NONE)
        return py.Str(u'%s (%s)' % (message, u', '.join(place)) if place else message)


def _in_module(module):
    return lambda cls: import_name('kindling.python3.' + module, 'define')(cls)


_EXTENSIONS = {
    'AttributeError': _with_keywords('name', 'obj'),
    'ImportError': _import_error,
    'KeyError': _key_error,
    'NameError': lambda cls: define_details(cls, 'name'),
    'OSError': _in_module('model.os_errors'),
    'StopIteration': _with_value('value', lambda self: self.value()),
    'SyntaxError': _syntax_error,
    'SystemExit': _with_value('code', exit_code),
    'UnicodeDecodeError': _in_module('text.unicode_errors'),
    'UnicodeEncodeError': _in_module('text.unicode_errors'),
}
