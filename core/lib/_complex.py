"""Complex numbers, for import time."""
import _host


def _with_reflection(operation):
    def method(self, other, reflected=False):
        if not isinstance(other, (int, long, float, complex)):
            return NotImplemented
        return operation(complex(other), self) if reflected else operation(self, complex(other))
    return method, lambda self, other: method(self, other, True)


def _multiply(a, b):
    return complex(a.real * b.real - a.imag * b.imag, a.real * b.imag + a.imag * b.real)


def _divide(a, b):
    product, norm = a * b.conjugate(), b.real * b.real + b.imag * b.imag
    return complex(product.real / norm, product.imag / norm)


def _power(a, b):
    if b.imag == 0 and b.real.is_integer() and abs(b.real) <= 100:
        power = reduce(_multiply, [a] * abs(int(b.real)), complex(1))
        return power if b.real >= 0 else 1 / power
    if not a:
        return complex(0.0 ** b.real)
    logarithm = b * complex(_host.log(abs(a)), _host.atan2(a.imag, a.real))
    size = _host.exp(logarithm.real)
    return complex(size * _host.cos(logarithm.imag), size * _host.sin(logarithm.imag))


class complex(object):
    __module__ = '__builtin__'

    def __init__(self, real=0.0, imag=0.0):
        if isinstance(real, basestring):
            raise TypeError("complex() of a string is not supported")
        self.real, self.imag = float(real.real) - imag.imag, float(imag.real) + real.imag

    __add__, __radd__ = _with_reflection(lambda a, b: complex(a.real + b.real, a.imag + b.imag))
    __sub__, __rsub__ = _with_reflection(lambda a, b: complex(a.real - b.real, a.imag - b.imag))
    __mul__, __rmul__ = _with_reflection(_multiply)
    __div__, __rdiv__ = __truediv__, __rtruediv__ = _with_reflection(_divide)
    __pow__, __rpow__ = _with_reflection(_power)
    __eq__ = _with_reflection(lambda a, b: a.real == b.real and a.imag == b.imag)[0]

    def __ne__(self, other):
        return not self == other

    def __hash__(self):
        return hash(self.real) + 1000003 * hash(self.imag)

    def __nonzero__(self):
        return self != 0

    def __neg__(self):
        return complex(-self.real, -self.imag)

    def __pos__(self):
        return self

    def __abs__(self):
        return _host.hypot(self.real, self.imag)

    def conjugate(self):
        return complex(self.real, -self.imag)

    def _text(self, code):
        real, imag = [_host.format_float(part, code, 12, 0) for part in (self.real, self.imag)]
        if real == '0':
            return imag + 'j'
        return '(%s%s%sj)' % (real, '' if imag.startswith('-') else '+', imag)

    def __repr__(self):
        return self._text('r')

    def __str__(self):
        return self._text('g')
