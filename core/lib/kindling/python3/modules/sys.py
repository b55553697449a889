"""`sys`."""
from __future__ import absolute_import

import sys

from kindling.intrinsics import host
from kindling.python3 import import_name, py
from kindling.python3.containers.records import constant, record
from kindling.python3.model.attributes import find
from kindling.python3.model.errors import error_of_type
from kindling.python3.model.names import name
from kindling.python3.modules._io import flush_all, streams
from kindling.python3.modules._io.text_files import STDERR, STDOUT
from rpython.rlib.objectmodel import specialize

MODULE = py.builtin_module('sys')
_VERSION = [('major', 3), ('minor', 11), ('micro', 7), ('releaselevel', 'final'), ('serial', 0)]


def _offer_plain(text, value):
    MODULE.constant(text, lambda: constant(value))


def _offer_record(text, fields):
    MODULE.constant(text, lambda: record('sys.' + text, fields))


def _standard_input():
    return import_name('kindling.python3.modules._io.opening', 'STDIN')


for _name, _value in [
        ('maxsize', sys.maxint), ('maxunicode', 0x10ffff), ('byteorder', 'little'),
        ('platform', 'linux'), ('version', '3.11.7 (Kindling)'), ('hexversion', 0x030b07f0),
        ('executable', ''), ('float_repr_style', 'short'), ('dont_write_bytecode', True)]:
    _offer_plain(_name, _value)

_offer_record('version_info', _VERSION)
_offer_record('float_info', [
    ('max', 1.7976931348623157e308), ('max_exp', 1024), ('max_10_exp', 308), ('min', 2.0 ** -1022),
    ('min_exp', -1021), ('min_10_exp', -307), ('dig', 15), ('mant_dig', 53),
    ('epsilon', 2.0 ** -52), ('radix', 2), ('rounds', 1)])
_offer_record('hash_info', [
    ('width', 64), ('modulus', 2 ** 61 - 1), ('inf', 314159), ('nan', 0), ('imag', 1000003),
    ('algorithm', 'fnv'), ('hash_bits', 32), ('seed_bits', 0), ('cutoff', 0)])
_offer_record('flags', [(_name, 0) for _name in '''debug inspect interactive optimize
    dont_write_bytecode no_user_site no_site ignore_environment verbose bytes_warning quiet
    hash_randomization isolated'''.split()] + [
    ('dev_mode', False), ('utf8_mode', 0), ('warn_default_encoding', 0), ('safe_path', False),
    ('int_max_str_digits', -1)])
MODULE.constant('implementation', lambda: record('sys.implementation', [
    ('name', 'kindling'), ('hexversion', 0x030b07f0)]))

MODULE.always('stdout', lambda: STDOUT)
MODULE.always('stderr', lambda: STDERR)
MODULE.constant('__stdout__', lambda: STDOUT)
MODULE.constant('__stderr__', lambda: STDERR)
MODULE.constant('__stdin__', _standard_input)
(MODULE.always if py.is_mentioned('input') else MODULE.constant)('stdin', _standard_input)

_ARGUMENTS, _PATH = py.List([]), py.List([])
MODULE.constant('argv', lambda: _ARGUMENTS)
MODULE.constant('path', lambda: _PATH)
MODULE.constant('warnoptions', lambda: py.List([]))
MODULE.constant('modules', lambda: py.NONE)


@MODULE.at_import
def _start():
    if py.is_mentioned('argv'):
        from kindling.python3.modules._io.paths import decode_name
        _ARGUMENTS.items.extend([decode_name(argument) for argument in py.STATE.argv])
    if py.is_mentioned('path'):
        _PATH.items.append(py.Str(_program_folder()))
    if py.is_mentioned('modules'):
        py.set_attr(MODULE.module, u'modules', py.STATE.modules())


def _program_folder():
    from kindling.python3.modules._io.paths import decode_name
    path = decode_name(py.STATE.argv[0]).value
    if not path.startswith(u'/'):
        path = py.STATE.start_folder + u'/' + path
    names = []
    for part in path.split(u'/')[:-1]:
        if part == u'..':
            del names[-1:]
        elif part and part != u'.':
            names.append(part)
    return u'/' + u'/'.join(names)


