"""A finalizer runs right after the last use of its object, whatever the optimizer does."""
from rpython.rlib.objectmodel import keepalive_until_here


class Shared(object):
    def __init__(self):
        self.deaths = 0
        self.held = None
        self.items = []


SHARED = Shared()
NO_ITEMS = SHARED.items


class Noisy(object):
    def __init__(self, name):
        self.name = name

    def __del__(self):
        SHARED.deaths += 1
        print "del", self.name


class Holder(object):
    def __init__(self, item):
        self.item = item
        self.size = len(item.name)


class Stubborn(Noisy):
    def __del__(self):
        print "saved", self.name
        SHARED.held = self
        raise ValueError


class Meddler(Noisy):
    def __del__(self):
        print "meddler sees", len(SHARED.items)
        del SHARED.items[:]


def borrow(noisy):
    print "borrowed"


def last_uses(flag):
    first = Noisy("first")
    print "made"
    name = first.name
    print "read", name
    borrow(Noisy("argument"))
    holder = Holder(Noisy("field"))
    print "held"
    size = holder.size
    print "size", size
    kept = Noisy("kept")
    print "unused"
    keepalive_until_here(kept)
    branching = Noisy("edge")
    if flag:
        print "used", branching.name
    print "joined"


def stores():
    SHARED.held = Noisy("overwritten")
    SHARED.deaths = 0
    SHARED.held = Noisy("cleared")
    print SHARED.deaths
    SHARED.held = None
    print SHARED.deaths


def containers():
    items = [Noisy(name) for name in ["a", "b", "c", "d", "e"]]
    items.insert(0, items[4])
    del items[2:4]
    print "left", len(items)
    items.pop()
    items[1] = items[2]
    table = {"key": items[0]}
    print "stored"
    keepalive_until_here(items)
    del table["key"]
    print "table", len(table)


def fail(noisy):
    local = Noisy("local")
    if noisy.name:
        raise KeyError
    return local.name


def unwinding():
    try:
        fail(Noisy("passed"))
    except KeyError:
        print "caught"


def resurrection():
    Stubborn("stubborn")
    print "back", SHARED.held.name
    SHARED.held = None
    print "gone"


def meddling():
    SHARED.items = [Meddler("meddler"), Noisy("x"), Noisy("y")]
    del SHARED.items[0:2]
    print "left", len(SHARED.items)
    SHARED.items = NO_ITEMS


def main(argv):
    last_uses(len(argv) > 5)
    stores()
    containers()
    unwinding()
    resurrection()
    meddling()
    return 0
