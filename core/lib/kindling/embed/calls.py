"""The code around each export and extern, and the entry point that leads a host's call to its export."""
from _abi import CALLED, CALLED_MAIN, CALLED_RELEASE, FIRST_EXPORT, MAILBOX, MAILBOX_SLOTS
from kindling import startup
from kindling.embed import handles, values
from kindling.intrinsics import host, raw_load, raw_store, we_are_translated
from rpython.rlib.unroll import unrolling_iterable

# The answers of `call_extern`. It never gives the last.
RETURNED, FAILED, REENTERED = range(3)
_TAKES_ANY = 4 | 8

_declared = {'export': [], 'extern': []}
_made = {}


class HostError(Exception):
    """An extern has failed. `message` and `traceback` are the host's."""

    def __init__(self, message, traceback=''):
        Exception.__init__(self, message)
        # The report of an uncaught exception leaves out fields that are named so.
        setattr(self, '$message', message)
        setattr(self, '$traceback', traceback)

    message = property(lambda self: getattr(self, '$message'))
    traceback = property(lambda self: getattr(self, '$traceback'))


class Prototype(object):
    def __init__(self, role, function, name, params, result):
        if not hasattr(function, 'func_defaults'):
            raise TypeError("`%s` is for a function, not a %s" % (role, type(function).__name__))
        code = function.func_code
        self.function, self.name = function, name or function.__name__
        self.names, self.params, self.result = code.co_varnames[:code.co_argcount], params, result
        if not isinstance(self.name, str):
            raise TypeError("the `name` of an %s must be a str" % role)
        if code.co_flags & _TAKES_ANY:
            raise TypeError("`%s` can't take `*` or `**` parameters as an %s" % (self.name, role))
        if len(params) != len(self.names):
            raise TypeError("`%s` has %d parameters, and `@%s(...)` declares the types of %d" % (
                self.name, len(self.names), role, len(params)))
        if len(params) > MAILBOX_SLOTS:
            raise TypeError("an %s can have up to %d parameters" % (role, MAILBOX_SLOTS))
        if any(other.name == self.name for other in _declared[role]):
            raise TypeError("there is already an %s `%s`: give this one a `name=`" % (role, self.name))

    def define(self, params, lines, **names):
        """A function in whose lines `_receive0` and the like are those of the first parameter, and
        `_receive` is the result's. `{0}` repeats a line for each parameter."""
        scope = dict(names, _load=raw_load, _store=raw_store)
        for suffix, crossing in list(enumerate(self.params)) + [('', self.result)]:
            for step in 'receive', 'prepare', 'send':
                scope['_%s%s' % (step, suffix)] = getattr(crossing, step)
        slots = [(index, MAILBOX + 8 * index, name) for index, name in enumerate(self.names)]
        body = [line.format(*slot) for line in lines for slot in (slots if '{0}' in line else [()])]
        exec 'def _call(%s):\n    %s\n' % (', '.join(params), '\n    '.join(body)) in scope
        scope['_call'].__name__ = self.function.__name__
        return scope['_call']


def add_export(prototype):
    function = prototype.function
    if prototype.result.declared is not None:
        function._annenforceresult_ = prototype.result.declared
    # Every slot is read before a string is made, which may run a finalizer that calls the host.
    prototype.wrapper = prototype.define([], [
        "_bits{0} = _load('i64', {1})",
        "_value{0} = _receive{0}(_bits{0})",
        "return _send(_prepare(_function(%s)))" % ', '.join(
            '_value%d' % index for index in range(len(prototype.params))),
    ], _function=function)
    _declared['export'].append(prototype)
    return function


def add_extern(prototype):
    def refuse():
        raise RuntimeError("the extern `%s` can't be called at import time" % prototype.name)
    wrapper = prototype.define(prototype.names, [
        "if not _we_are_translated(): _refuse()",
        "_ready{0} = _prepare{0}({2})",
        "_store('i64', {1}, _send{0}(_ready{0}))",
        "return _receive(_call_extern(%d))" % len(_declared['extern']),
    ], _call_extern=_call_extern, _we_are_translated=we_are_translated, _refuse=refuse)
    wrapper.func_defaults, wrapper.__doc__ = prototype.function.func_defaults, prototype.function.__doc__
    wrapper._annenforceargs_ = tuple(param.declared for param in prototype.params)
    _declared['extern'].append(prototype)
    return wrapper


def _call_extern(index):
    has_failed = _ask_host(index) == FAILED
    first, second = raw_load('i64', MAILBOX), raw_load('i64', MAILBOX + 8)
    if has_failed:
        raise HostError(values.receive_text(first), values.receive_text(second))
    return first


def _ask_host(index):
    """The host may call any export before it answers. The call here tells that to every analysis, so
    callers keep their roots, forget what exports write, and check the stack."""
    answer = host('call_extern', index)
    if answer == REENTERED:
        _dispatcher()(raw_load('i64', CALLED))
    return answer
_ask_host._dont_inline_ = True


def _dispatcher():
    if not _made:
        wrappers = [prototype.wrapper for prototype in _declared['export']]
        exports, release = unrolling_iterable(enumerate(wrappers, FIRST_EXPORT)), handles.releaser()

        def dispatch(called):
            for number, wrapper in exports:
                if called == number:
                    return wrapper()
            if called == CALLED_RELEASE:
                release(raw_load('i64', MAILBOX))
            return 0
        dispatch._dont_inline_ = True
        _made['dispatch'] = dispatch
    return _made['dispatch']
_dispatcher._annspecialcase_ = 'specialize:memo'


def around(entry):
    """The entry point of a program with an interface. `entry` is its own, or None."""
    def serve_host():
        called = raw_load('i64', CALLED)
        if entry is not None and called == CALLED_MAIN:
            return startup.main(entry)
        return _dispatcher()(called)
    return serve_host


def interface():
    """The exports, the externs and the classes as tuples, for the translator."""
    classes = handles.classes()

    def type_of(crossing):
        kind = crossing.kind
        return classes.index(kind) if kind in classes else kind, crossing.is_optional

    def row(prototype):
        params = zip(prototype.names, map(type_of, prototype.params))
        return prototype.name, params, type_of(prototype.result)
    parents = [handles.parent_of(cls) for cls in classes]
    return map(row, _declared['export']), map(row, _declared['extern']), [
        (cls.__name__, parent and classes.index(parent)) for cls, parent in zip(classes, parents)]
