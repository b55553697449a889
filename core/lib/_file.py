"""Python's file objects, for import time. `sys.stdin` and `raw_input` also work at run time."""
import sys

from kindling.files import File, check_mode, io_checked


class file(File):
    _run_time_call_ = ('rpython.rlib.rfile', 'create_file')
    softspace = 0
    encoding = None

    def __init__(self, name, mode='r', buffering=-1):
        self.name, self.mode = name, mode
        try:
            self._open(name, mode, buffering)
        except IOError as error:
            raise IOError(error.errno, error.strerror, name)

    def write(self, data):
        """Writes without buffering, since programs count on Python to close a file that they
        drop."""
        self.softspace = 0
        File.write(self, data.encode('utf-8') if isinstance(data, unicode) else data)
        self.flush()

    def close(self):
        io_checked(self._release(True))

    def _cleanup_(self):
        if self is not __stdin__:
            raise TypeError("the file %r of import time can't be used at run time" % self.name)

    def __repr__(self):
        return '<%s file %r, mode %r>' % ('closed' if self.closed else 'open', self.name, self.mode)


def _unopened(name, mode):
    made = object.__new__(file)
    made.name, made.mode = name, mode
    return made


def fdopen(descriptor, mode, buffering):
    check_mode(mode)
    made = _unopened('<fdopen>', mode)
    made._adopt(descriptor, mode, buffering)
    return made


def _standard(number, name, mode):
    made = _unopened(name, mode)
    made._attach(number, number)
    return made


open = file
stdin = __stdin__ = _standard(0, '<stdin>', 'r')
stdout = __stdout__ = _standard(1, '<stdout>', 'w')
stderr = __stderr__ = _standard(2, '<stderr>', 'w')


def raw_input(prompt=''):
    sys.stdout.write(str(prompt))
    line = sys.stdin.readline()
    if not line:
        raise EOFError("EOF when reading a line")
    return line[:-1] if line.endswith('\n') else line
raw_input._annspecialcase_ = 'specialize:argtypes'


def execfile(path, globals=None, locals=None):
    if globals is None:
        caller = sys._getframe(1)
        globals, locals = caller.f_globals, caller.f_locals
    with open(path) as source:
        code = compile(source.read(), path, 'exec')
    exec code in globals, locals
