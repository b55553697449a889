"""Things that are made once for each key, at import time."""
from rpython.rlib.objectmodel import specialize


class Cache(object):
    """Values by key, which a subclass makes in `_build(key)`."""

    def __init__(self):
        self.content = {}
        self._building = set()

    @specialize.memo()
    def getorbuild(self, key):
        if key not in self.content:
            if key in self._building:
                raise RuntimeError("building %r in a %s needs itself" % (key, type(self).__name__))
            self._building.add(key)
            try:
                self.content[key] = self._build(key)
            finally:
                self._building.remove(key)
            self._ready(self.content[key])
        return self.content[key]

    def _ready(self, result):
        pass

    def _freeze_(self):
        return True
