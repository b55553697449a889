"""`int` of a number."""
from kindling.python3 import py
from kindling.python3.numbers.floats import Float, truncated
from kindling.python3.numbers.integers import Integer, plain


def number_to_integer(number):
    """An exact `int` through `__int__` or `__index__`, or None if the object has neither."""
    if py.is_mentioned('__int__') and number.is_customizable:
        method = py.find_special(number, u'__int__')
        if method is not None:
            number = py.call(method)
            if not isinstance(number, Integer):
                raise py.error('TypeError', "__int__ returned non-int (type %T)", number)
    if isinstance(number, Float):
        return truncated(number.value)
    return plain(py.index(number)) if py.is_index(number) else None
