"""Python's `time`, at import time and at run time."""
from kindling.intrinsics import host as _host, prim as _prim


def time():
    return _prim('bits_to_float', _host('time'))


def clock():
    """The seconds for which the run has had a processor."""
    return _prim('bits_to_float', _host('processor_time'))


def sleep(seconds):
    if seconds < 0:
        raise ValueError("sleep length must be non-negative")
    _host('sleep', float(seconds))
