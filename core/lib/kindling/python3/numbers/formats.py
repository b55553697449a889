"""`format` of integers and floats."""
from kindling.floats import ADD_DOT_0, ALTERNATE, format_float
from kindling.python3 import py
from kindling.python3.numbers.digits import digits_of, radix_prefix
from kindling.python3.numbers.integers import Int, widened
from kindling.python3.text.specs import NOTHING, parse_spec, unknown_code
from rpython.rlib.rstring import UnicodeBuilder


def format_integer(integer, spec_text):
    spec = parse_spec(integer, spec_text, u'd', u'>')
    if spec.code in u'eEfFgG%':
        return _real(py.to_float(integer), spec)
    if spec.code not in u'dxXobcn':
        raise unknown_code(integer, spec)
    if spec.precision >= 0:
        raise py.error('ValueError', "Precision not allowed in integer format specifier")
    if spec.drops_negative_zero:
        raise py.error('ValueError',
                       "Negative zero coercion (z) not allowed in integer format specifier")
    if spec.code == u'c':
        return spec.padded(u'', _character(integer, spec))
    prefix = spec.sign_text(integer.sign() < 0)
    if spec.is_alternate:
        prefix += radix_prefix(spec.code)
    return _grouped(spec, prefix, digits_of(integer, spec.code), u'', 3 if spec.code == u'd' else 4)


def _character(integer, spec):
    if spec.sign != NOTHING or spec.is_alternate:
        raise py.error('ValueError', "%s not allowed with integer format specifier 'c'",
                       "Sign" if spec.sign != NOTHING else "Alternate form (#)")
    if not isinstance(integer, Int):
        raise py.error('OverflowError', "Python int too large to convert to C long")
    if not 0 <= integer.value <= 0x10ffff:
        raise py.error('OverflowError', "%%c arg not in range(0x110000)")
    return unichr(integer.value) + u''


def format_real(obj, value, spec_text):
    spec = parse_spec(obj, spec_text, NOTHING, u'>')
    if spec.code not in u'fegEFGn%\0':
        raise unknown_code(obj, spec)
    return _real(value, spec)


def _real(value, spec):
    if spec.code == u'%':
        return signed_real(spec, real_text(value * 100.0, spec, 0) + u'%')
    return signed_real(spec, real_text(value, spec, ADD_DOT_0 if spec.code == NOTHING else 0))


def real_text(value, spec, flags):
    """A float with the spec's code and precision, and no sign but a minus."""
    code, precision = chr(ord(spec.code)), spec.precision
    if precision >= 1 << 31:
        raise py.error('ValueError', "precision too big")
    if code == '\0' and precision < 0:
        code, precision = 'r', 0
    code = 'f' if code == '%' else 'g' if code == '\0' or code == 'n' else code
    text = format_float(value, code, 6 if precision < 0 else precision,
                        flags | ALTERNATE if spec.is_alternate else flags)
    if spec.drops_negative_zero and text[0] == '-' and float(text) == 0.0:
        text = text[1:]
    return widened(text)


def signed_real(spec, text):
    start = stop = int(text[0] == u'-')
    while stop < len(text) and u'0' <= text[stop] <= u'9':
        stop += 1
    return _grouped(spec, spec.sign_text(start == 1), text[start:stop], text[stop:], 3)


def _grouped(spec, prefix, digits, rest, group):
    if spec.grouping == NOTHING or not digits:
        return spec.padded(prefix, digits + rest if rest else digits)
    if spec.fill == u'0' and spec.align == u'=':
        # The zeros that fill the width are grouped too, and a separator never comes first.
        room = spec.width - len(prefix) - len(rest)
        digits = u'0' * (room - (room - 1) // (group + 1) - len(digits)) + digits
    result = UnicodeBuilder()
    for i in range(len(digits)):
        if i > 0 and (len(digits) - i) % group == 0:
            result.append(spec.grouping)
        result.append(digits[i])
    return spec.padded(prefix, result.build() + rest)
