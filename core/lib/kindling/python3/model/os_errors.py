"""`OSError`: its attributes, and the subclass that an error number stands for."""
import errno

from kindling.python3 import py
from rpython.rlib.unroll import unrolling_iterable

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


def define(kind):
    pass


def os_error(number, filename, other_filename):
    return py.error('OSError', "[Errno %d]", number)


def checked(status):
    """A result of the host, which is minus the error number for a failure."""
    if status < 0:
        raise os_error(-status, None, None)
    return status
