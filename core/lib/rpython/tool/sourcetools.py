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


def has_varargs(func):
    return getattr(func, 'func_code', func).co_flags & 4 != 0


def has_varkeywords(func):
    return getattr(func, 'func_code', func).co_flags & 8 != 0


def compile_template(source, resultname):
    """Runs lines that see the caller's variables, and gives what they define under the name."""
    import sys
    from py.code import Source
    caller = sys._getframe(1)
    text = '\n'.join(source) if hasattr(source, '__iter__') else str(source)
    variables = {} if caller.f_locals is caller.f_globals else caller.f_locals
    scope = {}
    exec 'def template(%s):\n%s\n    return %s\n' % (
        ', '.join(variables), Source(text).indent(), resultname) in caller.f_globals, scope
    return scope['template'](**variables)


def rpython_wrapper(f, template, templateargs=None, **globaldict):
    """The function that the template defines, given the `name`, `arglist` and `original` of `f`."""
    from py.code import Source
    name, code = f.__name__, f.func_code
    globaldict[name + '_original'] = f
    exec Source(template.format(
        name=name, original=name + '_original',
        arglist=', '.join(code.co_varnames[:code.co_argcount]),
        **templateargs or {})).compile() in globaldict
    wrapper = globaldict[name]
    wrapper.func_defaults = f.func_defaults
    wrapper.__dict__.update(f.__dict__)
    return wrapper
