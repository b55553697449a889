"""What `int` and `float` make of their arguments."""
from kindling import narrow_text
from kindling.intrinsics import elidable
from kindling.python3 import py
from kindling.python3.numbers.floats import is_real, truncated
from kindling.python3.numbers.integers import DIGIT_LIMIT, Int, new_long
from kindling.python3.numbers.truncation import number_to_integer
from kindling.python3.text import properties
from rpython.rlib.rbigint import NULLRBIGINT

# Below this, a value stays an int when one more digit of any base is added.
_ROOM_FOR_DIGIT = 1 << 56


def to_integer(x, base):
    if x is None:
        if base is not None:
            raise py.error('TypeError', "int() missing string argument")
        return Int(0)
    radix = 10
    if base is not None:
        radix = py.to_clamped_index(base)
        if radix != 0 and not 2 <= radix <= 36:
            raise py.error('ValueError', "int() base must be >= 2 and <= 36, or 0")
    elif type(x) is Int:
        return x
    elif type(x) is py.Float:
        return truncated(x.value)
    elif type(x) is not py.Str:
        integer = number_to_integer(x)
        if integer is None and py.is_mentioned('__trunc__'):
            integer = _through_trunc(x)
        if integer is not None:
            return integer
    text = literal_of(x)
    if text is None and base is not None:
        raise py.error('TypeError', "int() can't convert non-string with explicit base")
    if text is None:
        raise py.error('TypeError', "int() argument must be a string, a bytes-like object or a "
                       "real number, not '%T'", x)
    integer = _parse_integer(text, radix)
    if integer is None:
        raise py.error('ValueError', "invalid literal for int() with base %d: %s", radix,
                       py.repr(x.as_bytes() if isinstance(x, py.Buffer) else x)[:200])
    return integer


def _through_trunc(x):
    method = py.find_special(x, u'__trunc__')
    if method is None:
        return None
    result = py.call(method)
    if not py.is_index(result):
        raise py.error('TypeError', "__trunc__ returned non-Integral (type %T)", result)
    return py.index(result).pos()


def literal_of(x):
    """The text of a string or of bytes, in ASCII and with no space around it. Or else None."""
    if isinstance(x, py.Buffer):
        return x.data().strip()
    if not isinstance(x, py.Str):
        return None
    text = narrow_text.encode(x.value, 128)
    if text is None:
        text = ''.join([_in_ascii(ord(char)) for char in x.value])
    return text.strip()


def _in_ascii(code):
    if code < 128:
        return chr(code)
    digit = properties.decimal_value(code)
    return chr(ord('0') + digit) if digit >= 0 else ' ' if properties.is_space(code) else '?'


def digit_value(char):
    """36 for what is a digit in no base."""
    if '0' <= char <= '9':
        return ord(char) - ord('0')
    return (ord(char) | 32) - ord('a') + 10 if properties.is_ascii_letter(ord(char)) else 36


def _parse_integer(text, base):
    """None if the text is no integer."""
    sign = -1 if text.startswith('-') else 1
    start = int(sign < 0 or text.startswith('+'))
    has_zero = start < len(text) and text[start] == '0'
    marker = chr(ord(text[start + 1]) | 32) if has_zero and start + 1 < len(text) else ' '
    announced = 16 if marker == 'x' else 8 if marker == 'o' else 2 if marker == 'b' else 0
    must_be_zero = base == 0 and announced == 0 and has_zero
    base = base or announced or 10
    if base == announced:
        start += 3 if text.startswith('_', start + 2) else 2
    small = count = 0
    is_digit_due = True
    for i in range(start, len(text)):
        digit = digit_value(text[i])
        if digit >= base and (is_digit_due or text[i] != '_') or must_be_zero and 0 < digit < base:
            return None
        is_digit_due = digit >= base
        if not is_digit_due:
            count += 1
            small = small * base + digit if 0 <= small < _ROOM_FOR_DIGIT else -1
    if is_digit_due:
        return None
    if base & base - 1 and 0 < DIGIT_LIMIT.value < count:
        raise py.error('ValueError', "Exceeds the limit (%d digits) for integer string conversion: "
                       "value has %d digits; use sys.set_int_max_str_digits() to increase the "
                       "limit", DIGIT_LIMIT.value, count)
    return Int(sign * small) if small >= 0 else new_long(_parse_long(text[start:], base, sign))


@elidable
def _parse_long(digits, base, sign):
    """Horner's rule, which is far less to translate than `rbigint`'s own parser."""
    result, chunk, weight = NULLRBIGINT, 0, 1
    for char in digits:
        if weight >= _ROOM_FOR_DIGIT:
            result, chunk, weight = result.int_mul(weight).int_add(chunk), 0, 1
        if char != '_':
            chunk, weight = chunk * base + sign * digit_value(char), weight * base
    return result.int_mul(weight).int_add(chunk)


def is_convertible(x):
    """Whether `py.to_float` takes the object."""
    return is_real(x) or py.is_index(x) or py.find_special(x, u'__float__') is not None


def to_real(x):
    if type(x) is Int:
        return float(x.value)
    if type(x) is not py.Str and is_convertible(x):
        if isinstance(x, py.Float) and py.is_mentioned('__float__') and x.is_customizable:
            return _own_float(x)
        return py.to_float(x)
    text = literal_of(x)
    if text is None:
        raise py.error('TypeError', "float() argument must be a string or a real number, not '%T'",
                       x)
    try:
        return float(without_underscores(text))
    except ValueError:
        raise py.error('ValueError', "could not convert string to float: %R", x)


def _own_float(x):
    """`py.to_float` passes over the `__float__` of a subclass of `float`, but `float` calls it."""
    result = py.call(py.find_special(x, u'__float__'))
    if not isinstance(result, py.Float):
        raise py.error('TypeError', "%T.__float__ returned non-float (type %T)", x, result)
    return result.value


def without_underscores(text):
    """Raises ValueError unless each underscore stands between two digits."""
    if '_' not in text:
        return text
    for i in range(len(text)):
        if text[i] == '_':
            if not (0 < i < len(text) - 1 and text[i - 1].isdigit() and text[i + 1].isdigit()):
                raise ValueError
    return ''.join([char for char in text if char != '_'])
