"""Making and naming functions at import time."""
from kindling.intrinsics import copy_function


def func_with_new_name(func, newname, globals=None):
    """A copy of the function, which is typed apart from the original."""
    if globals is None:
        copy = copy_function(func, newname)
    else:
        copy = type(func)(func.func_code, globals, newname, func.func_defaults, func.func_closure)
        copy.__dict__.update(func.__dict__)
    copy.__doc__ = func.__doc__
    return copy


def func_renamer(newname):
    return lambda func: func_with_new_name(func, newname)


def with_name(name):
    def decorate(func):
        func.__name__ = name
        return func
    return decorate


def valid_identifier(stuff):
    name = ''.join([c if c.isalnum() else '_' for c in str(stuff)])
    return '_' + name if not name or name[0].isdigit() else name


def compile2(source, filename='<generated>', mode='exec', flags=0, dont_inherit=0):
    return compile(source, filename, mode)
