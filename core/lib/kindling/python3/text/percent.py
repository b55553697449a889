"""`%` on strings. `bytes` has a subclass, which works on the bytes as Latin-1."""
from kindling.floats import ALTERNATE, format_float
from kindling.python3 import py
from kindling.python3.numbers.digits import digits_of, radix_prefix
from kindling.python3.text.sequences import LARGEST
from kindling.python3.text.specs import NOTHING, Scanner, Spec
from rpython.rlib.rstring import UnicodeBuilder

_C_INT = 0x7fffffff


class Interpolation(Scanner):
    noun = "string"

    def __init__(self, text, operand):
        Scanner.__init__(self, text)
        self.operand = operand
        self.values = operand.items if isinstance(operand, py.Tuple) else [operand]
        self.used = 0

    def run(self):
        text = self.text
        result = UnicodeBuilder(len(text) + 16)
        while self.position < len(text):
            char = text[self.position]
            self.position += 1
            if char != u'%' or self.accept(u'%'):
                result.append(char)
            else:
                result.append(self.conversion())
        if self.used < len(self.values) and not self.has_mapping():
            raise py.error('TypeError', "not all arguments converted during %s formatting",
                           self.noun)
        return result.build()

    def has_mapping(self):
        if isinstance(self.operand, py.Tuple) or self.is_own_type(self.operand):
            return False
        return (self.operand.is_subscriptable
                or py.find_special(self.operand, u'__getitem__') is not None)

    def is_own_type(self, obj):
        return isinstance(obj, py.Str)

    def next_value(self):
        if self.used >= len(self.values):
            raise py.error('TypeError', "not enough arguments for format string")
        self.used += 1
        return self.values[self.used - 1]

    def look_up_key(self):
        if not self.has_mapping():
            raise py.error('TypeError', "format requires a mapping")
        start, depth = self.position, 1
        while depth > 0:
            if self.is_done():
                raise py.error('ValueError', "incomplete format key")
            depth += int(self.peek() == u'(') - int(self.peek() == u')')
            self.position += 1
        self.values = [py.get_item(self.operand, self.key(self.text[start:self.position - 1]))]
        self.used = 0

    def key(self, name):
        return py.Str(name)

    def star(self):
        value = self.next_value()
        if not isinstance(value, py.Integer):
            raise py.error('TypeError', "* wants int")
        if not isinstance(value, py.Int):
            raise py.error('OverflowError', "Python int too large to convert to C ssize_t")
        return value.value

    def spec(self):
        spec = Spec(NOTHING, u'>')
        while self.peek() in u'-+ #0':
            flag = self.peek()
            self.position += 1
            if flag == u'-' or flag == u'0' and spec.align == u'>':
                spec.align = u'<' if flag == u'-' else u'='
            elif flag == u'#':
                spec.is_alternate = True
            elif flag == u'+' or flag == u' ' and spec.sign == NOTHING:
                spec.sign = flag
        if self.accept(u'*'):
            width = self.star()
            spec.width, spec.align = abs(width), u'<' if width < 0 else spec.align
        else:
            spec.width = self.number(LARGEST, "width too big")
        if self.accept(u'.'):
            given = self.star() if self.accept(u'*') else self.number(_C_INT, "precision too big")
            if given > _C_INT:
                raise py.error('OverflowError', "Python int too large to convert to C int")
            spec.precision = max(given, 0)
        self.position += self.peek() in u'hlL'
        if self.is_done():
            raise py.error('ValueError', "incomplete format")
        spec.code = self.peek()
        self.position += 1
        return spec

    def conversion(self):
        if self.accept(u's'):
            return self.text_for(u's', self.next_value())
        if self.used < len(self.values) and type(self.values[self.used]) is py.Int:
            if self.accept(u'd'):
                return self.next_value().repr()
        if self.accept(u'('):
            self.look_up_key()
        spec = self.spec()
        code, value = spec.code, self.next_value()
        if code in u'diuxXo':
            integer = _integer(value, u'd' if code == u'i' and self.noun == "bytes" else code)
            digits, prefix = digits_of(integer, code), spec.sign_text(integer.sign() < 0)
            if spec.precision > len(digits):
                digits = u'0' * (spec.precision - len(digits)) + digits
            if spec.is_alternate:
                prefix += radix_prefix(code)
            return _number(spec, prefix, digits)
        if code in u'feEFgG':
            text = py.widened(format_float(
                self.real(value), chr(ord(code)), 6 if spec.precision < 0 else spec.precision,
                ALTERNATE if spec.is_alternate else 0))
            return _number(spec, spec.sign_text(text[0] == u'-'), text[int(text[0] == u'-'):])
        text = self.character(value) if code == u'c' else self.text_for(code, value)
        if text is None:
            raise py.error('ValueError', "unsupported format character '%s' (0x%s) at index %d",
                           code + u'' if 31 <= ord(code) <= 126 else u'?', '%x' % ord(code),
                           self.position - 1)
        is_whole = spec.precision < 0 or code == u'c'
        return spec.padded(u'', text if is_whole else text[:spec.precision])

    def real(self, value):
        return py.to_float(value)

    def text_for(self, code, value):
        """None for an unknown code."""
        if code == u's':
            return py.str(value)
        if code == u'r':
            return py.repr(value)
        return py.ascii_escaped(py.repr(value)) if code == u'a' else None

    def character(self, value):
        if isinstance(value, py.Str) and len(value.value) == 1:
            return value.value
        if not py.is_index(value):
            raise py.error('TypeError', "%%c requires int or char")
        code = py.to_clamped_index(value)
        if not 0 <= code <= 0x10ffff:
            raise py.error('OverflowError', "%%c arg not in range(0x110000)")
        return unichr(code) + u''


def _number(spec, prefix, digits):
    if spec.align == u'=':
        spec.fill = u'0'
    return spec.padded(prefix, digits)


def _integer(value, code):
    from kindling.python3.numbers.truncation import number_to_integer
    if isinstance(value, py.Integer):
        return value
    is_decimal = code in u'diu'
    try:
        integer = number_to_integer(value) if is_decimal else py.index(value)
        if integer is not None:
            return integer
    except py.Raised as raised:
        if not raised.is_a('TypeError'):
            raise
    raise py.error('TypeError', "%%%s format: %s is required, not %T", code,
                   "a real number" if is_decimal else "an integer", value)
