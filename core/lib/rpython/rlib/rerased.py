"""References of different types, kept in one variable."""
from kindling import intrinsics


class _Pair(object):
    def __init__(self, name):
        self.name = name

    def _freeze_(self):
        return True


def new_erasing_pair(name):
    """`erase` and `unerase` for one type. Only what the first gave may be passed to the second."""
    key = _Pair(name)

    def erase(x):
        return intrinsics.erase(key, x)

    def unerase(erased):
        return intrinsics.unerase(key, erased)

    return erase, unerase


def new_static_erasing_pair(name):
    erase, unerase = new_erasing_pair(name)
    return staticmethod(erase), staticmethod(unerase)
