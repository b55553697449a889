"""Declared types of functions. They are not enforced: inference finds types from the calls."""


def signature(*paramtypes, **kwargs):
    if 'returns' not in kwargs:
        raise TypeError("a signature needs `returns`")

    def decorate(function):
        function._signature_ = paramtypes, kwargs['returns']
        return function
    return decorate


def finishsigs(cls):
    return cls