@specialize.arg(0)
def standard_stream(text):
    stream = find(MODULE.module, name(text))
    if stream is None:
        raise py.error('RuntimeError', "lost sys.%s", text)
    return stream


def flush_replaced_streams():
    """A program's own stand-in for a standard stream may hold text back too."""
    for text in [u'stderr', u'stdout']:
        stream = MODULE.module.lookup(text)
        if stream is not None and stream is not STDOUT and stream is not STDERR:
            streams.try_to_flush(stream)


def error_stream_write(text):
    """Writes a traceback or a last message, after all else that the program has written."""
    flush_all()
    try:
        stream = standard_stream('stderr')
        if stream is not py.NONE:
            streams.write_text(stream, text)
            streams.flush(stream)
    except py.Raised:
        host('write', 2, text.encode('utf-8'))


def excepthook(kind, error, traceback):
    from kindling.python3.model.tracebacks import format_exception
    if not isinstance(error, py.ExceptionObject):
        raise py.error('TypeError', "print_exception(): Exception expected for value, %T found",
                       error)
    error_stream_write(format_exception(error))


MODULE.function(excepthook)
MODULE.function(name='__excepthook__')(excepthook)


def call_excepthook(error):
    """Whether there is a hook, which has then reported the exception."""
    hook = MODULE.module.lookup(u'excepthook') if py.is_mentioned('excepthook') else None
    if hook is not None:
        flush_all()
        py.call(hook, py.type_of(error), error, error.traceback or py.NONE)
    return hook is not None


def traceback_limit():
    """How many of the innermost frames a traceback shows."""
    limit = MODULE.module.lookup(u'tracebacklimit') if py.is_mentioned('tracebacklimit') else None
    return max(py.to_clamped_index(limit), 0) if isinstance(limit, py.Integer) else sys.maxint


@MODULE.function
def exit_(status=None):
    if status is None or status is py.NONE:
        raise py.error_with('SystemExit')
    if isinstance(status, py.Tuple):
        raise error_of_type(py.exception_type('SystemExit'), status.items)
    raise py.error_with('SystemExit', status)


@MODULE.function
def exception():
    return py.STATE.current_exception()


@MODULE.function
def exc_info():
    handled = py.STATE.current_exception()
    if handled is None:
        return py.Tuple([py.NONE, py.NONE, py.NONE])
    return py.Tuple([py.type_of(handled), handled, handled.traceback or py.NONE])


@MODULE.function
def getrecursionlimit():
    return py.Int(py.STATE.recursion_limit)


@MODULE.function
def setrecursionlimit(given):
    limit = py.to_index(given)
    if not -2 ** 31 <= limit < 2 ** 31:
        raise py.error('OverflowError', "Python int too large to convert to C int")
    if limit < 1:
        raise py.error('ValueError', "recursion limit must be greater or equal than 1")
    if limit <= py.STATE.depth:
        raise py.error('RecursionError', "cannot set the recursion limit to %d at the recursion "
                       "depth %d: the limit is too low", limit, py.STATE.depth + 1)
    py.STATE.recursion_limit = limit


_INTERNED = py.Dict()


@MODULE.function
def intern(text):
    py.text_of(text, "intern() argument must be str, not %T")
    if type(text) is not py.Str:
        raise py.error('TypeError', "can't intern subclass of string")
    known = _INTERNED.lookup(text)
    if known is None:
        _INTERNED.store(text, text)
        return text
    return known


@MODULE.function
def get_int_max_str_digits():
    return py.Int(py.DIGIT_LIMIT.value)


@MODULE.function('maxdigits')
def set_int_max_str_digits(given):
    limit = py.to_index(given)
    if limit != 0 and limit < 640:
        raise py.error('ValueError', "maxdigits must be 0 or larger than 640")
    py.DIGIT_LIMIT.value = limit


@MODULE.function
def getdefaultencoding():
    return py.Str(u'utf-8')


@MODULE.function
def getfilesystemencoding():
    return py.Str(u'utf-8')
