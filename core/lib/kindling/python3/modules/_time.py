"""`_time`: the host's clocks, on which `time` is built."""
from __future__ import absolute_import

import os
import time as clocks

from kindling.intrinsics import host, prim
from kindling.python3 import py
from kindling.python3.model import interrupts

MODULE = py.builtin_module('_time')


@MODULE.function
def time():
    return py.Float(clocks.time())


@MODULE.function
def monotonic():
    return py.Float(prim('bits_to_float', host('clock')))


MODULE.function(name='perf_counter')(monotonic)


@MODULE.function
def process_time():
    return py.Float(clocks.clock())


@MODULE.function
def sleep(given):
    seconds = given.value if isinstance(given, py.Float) else float(py.to_index(given))
    if seconds != seconds:
        raise py.error('ValueError', "Invalid value NaN (not a number)")
    if abs(seconds) >= 2.0 ** 63 / 1e9:
        raise py.error('OverflowError', "timestamp out of range for platform time_t")
    if seconds < 0:
        raise py.error('ValueError', "sleep length must be non-negative")
    host('sleep', seconds)
    interrupts.ask()


@MODULE.function
def _unsupported(what):
    py.unsupported(py.str(what))


@MODULE.function
def _require_utc():
    """Ends the run where local time is not UTC, since no other zone is implemented."""
    zone = os.environ.get('TZ')
    if zone is None:
        zone = _system_zone()
    if zone.split('/')[-1] not in ['', 'UTC', 'UTC0']:
        py.unsupported(u"local time in a zone other than UTC")


def _system_zone():
    """The last line of a zone file is its rule, as `TZ` would spell that."""
    try:
        descriptor = os.open('/etc/localtime', os.O_RDONLY)
        try:
            return os.read(descriptor, 1 << 16).rstrip('\n').split('\n')[-1]
        finally:
            os.close(descriptor)
    except OSError:
        return ''
