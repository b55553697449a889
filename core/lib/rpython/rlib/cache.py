"""Things that are made once for each key, at import time."""
from rpython.rlib.objectmodel import specialize


class Cache(object):
    """A subclass makes them in `_build(key)`."""

    def __init__(self):
        self.content = {}

    @specialize.memo()
    def getorbuild(self, key):
        if key not in self.content:
            self.content[key] = self._build(key)
            self._ready(self.content[key])
        return self.content[key]

    def _ready(self, result):
        pass

    def _freeze_(self):
        return True
