"""A queue gets each registered object once it is dead, an owner before what it owns."""
from rpython.rlib import rgc


class Resource(object):
    _attrs_ = ['name', 'inner']

    def __init__(self, name, inner):
        self.name = name
        self.inner = inner
        queue.register_finalizer(self)


class Queue(rgc.FinalizerQueue):
    Class = Resource

    def finalizer_trigger(self):
        dead = self.next_dead()
        while dead is not None:
            print 'closing', dead.name
            dead = self.next_dead()


queue = Queue()


def litter():
    Resource('buffer', Resource('file', None))
    rgc.may_ignore_finalizer(Resource('closed already', None))
litter._dont_inline_ = True


def main(argv):
    kept = Resource('kept', None)
    litter()
    for _ in range(4):
        rgc.collect()
    print kept.name
    return 0


def target(*args):
    return main, None
