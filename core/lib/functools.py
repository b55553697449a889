"""Functions that work on functions."""

reduce = reduce

WRAPPER_ASSIGNMENTS = ('__module__', '__name__', '__doc__')
WRAPPER_UPDATES = ('__dict__',)


def update_wrapper(wrapper, wrapped, assigned=WRAPPER_ASSIGNMENTS, updated=WRAPPER_UPDATES):
    for name in assigned:
        setattr(wrapper, name, getattr(wrapped, name))
    for name in updated:
        getattr(wrapper, name).update(getattr(wrapped, name, {}))
    return wrapper


def wraps(wrapped, assigned=WRAPPER_ASSIGNMENTS, updated=WRAPPER_UPDATES):
    return lambda wrapper: update_wrapper(wrapper, wrapped, assigned, updated)


class partial(object):
    def __init__(*args, **keywords):
        self = args[0]
        self.func, self.args, self.keywords = args[1], args[2:], keywords

    def __call__(*args, **keywords):
        self = args[0]
        return self.func(*self.args + args[1:], **dict(self.keywords, **keywords))


def cmp_to_key(compare):
    class Key(object):
        def __init__(self, obj):
            self.obj = obj

        def __cmp__(self, other):
            return compare(self.obj, other.obj)
    return Key


def total_ordering(cls):
    """Completes the comparisons of a class that has `__eq__` and one of the others."""
    def lt(a, b):
        return a.__lt__(b)

    def le(a, b):
        return a.__le__(b)

    def gt(a, b):
        return a.__gt__(b)

    def ge(a, b):
        return a.__ge__(b)

    for name, test, turned, toggled, opposite in [
        ('__lt__', lt, '__gt__', '__le__', '__ge__'),
        ('__le__', le, '__ge__', '__lt__', '__gt__'),
        ('__gt__', gt, '__lt__', '__ge__', '__le__'),
        ('__ge__', ge, '__le__', '__gt__', '__lt__'),
    ]:
        if hasattr(cls, name):
            break
    else:
        raise ValueError("must define at least one ordering operation: < > <= >=")
    strict = name in ('__lt__', '__gt__')

    def with_equality_toggled(a, b):
        return test(a, b) or a == b if strict else test(a, b) and not a == b

    for name, method in [
        (toggled, with_equality_toggled),
        (opposite, lambda a, b: not test(a, b)),
        (turned, lambda a, b: not with_equality_toggled(a, b)),
    ]:
        if not hasattr(cls, name):
            setattr(cls, name, method)
    return cls
