"""Calls a target's `GcHooks` for each collection.

The collector queues the reporter as if it had died, so the hooks run where finalizers do, and the
optimizer knows what they change.
"""
from _abi import COUNTS_REFERENCES, MAJOR_COLLECTIONS, MINOR_COLLECTIONS
from kindling import collector
from kindling.identity import unique_id
from kindling.intrinsics import raw_load
from rpython.rlib import rgc


class Reporter(object):
    def __init__(self, hooks):
        self.hooks = hooks
        self.minors = self.majors = 0
        self.seconds = 0.0

    def __del__(self):
        hooks = self.hooks
        minors, majors = raw_load('i64', MINOR_COLLECTIONS), raw_load('i64', MAJOR_COLLECTIONS)
        seconds, used = collector.seconds_spent(), collector.bytes_in_use()
        count = minors - self.minors + majors - self.majors
        if count == 0:
            return
        duration = (seconds - self.seconds) / count
        self.seconds = seconds
        while self.minors < minors:
            self.minors += 1
            if hooks.is_gc_minor_enabled():
                hooks.on_gc_minor(duration, used, 0)
        while self.majors < majors:
            self.majors += 1
            if hooks.is_gc_collect_enabled():
                hooks.on_gc_collect(self.majors, 0, 0, used, 0, 0, 0)
            if hooks.is_gc_collect_step_enabled():
                hooks.on_gc_collect_step(duration, rgc._COLLECTING, rgc._AT_REST)


def around(entry_point, hooks):
    if hooks is None or COUNTS_REFERENCES:
        return entry_point
    reporter = Reporter(hooks)

    def start(argv):
        collector.report_to(unique_id(reporter))
        return entry_point(argv)
    return start
