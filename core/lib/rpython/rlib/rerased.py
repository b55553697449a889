"""References of different types, kept in one variable."""
from kindling import intrinsics

Erased = intrinsics.Erased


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


class _Box(object):
    _immutable_fields_ = ['value']

    def __init__(self, value):
        self.value = value


_erase_box, _unerase_box = new_erasing_pair('int')


def erase_int(x):
    """The range is that of RPython's tagged integers, though this one is boxed."""
    if not -1 << 62 <= x < 1 << 62:
        raise OverflowError
    return _erase_box(_Box(x))


def unerase_int(erased):
    return _unerase_box(erased).value
