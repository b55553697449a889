"""What an interpreter tells its JIT. docs/jit.md describes each hint."""
from kindling import intrinsics
from kindling.intrinsics import (
    assert_green, copy_function, generic, host, inline, jit_debug, oopspec, promote,
    record_exact_class, sample, we_are_jitted, we_are_translated)

isconstant = intrinsics.is_constant
isvirtual = intrinsics.is_virtual
conditional_call = intrinsics.call_if
conditional_call_elidable = intrinsics.call_if_zero

PARAMETERS = {
    'threshold': 1039, 'function_threshold': 1619, 'trace_eagerness': 40, 'trace_limit': 6000,
    'inlining': 1, 'max_unroll_recursion': 2, 'enable_opts': 'all', 'decay': 40,
    'loop_longevity': 1000, 'retrace_limit': 0, 'max_retrace_guards': 15, 'max_unroll_loops': 0,
    'disable_unrolling': 200, 'vec': 0, 'vec_all': 0, 'vec_cost': 0,
}


class JitHookInterface(object):
    """Programs may derive from this, but a policy that is given one is refused."""


class Counters(object):
    """Only hooks read these, and hooks are refused. A target may still import the name."""


class JitHintError(Exception):
    """A hint is misused."""


# Functions

def elidable(func):
    """Promises that equal arguments give equal results, so a trace may drop or reuse a call."""
    func._elidable_function_ = True
    return func


def dont_look_inside(func):
    if getattr(func, '_jit_unroll_safe_', False):
        raise TypeError("%s can't be both unroll_safe and dont_look_inside" % func.__name__)
    func._jit_look_inside_ = False
    return func


def look_inside(func):
    func._jit_look_inside_ = True
    return func


def unroll_safe(func):
    if not getattr(func, '_jit_look_inside_', True):
        raise TypeError("%s can't be both unroll_safe and dont_look_inside" % func.__name__)
    func._jit_unroll_safe_ = True
    return func


def loop_invariant(func):
    func._jit_loop_invariant_ = True
    return dont_look_inside(func)


def not_in_trace(func):
    func._jit_not_in_trace_ = True
    return func


def _parameters(func):
    code = func.func_code
    if code.co_flags & 8:
        raise TypeError("%s takes **keywords, which RPython does not have" % func.__name__)
    names = list(code.co_varnames[:code.co_argcount])
    if code.co_flags & 4:
        names.append('*' + code.co_varnames[code.co_argcount])
    return names


def _wrapper(func, body, **names):
    """A function that is called and specialized like `func`. ARGS in the body is its arguments."""
    source = 'def wrapper(ARGS):\n' + body
    exec source.replace('ARGS', ', '.join(_parameters(func))) in names
    wrapper = names['wrapper']
    wrapper.__name__ = func.__name__
    wrapper.__doc__ = func.__doc__
    wrapper.func_defaults = func.func_defaults
    if hasattr(func, '_annspecialcase_'):
        wrapper._annspecialcase_ = func._annspecialcase_
    return wrapper


def elidable_promote(promote_args='all'):
    """Elidable, and promotes all arguments, or those at the positions in a text like '0,2'."""
    def decorate(func):
        names = [name for name in _parameters(func) if name[0] != '*']
        if promote_args != 'all':
            names = [names[int(position)] for position in promote_args.split(',')]
        body = ''.join(['    %s = _promote_(%s)\n' % (name, name) for name in names])
        body += '    return _function_(ARGS)\n'
        return _wrapper(func, body, _promote_=promote, _function_=elidable(func))
    return decorate


purefunction = elidable
purefunction_promote = elidable_promote

_CHOOSE_A_COPY = '''\
    if _we_are_jitted_() and _predicate_(ARGS):
        return _traced_(ARGS)
    return _called_(ARGS)
'''


def look_inside_iff(predicate):
    """A trace goes through the function, and its loops, only if the predicate holds."""
    def decorate(func):
        # Each is called from one place, so it gets a copy for each copy of the wrapper.
        traced, called, test = [copy_function(f, f.__name__) for f in (func, func, predicate)]
        for copy in traced, called, test:
            copy.__dict__.setdefault('_annspecialcase_', 'specialize:call_location')
        traced.__dict__.pop('oopspec', None)
        traced._jit_unroll_safe_ = traced._jit_look_inside_ = True
        traced._elidable_function_ = False
        called._jit_unroll_safe_ = called._jit_look_inside_ = False
        return _wrapper(func, _CHOOSE_A_COPY, _we_are_jitted_=we_are_jitted, _predicate_=test,
                        _traced_=traced, _called_=called)
    return decorate


# Values

def hint(x, promote=False, promote_string=False, promote_unicode=False, access_directly=False,
         fresh_virtualizable=False, force_virtualizable=False, **others):
    """A fresh virtualizable needs no more than `access_directly`: the JIT sees it being made. As in
    RPython, a hint that the JIT does not know means nothing."""
    if promote:
        x = intrinsics.promote(x)
    if promote_string or promote_unicode:
        x = _promote_text(x)
    if force_virtualizable:
        intrinsics.force_virtualizable(x)
    if access_directly:
        x = intrinsics.access_directly(x)
    return x
hint._annspecialcase_ = 'specialize:call_location'
hint._always_inline_ = hint._drops_keywords_ = True


@inline
def _promote_text(text):
    if we_are_jitted():
        return _guard_text(text)
    return text


@unroll_safe
@generic
def _guard_text(text):
    # When the guard fails, the next round samples again.
    while True:
        constant = sample(text)
        if constant == text:
            return constant


promote_string = promote_unicode = _promote_text


@inline
def record_exact_value(value, const_value):
    """Advice that the JIT does not use."""


@inline
def record_known_result(result, func, *args):
    """Advice that the JIT does not use."""


