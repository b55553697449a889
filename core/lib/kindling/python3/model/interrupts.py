"""Turns Ctrl-C into a KeyboardInterrupt, for a program that names that. Any other it just ends."""
from kindling.intrinsics import host
from kindling.python3 import py
from kindling.python3.model.names import is_mentioned
from rpython.rlib.objectmodel import always_inline, dont_inline

IS_CAUGHT = is_mentioned('KeyboardInterrupt')
# The host is asked once in so many turns of loops and calls.
_PERIOD = 20000


class _Countdown(object):
    def __init__(self):
        self.left = _PERIOD


_COUNTDOWN = _Countdown()


@dont_inline
def ask():
    """The first call also tells the host that the program catches Ctrl-C."""
    if IS_CAUGHT:
        _COUNTDOWN.left = _PERIOD
        if host('take_ctrl_c'):
            raise py.error_with('KeyboardInterrupt')


@always_inline
def is_due():
    if not IS_CAUGHT:
        return False
    _COUNTDOWN.left -= 1
    return _COUNTDOWN.left < 0
