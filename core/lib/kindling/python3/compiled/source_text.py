"""`eval`, `exec` and `compile`, in a branch that a run may never take."""
from kindling.python3 import py
from kindling.python3.model import gateway
from kindling.python3.model.functions import BuiltinFunction


def _number(text):
    """The value of a literal number, which takes no compiler, or None."""
    if not isinstance(text, py.Str) or not text.value or text.value[0] not in u'0123456789.':
        return None
    is_whole = not text.value.strip(u'0123456789_ ')
    try:
        return py.call(py.INT, text, py.Int(0)) if is_whole else py.call(py.FLOAT, text)
    except py.Raised:
        return None


def without_compiler(name):
    """A builtin that ends the run."""
    what = u'`%s`, since Kindling compiles a program before it runs' % name
    is_eval = name == 'eval'

    def refuse(rest, named):
        return (_number(rest.items[0]) if is_eval and rest.items else None) or py.unsupported(what)
    return BuiltinFunction(*gateway.describe(refuse, name, '*rest, **named'))
