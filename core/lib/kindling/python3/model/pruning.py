"""Leaves out the built-in definitions that a program never names, which start-up would pay for."""
from kindling.python3 import py
from kindling.python3.model.names import is_attribute_mentioned, is_mentioned

# The special methods that the run time itself may look for, and for those that only one function
# looks for, the name of that.
_ALWAYS = frozenset('''__new__ __init__ __getattr__ __getattribute__ __str__ __repr__ __missing__
    __index__ __int__ __float__ __class_getitem__ __mro_entries__ __set_name__ __len__ __iter__
    __getitem__ __call__ __contains__ __eq__ __hash__ __bool__ __format__ __next__ __get__
    __setitem__ __delitem__'''.split())
_WANTED_BY = {
    '__reversed__': 'reversed', '__round__': 'round', '__floor__': 'floor', '__ceil__': 'ceil',
    '__trunc__': 'trunc', '__complex__': 'complex', '__bytes__': 'bytes', '__dir__': 'dir',
    '__dict__': 'vars', '__length_hint__': 'length_hint', '__fspath__': 'open',
}


def keeps(left_out, text):
    if text in _ALWAYS or is_attribute_mentioned(text) or (
            text in _WANTED_BY and is_mentioned(_WANTED_BY[text])):
        return True
    left_out.append(text)
    return False


def check_not_left_out(obj, text):
    """Ends the run if an attribute is missing only because its name was not foreseen."""
    if isinstance(obj, py.Module):
        _check(obj.left_out, text)
    for cls in (obj if isinstance(obj, py.Type) else py.type_of(obj)).mro:
        _check(cls.left_out, text)


def _check(left_out, text):
    for name in left_out:
        if len(name) == len(text) and name.decode('latin-1') == text:
            py.unsupported(u"the attribute `%s`, whose name was computed; write that name out "
                           u"anywhere in the program" % text)
