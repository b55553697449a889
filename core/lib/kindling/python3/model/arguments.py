"""Matches the arguments of a call with a function's parameters, and says why they don't fit."""
from kindling.python3 import py
from rpython.rlib import jit
from rpython.rlib.objectmodel import dont_inline

_unchecked_ = True


@jit.unroll_safe
def match(function, signature, arguments, keywords):
    """The values of all parameters. A built-in function gets None for one that is left out."""
    given = len(arguments) if keywords is None else len(arguments) - len(keywords)
    count = len(signature.names)
    values = [None] * signature.size
    taken = min(given, signature.positional)
    for index in range(taken):
        values[index] = arguments[index]
    if signature.has_rest:
        values[count] = py.Tuple(arguments[taken:given])
    named = None
    if signature.has_named and (keywords is not None or not function.is_builtin):
        named = values[signature.size - 1] = py.Dict()
    if keywords is not None:
        for index in range(len(keywords)):
            _place(function, signature, values, named, keywords, index, arguments[given + index])
    if given > taken and not signature.has_rest:
        raise _too_many(function, given, values)
    defaults = function.defaults
    for index in range(taken, count):
        if values[index] is None:
            if defaults is None or defaults[index] is None:
                raise _too_few(function, given, values)
            if not function.is_builtin:
                values[index] = defaults[index]
    return values


@jit.elidable
def _position(signature, text):
    for index in range(len(signature.names)):
        if signature.names[index] == text:
            return index
    return -1


def _place(function, signature, values, named, keywords, index, value):
    keyword = keywords[index]
    position = _position(signature, keyword.value)
    if position >= signature.positional_only:
        if values[position] is not None:
            raise _given_twice(function, keyword, position)
        values[position] = value
    elif named is not None:
        named.store(keyword, value)
    else:
        raise _unexpected(function, keyword, keywords)


def _error(template, function, first=u'', second=u''):
    return py.error('TypeError', template, function.qualified_name(), first, second)


@dont_inline
def _given_twice(function, keyword, position):
    if function.is_builtin:
        return _error("argument for %s() given by name ('%s') and position (%s)", function,
                      keyword.value, u'%d' % (position + 1 - _receivers(function)))
    return _error("%s() got multiple values for argument '%s'", function, keyword.value)


@dont_inline
def _unexpected(function, keyword, keywords):
    signature = function.code.signature
    if function.is_builtin:
        if signature.positional_only == len(signature.names):
            return _error("%s() takes no keyword arguments", function)
        return py.error('TypeError', "%R is an invalid keyword argument for %s()", keyword,
                        _short_name(function))
    misused = [it.value for it in keywords
               if 0 <= _position(signature, it.value) < signature.positional_only]
    if misused:
        return _error("%s() got some positional-only arguments passed as keyword arguments: '%s'",
                      function, u', '.join(misused))
    return _error("%s() got an unexpected keyword argument '%s'", function, keyword.value)


def _counted(count, noun):
    return u'%d %s%s' % (count, noun, u'' if count == 1 else u's')


def _required(function):
    """How many of the positional parameters have no default."""
    count = function.code.signature.positional
    while function.defaults is not None and count and function.defaults[count - 1] is not None:
        count -= 1
    return count


@dont_inline
def _too_many(function, given, values):
    if function.is_builtin:
        return _miscounted(function, given)
    signature = function.code.signature
    least, most = _required(function), signature.positional
    takes = _counted(most, u'positional argument')
    if least < most:
        takes = u'from %d to %d positional arguments' % (least, most)
    by_keyword = len([it for it in values[most:len(signature.names)] if it is not None])
    got = u'%d %s' % (given, u'was' if given == 1 else u'were')
    if by_keyword:
        got = u'%s (and %s) were' % (_counted(given, u'positional argument'),
                                     _counted(by_keyword, u'keyword-only argument'))
    return _error("%s() takes %s but %s given", function, takes, got)


@dont_inline
def _too_few(function, given, values):
    if function.is_builtin:
        return _miscounted(function, given)
    signature, defaults = function.code.signature, function.defaults
    kind, names = u'positional', []
    for index in range(len(signature.names)):
        if index == signature.positional:
            if names:
                break
            kind = u'keyword-only'
        if values[index] is None and (defaults is None or defaults[index] is None):
            names.append(u"'%s'" % signature.names[index])
    count = _counted(len(names), u'required %s argument' % kind)
    if len(names) > 1:
        names[-1] = u'and ' + names[-1]
    return _error("%s() missing %s: %s", function, count,
                  (u', ' if len(names) > 2 else u' ').join(names))


def _receivers(function):
    return int(function.code.owner is not None)


def _short_name(function):
    code = function.code
    return code.owner.name if code.owner is not None and _constructs(function) else code.name


def _constructs(function):
    code = function.code
    return code.is_constructor or code.name == u'__new__' or code.name == u'__init__'


def _miscounted(function, given):
    """CPython's words, which depend on how many arguments the built-in function takes."""
    signature, receivers = function.code.signature, _receivers(function)
    least, most = _required(function) - receivers, signature.positional - receivers
    given -= receivers
    if given < 0:
        return _error("unbound method %s() needs an argument", function)
    name = _short_name(function)
    if signature.positional_only < len(signature.names) and not signature.has_rest:
        if given > most == 0:
            return py.error('TypeError', "%s() takes no positional arguments", name)
        if given > most:
            return py.error('TypeError', "%s() takes at most %s (%d given)", name,
                            _counted(most, u'argument'), given)
        if given + receivers >= signature.positional_only:
            return py.error('TypeError', "%s() missing required argument '%s' (pos %d)", name,
                            signature.names[given + receivers], given + 1)
    elif least == most and most <= 1 and not signature.has_rest and not _constructs(function):
        return _error("%s() takes %s (%s given)", function,
                      u'exactly one argument' if most else u'no arguments', u'%d' % given)
    bound = u'at least ' if given < least else u'at most '
    return py.error('TypeError', "%s expected %s%s, got %d", name,
                    u'' if least == most and not signature.has_rest else bound,
                    _counted(least if given < least else most, u'argument'), given)
