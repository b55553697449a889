"""What `complex` makes of its arguments."""
from kindling.python3 import py
from kindling.python3.numbers.complexes import Complex
from kindling.python3.numbers.conversions import (
    is_convertible, literal_of, to_real, without_underscores)


def to_complex(real, imag):
    if isinstance(real, py.Str):
        if imag is not None:
            raise py.error('TypeError', "complex() can't take second arg if first is a string")
        return _parse(real)
    if isinstance(imag, py.Str):
        raise py.error('TypeError', "complex() second arg can't be a string")
    first = py.Int(0) if real is None else _through_special_method(real)
    if not isinstance(first, Complex) and not is_convertible(first):
        raise py.error('TypeError', "complex() first argument must be a string or a number, "
                       "not '%T'", first)
    if imag is None:
        return first if isinstance(first, Complex) else Complex(to_real(first), 0.0)
    if not isinstance(imag, Complex) and not is_convertible(imag):
        raise py.error('TypeError', "complex() second argument must be a number, not '%T'", imag)
    # The result is `first + imag * 1j`, with no zero added that could change the sign of another.
    x = first.real if isinstance(first, Complex) else to_real(first)
    y = imag.real if isinstance(imag, Complex) else to_real(imag)
    return Complex(x - imag.imag if isinstance(imag, Complex) else x,
                   y + first.imag if isinstance(first, Complex) else y)


def _through_special_method(obj):
    method = py.find_special(obj, u'__complex__')
    if method is None:
        return obj
    result = py.call(method)
    if not isinstance(result, Complex):
        raise py.error('TypeError', "__complex__ returned non-complex (type %T)", result)
    return result


def _parse(string):
    try:
        text = without_underscores(literal_of(string)).lower()
    except ValueError:
        raise py.error('ValueError', "could not convert string to complex: %R", string)
    if text.startswith('(') and text.endswith(')'):
        text = text[1:-1].strip()
    try:
        if len(text.split()) != 1:
            raise ValueError
        if not text.endswith('j'):
            return Complex(float(text), 0.0)
        start = len(text) - 1
        while start > 0 and (text[start] not in '+-' or text[start - 1] == 'e'):
            start -= 1
        factor = text[start:-1]
        if factor == '' or factor == '+' or factor == '-':
            factor += '1'
        return Complex(float(text[:start]) if start > 0 else 0.0, float(factor))
    except ValueError:
        raise py.error('ValueError', "complex() arg is a malformed string")
