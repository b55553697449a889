"""From the start of a run to its exit status."""
import os

from kindling.python3 import py
from kindling.python3.model import interrupts, modules, tracebacks
from kindling.python3.model.errors import as_raised
from kindling.python3.model.exception_types import exit_code
from kindling.python3.model.state import STATE
from kindling.python3.modules._io import flush_all
from kindling.python3.modules.sys import call_excepthook, error_stream_write

# The status of a process that Ctrl-C has ended.
_INTERRUPTED = 130


def prepare(argv):
    STATE.argv = argv
    STATE.start_folder = _current_folder()
    STATE.depth = 1


def starter(main, is_module, at_exit):
    """The entry point. `at_exit` is the module `atexit`, if the program has it."""
    def entry_point(argv):
        prepare(argv)
        if is_module:
            argv[0] = STATE.absolute(main.path).encode('utf-8')
        status = 0
        try:
            interrupts.ask()
            modules.imported(main)
        except Exception as exception:
            status = _report(as_raised(exception))
        if at_exit is not None and at_exit in STATE.imported:
            py.call_method(at_exit, u'_run_exitfuncs')
        flush_all()
        return status
    return entry_point


def _current_folder():
    try:
        return tracebacks.decoded(os.getcwd())
    except OSError:
        return u''


def _report(raised):
    if not raised.is_a('SystemExit'):
        try:
            if not call_excepthook(raised.value):
                error_stream_write(tracebacks.format_exception(raised.value))
        except py.Raised as failure:
            if failure.is_a('SystemExit'):
                return _report(failure)
            error_stream_write(u'Error in sys.excepthook:\n%s\nOriginal exception was:\n%s' % (
                tracebacks.format_exception(failure.value),
                tracebacks.format_exception(raised.value)))
        return _INTERRUPTED if raised.is_a('KeyboardInterrupt') else 1
    code = exit_code(raised.value)
    if isinstance(code, py.Integer):
        return code.value & 0xff if isinstance(code, py.Int) else 0xff
    if code is py.NONE:
        return 0
    error_stream_write(tracebacks.text_of(code, u'') + u'\n')
    return 1
