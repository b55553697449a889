"""Values as text, the way translated RPython writes them: True is 1, and 0.5 is 0.500000.

A function that imports a module keeps it from being loaded until a value of its kind is written.
"""
from kindling.intrinsics import (
    copy_items, elidable, generic, get_item, inline, intmask, is_a, new_like, oopspec, prim,
    set_item)


@inline
def to_str(value):
    if is_a(value, 'str'):
        return 'None' if value is None else value
    if is_a(value, 'int', 'bool'):
        return _int_to_str(intmask(value))
    return _other_to_str(value)


@generic
def _other_to_str(value):
    if is_a(value, 'none'):
        return 'None'
    if is_a(value, 'unsigned'):
        return _decimal_digits(intmask(value), 0)
    if is_a(value, 'wide_integer'):
        return value.decimal()
    if is_a(value, 'float'):
        return _float_to_str(value)
    if is_a(value, 'char', 'bytearray'):
        return _bytes_to_str(value)
    if is_a(value, 'unicode', 'unichar'):
        return 'None' if value is None else value.encode('ascii')
    return _describe(value)


def _float_to_str(value):
    from kindling.floats import format_float
    return format_float(value, 'f', 6)


@inline
def _bytes_to_str(value):
    from kindling.strings import widen
    return widen(value)


@inline
def _describe(value):
    from kindling.describing import describe
    return describe(value)


@inline
def to_repr(value):
    from kindling.describing import represent
    return represent(value)


@inline
def decimal(number):
    if is_a(number, 'float'):
        return _int_to_str(int(number))
    return to_str(number)


@inline
def character(value):
    if is_a(value, 'int', 'unsigned', 'bool'):
        return to_str(chr(intmask(value)))
    return to_str(value)


@inline
def unicode_character(code):
    return unichr(intmask(code))


@oopspec('str.from_int(n)')
@elidable
def _int_to_str(n):
    if n < 0:
        return _decimal_digits(-n, 1)
    return _decimal_digits(n, 0)


@elidable
def _decimal_digits(magnitude, signs):
    """The text of an unsigned magnitude. `signs` is 1 for a minus sign before it."""
    length = signs + 1
    tenth = prim('uint_div', magnitude, 10)
    power = 1
    while prim('uint_le', power, tenth):
        power *= 10
        length += 1
    text = new_like('', length)
    set_item(text, 0, ord('-'))
    while length > signs:
        length -= 1
        rest = prim('uint_div', magnitude, 10)
        set_item(text, length, ord('0') + magnitude - rest * 10)
        magnitude = rest
    return text


@inline
def radix(number, bits_per_digit, upper):
    return _with_sign(number, '', bits_per_digit, upper)


@inline
def to_hex(number):
    return _with_sign(number, '0x', 4, False)


@inline
def to_oct(number):
    return _with_sign(number, '0' if number else '', 3, False)


@inline
def to_bin(number):
    return _with_sign(number, '0b', 1, False)


@elidable
@generic
def _with_sign(number, prefix, bits_per_digit, upper):
    n = intmask(number)
    if not is_a(number, 'unsigned') and n < 0:
        return _binary_digits(-n, '-' + prefix, bits_per_digit, upper)
    return _binary_digits(n, prefix, bits_per_digit, upper)


def _binary_digits(magnitude, prefix, bits_per_digit, upper):
    digits = '0123456789ABCDEF' if upper else '0123456789abcdef'
    length = len(prefix) + prim('uint_div', 63 - prim('int_clz', magnitude | 1), bits_per_digit) + 1
    text = new_like('', length)
    copy_items(prefix, text, 0, 0, len(prefix))
    while length > len(prefix):
        length -= 1
        set_item(text, length, get_item(digits, magnitude & (1 << bits_per_digit) - 1))
        magnitude = prim('uint_shr', magnitude, bits_per_digit)
    return text
