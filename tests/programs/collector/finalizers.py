"""A finalizer runs once, sees its object whole, and may allocate, raise, collect or resurrect."""
import weakref

from rpython.rlib import rgc


class Log(object):
    def __init__(self):
        self.total = 0
        self.saved = None


LOG = Log()


class Resource(object):
    def __init__(self, number):
        self.parts = [str(number), "0"]

    def __del__(self):
        LOG.total += int("".join(self.parts))


class Stubborn(Resource):
    def __del__(self):
        rgc.collect()
        LOG.total += 1
        LOG.saved = self
        raise ValueError


def drop(count):
    for i in range(count):
        Resource(i)
    return weakref.ref(Stubborn(7))


def main(argv):
    kept = Resource(1000)
    reference = drop(100)
    rgc.collect()
    print LOG.total, reference() is None, LOG.saved.parts[0]
    LOG.saved = None
    rgc.collect()
    print LOG.total, kept.parts[0]
    return 0
