"""`OSError`: its attributes, and the subclass that an error number stands for."""
import errno

from kindling.python3 import py
from kindling.python3.model import interrupts
from kindling.python3.model.errors import raising
from kindling.python3.model.exceptions import ExceptionObject, define_details
from kindling.replies import strerror
from rpython.rlib.objectmodel import specialize

_SUBCLASSES = {
    'BlockingIOError': 'EAGAIN EALREADY EINPROGRESS',
    'BrokenPipeError': 'EPIPE ESHUTDOWN',
    'ChildProcessError': 'ECHILD',
    'ConnectionAbortedError': 'ECONNABORTED',
    'ConnectionRefusedError': 'ECONNREFUSED',
    'ConnectionResetError': 'ECONNRESET',
    'FileExistsError': 'EEXIST',
    'FileNotFoundError': 'ENOENT',
    'InterruptedError': 'EINTR',
    'IsADirectoryError': 'EISDIR',
    'NotADirectoryError': 'ENOTDIR',
    'PermissionError': 'EACCES EPERM',
    'ProcessLookupError': 'ESRCH',
    'TimeoutError': 'ETIMEDOUT',
}
# The places of its attributes among an exception's details.
_NUMBER, _MESSAGE, _FILENAME, _OTHER_FILENAME = range(4)


@specialize.memo()
def _classes_by_number():
    return dict((getattr(errno, code), py.exception_type(name))
                for name, codes in _SUBCLASSES.items() for code in codes.split())


def _class_for(number):
    return _classes_by_number().get(number, py.exception_type('OSError'))


def define(kind):
    define_details(kind, 'errno strerror filename filename2')

    @kind.constructor('cls, /, *rest, **named')
    def construct(cls, rest, named):
        if cls is kind and 2 <= len(rest.items) <= 5:
            number = rest.items[0]
            if isinstance(number, py.Int):
                cls = _class_for(number.value)
        return ExceptionObject(cls, py.Tuple([]))

    @kind.method('self, /, *rest, **named')
    def __init__(self, rest, named):
        if named is not None and named.length() > 0:
            raise py.error('TypeError', "%T() takes no keyword arguments", self)
        self.arguments, items = rest, rest.items
        if 2 <= len(items) <= 5:
            self.set_details(items[0], items[1])
            if len(items) > 2 and items[2] is not py.NONE:
                self.arguments = py.Tuple([items[0], items[1]])
                self.set_detail(_FILENAME, items[2])
                if len(items) == 5 and items[4] is not py.NONE:
                    self.set_detail(_OTHER_FILENAME, items[4])

    @kind.method
    def __str__(self):
        number, message = self.detail(_NUMBER), self.detail(_MESSAGE)
        filename = self.detail(_FILENAME)
        if filename is None and (number is None or message is None):
            return py.Str(self.str())
        text = u'[Errno ' + py.str(number or py.NONE) + u'] ' + py.str(message or py.NONE)
        if filename is not None:
            text += u': ' + py.repr(filename)
            if self.detail(_OTHER_FILENAME) is not None:
                text += u' -> ' + py.repr(self.detail(_OTHER_FILENAME))
        return py.Str(text)


def os_error(number, filename, other_filename):
    """What to raise for a failure of the host. Either name may be None."""
    if number == errno.EINTR:
        interrupts.ask()
    code, message = py.Int(number), py.Str(py.widened(strerror(number)))
    error = ExceptionObject(_class_for(number), py.Tuple([code, message]))
    error.set_details(code, message)
    error.set_detail(_FILENAME, filename)
    error.set_detail(_OTHER_FILENAME, other_filename)
    return raising(error)


def checked(status):
    """A result of the host, which is minus the error number for a failure."""
    if status < 0:
        raise os_error(-status, None, None)
    return status
