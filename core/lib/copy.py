"""Shallow and deep copies, at import time."""

_IMMUTABLE = (bool, int, long, float, str, unicode)


def _rebuild(original, convert, memo):
    cls = type(original)
    base = [ancestor for ancestor in cls.__mro__ if ancestor.__module__ == '__builtin__'][0]
    if base in (tuple, frozenset):
        made = base.__new__(cls, map(convert, original))
    elif base in _IMMUTABLE + (bytearray,):
        made = base.__new__(cls, original)
    elif base in (object, list, dict, set):
        made = base.__new__(cls)
    else:
        return original
    memo[id(original)] = made, original
    if base is dict:
        dict.update(made, [(convert(key), convert(value)) for key, value in dict.items(original)])
    elif base in (list, set):
        base.__init__(made, map(convert, original))
    elif isinstance(original, BaseException):
        made.args = convert(original.args)
    slots = [getattr(ancestor, '__slots__', ()) for ancestor in cls.__mro__]
    slots = [name for names in slots for name in ([names] if isinstance(names, str) else names)]
    for name in list(getattr(original, '__dict__', ())) + slots:
        if hasattr(original, name):
            object.__setattr__(made, name, convert(getattr(original, name)))
    return made


def copy(original):
    if hasattr(type(original), '__copy__'):
        return original.__copy__()
    return _rebuild(original, lambda part: part, {})


def deepcopy(original, memo=None):
    memo = {} if memo is None else memo
    if original is None or type(original) in _IMMUTABLE:
        return original
    if id(original) in memo:
        return memo[id(original)][0]
    if hasattr(type(original), '__deepcopy__'):
        return memo.setdefault(id(original), (original.__deepcopy__(memo), original))[0]
    return _rebuild(original, lambda part: deepcopy(part, memo), memo)