@inline
def loop_unrolling_heuristic(lst, size, cutoff=2):
    return size == 0 or (isconstant(size) and (isvirtual(lst) or size <= cutoff))


def current_trace_length():
    """While recording, the ops so far, as a constant of the trace. Elsewhere it is -1."""
    return _trace_length() if we_are_jitted() else -1


@dont_look_inside
@oopspec('jit.trace_length()')
def _trace_length():
    """A call that the recorder answers itself. The result must not be a constant, or the call would
    be folded away."""
    return int(we_are_jitted()) - 1


def jit_callback(name):
    """Makes a function the portal of a driver of its own."""
    def decorate(func):
        driver = JitDriver(greens=[], reds='auto', name=name, get_printable_location=lambda: name)

        def portal(*args):
            driver.jit_merge_point()
            return func(*args)
        return copy_function(portal, func.__name__)
    return decorate


def enter_portal_frame(unique_id):
    """For RPython's profiler."""


def leave_portal_frame():
    """For RPython's profiler."""


# Drivers

class JitDriver(object):
    """Names the variables of an interpreter's loop: greens say where in the guest program it is,
    and reds are all the others."""

    def __init__(self, greens=None, reds=None, virtualizables=None, get_jitcell_at=None,
                 set_jitcell_at=None, get_printable_location=None, confirm_enter_jit=None,
                 can_never_inline=None, should_unroll_one_iteration=None, name='jitdriver',
                 check_untranslated=True, vectorize=False, get_unique_id=None, is_recursive=False,
                 get_location=None):
        """The arguments that are not kept tune machinery that Kindling does not have, or feed
        RPython's profilers. Any portal may be recursive."""
        if reds is None:
            reds = getattr(self, 'reds', None)
        self.name = name
        self.autoreds = reds == 'auto'
        greens = self._names('greens', greens)
        self.greens = [green for green in greens if '.' not in green]
        self.green_fields = [green for green in greens if '.' in green]
        self.reds = [] if self.autoreds else self._names('reds', reds)
        self.virtualizables = self._names('virtualizables', virtualizables or
                                          getattr(self, 'virtualizables', []))
        self.get_printable_location = get_printable_location
        self.should_unroll_one_iteration = should_unroll_one_iteration
        self.can_never_inline = can_never_inline
        self.confirm_enter_jit = confirm_enter_jit
        self._check()

    def _names(self, role, names):
        if names is None:
            names = getattr(self, role, None)
        if not isinstance(names, (list, tuple)) or not all([isinstance(n, str) for n in names]):
            raise JitHintError("JitDriver needs %s=[...], a list of the names of variables" % role)
        return list(names)

    def _check(self):
        variables = self.greens + self.reds
        for name in variables:
            if variables.count(name) > 1:
                raise JitHintError("'%s' is listed twice among the greens and reds" % name)
        for field in self.green_fields:
            if field.partition('.')[0] not in self.reds:
                raise JitHintError("the owner of the green field '%s' must be a red" % field)
        if self.autoreds and self.confirm_enter_jit is not None:
            raise JitHintError("confirm_enter_jit takes the reds, so they can't be 'auto'")
        if len(self.virtualizables) > 1:
            raise JitHintError("a JitDriver can have only one virtualizable")
        for name in self.virtualizables:
            if name not in self.reds:
                raise JitHintError("the virtualizable '%s' must be listed among the reds" % name)
        for role in ('get_printable_location', 'should_unroll_one_iteration', 'can_never_inline',
                     'confirm_enter_jit'):
            if getattr(self, role) is not None and not callable(getattr(self, role)):
                raise JitHintError("%s must be a function of the greens" % role)

    def _freeze_(self):
        return True

    jit_merge_point = intrinsics.jit_merge_point
    can_enter_jit = intrinsics.can_enter_jit
    loop_header = intrinsics.can_enter_jit


class TraceLimitTooHigh(Exception):
    """Never raised: a trace may be of any length."""


@inline
def set_param(driver, name, value):
    """Parameters are shared by all drivers."""
    _set_params(name + '=' + str(value))


def set_param_to_default(driver, name):
    _set_params(name + '=' + _default(name))
set_param_to_default._annspecialcase_ = 'specialize:arg(0,1)'


def _default(name):
    return str(PARAMETERS[name])
_default._annspecialcase_ = 'specialize:memo'


@inline
def set_user_param(driver, text):
    """Takes 'off', 'default' or 'name=value,...', and raises ValueError for anything else."""
    _set_params(text)


@dont_look_inside
def _set_params(text):
    if we_are_translated() and host('jit_set_params', text) != 0:
        raise ValueError


# Virtual references

class InvalidVirtualRef(Exception):
    """A virtual reference was first called after `virtual_ref_finish`."""


class VirtualRef(object):
    """Being a virtualizable lets its referent stay virtual while the reference itself escapes.

    There is one class, so the referents in one program need a common base class."""

    _virtualizable_ = ['referent']

    def __init__(self, referent, forced, is_lazy):
        self = intrinsics.access_directly(self)
        self.referent = referent
        self.forced = forced
        self.is_lazy = is_lazy

    def __call__(self):
        referent = self.referent
        if referent is None and not self.forced:
            raise InvalidVirtualRef
        self.forced = True
        return referent

    @property
    def virtual(self):
        """As in RPython, a translated program has no virtual references but those of its traces."""
        return self.is_lazy and not self.forced


def virtual_ref(x):
    return VirtualRef(x, False, we_are_jitted() or not we_are_translated())


def virtual_ref_finish(vref, x):
    if not vref.forced:
        vref.referent = None


def non_virtual_ref(x):
    return VirtualRef(x, True, False)


vref_None = non_virtual_ref(None)
