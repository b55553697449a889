"""Declared types of functions. Inference takes each argument, and the result, as its declared type."""
_TAKES_STAR = 4


def signature(*paramtypes, **kwargs):
    if 'returns' not in kwargs:
        raise TypeError("a signature needs `returns`")

    def decorate(function):
        code = function.func_code
        if len(paramtypes) != code.co_argcount and not code.co_flags & _TAKES_STAR:
            raise TypeError("`%s` has %d parameters, and its signature has %d" % (
                function.__name__, code.co_argcount, len(paramtypes)))
        function._signature_ = paramtypes, kwargs['returns']
        function._annenforceargs_ = tuple(map(_declaration, paramtypes))
        function._annenforceresult_ = _declaration(kwargs['returns'])
        return function
    return decorate


def _declaration(declared):
    """The type's declaration, in the form that `enforceargs` takes."""
    return getattr(declared, 'declaration', None)


def finishsigs(cls):
    """`types.self()` needs no finishing, since a method's receiver is always of its class."""
    return cls
