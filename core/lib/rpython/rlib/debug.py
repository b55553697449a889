"""Assertions, and the log that the environment variable PYPYLOG turns on.

With `PYPYLOG=prefix,other:-`, the sections whose category has one of those prefixes go to stderr.
What is printed outside any section always does.
"""
import os

from kindling.intrinsics import check, generic, host, inline, we_are_translated


class FatalError(Exception):
    pass


@inline
def ll_assert(x, msg):
    check('assert', bool(x))


@inline
def ll_assert_not_none(x):
    check('none', x is not None)
    return x


def fatalerror(msg):
    if we_are_translated():
        host('abort', msg)
    raise FatalError(msg)
fatalerror._jit_look_inside_ = False

fatalerror_notb = fatalerror


@inline
def check_nonneg(x):
    check('assert', x >= 0)
    return x


@inline
def check_annotation(arg, checker):
    """The checker wants RPython's own description of a type, so it is not called."""
    return arg


@inline
def _unchanged(x):
    return x


# In RPython these ask translation to prove something. They change no program.
make_sure_not_resized = mark_dict_non_null = check_regular_int = check_list_of_chars = _unchanged
check_not_access_directly = _unchanged


class _Log(object):
    def __init__(self):
        # For each open section, whether it is shown.
        self.shown = [True]


_log = _Log()


def have_debug_prints():
    return _log.shown[-1]


def have_debug_prints_for(category_prefix):
    setting = os.environ.get('PYPYLOG')
    if setting is None or ':' not in setting:
        return False
    for prefix in setting[:setting.find(':')].split(','):
        if category_prefix.startswith(prefix):
            return True
    return False


@inline
def debug_start(category, timestamp=False):
    _open_section(category)
    return _timestamp() if timestamp else 0


@inline
def debug_stop(category, timestamp=False):
    _close_section(category)
    return _timestamp() if timestamp else 0


def _open_section(category):
    _log.shown.append(have_debug_prints_for(category))
    debug_print('{' + category)


def _close_section(category):
    debug_print(category + '}')
    if len(_log.shown) > 1:
        _log.shown.pop()


def _timestamp():
    from rpython.rlib.rtimer import read_timestamp
    return read_timestamp()


def debug_offset():
    """The log goes to stderr, which has no offset."""
    return -1


def debug_print_traceback():
    """A caught exception keeps no traceback."""


@generic
def debug_print(*args):
    if have_debug_prints():
        os.write(2, _line(args))


@generic
def _line(items):
    if len(items) == 0:
        return '\n'
    if len(items) == 1:
        return str(items[0]) + '\n'
    return str(items[0]) + ' ' + _line(items[1:])


def debug_flush():
    """Nothing to do: the log holds nothing back."""
