"""`format` of complex numbers."""
from kindling.python3 import py
from kindling.python3.numbers.formats import real_text, signed_real
from kindling.python3.text.specs import NOTHING, parse_spec, unknown_code


def format_complex(number, spec_text):
    spec = parse_spec(number, spec_text, NOTHING, u'>')
    if spec.code not in u'fegEFGn\0':
        raise unknown_code(number, spec)
    if spec.fill == u'0':
        raise py.error('ValueError', "Zero padding is not allowed in complex format specifier")
    if spec.align == u'=':
        raise py.error('ValueError',
                       "'=' alignment flag is not allowed in complex format specifier")
    width, spec.width = spec.width, -1
    if spec.code == NOTHING and number.is_imaginary():
        text = signed_real(spec, real_text(number.imag, spec, 0)) + u'j'
    else:
        text = signed_real(spec, real_text(number.real, spec, 0))
        spec.sign = u'+'
        text += signed_real(spec, real_text(number.imag, spec, 0)) + u'j'
        if spec.code == NOTHING:
            text = u'(' + text + u')'
    spec.width = width
    return spec.padded(u'', text)
