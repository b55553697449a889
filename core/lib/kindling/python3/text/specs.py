"""The mini-language of `format`, and its use on strings."""
from kindling.python3 import py
from kindling.python3.text.sequences import LARGEST

NOTHING = u'\0'


class Spec(object):
    """A character that is not given is NOTHING, and a number -1."""

    def __init__(self, code, align):
        self.code = code
        self.align = align
        self.fill = u' '
        self.sign = self.grouping = NOTHING
        self.is_alternate = self.drops_negative_zero = False
        self.width = self.precision = -1

    def padded(self, prefix, text):
        """The alignment `=` puts the fill between the two."""
        margin = self.width - len(prefix) - len(text)
        if margin <= 0:
            return prefix + text if prefix else text
        if self.align == u'=':
            return prefix + self.fill * margin + text
        left = margin if self.align == u'>' else margin // 2 if self.align == u'^' else 0
        return self.fill * left + prefix + text + self.fill * (margin - left)

    def sign_text(self, is_negative):
        if is_negative:
            return u'-'
        return u'+' if self.sign == u'+' else u' ' if self.sign == u' ' else u''


class Scanner(object):
    def __init__(self, text):
        self.text = text
        self.position = 0

    def is_done(self):
        return self.position >= len(self.text)

    def peek(self):
        return NOTHING if self.is_done() else self.text[self.position]

    def accept(self, char):
        if self.peek() != char:
            return False
        self.position += 1
        return True

    def number(self, limit, too_large):
        """A run of ASCII digits, or -1. `too_large` is the message of a ValueError."""
        result = -1
        while u'0' <= self.peek() <= u'9':
            digit = ord(self.peek()) - ord('0')
            if result > (limit - digit) // 10:
                raise py.error('ValueError', too_large)
            result = max(result, 0) * 10 + digit
            self.position += 1
        return result


TOO_MANY_DIGITS = "Too many decimal digits in format string"


def _is_alignment(char):
    return char == u'<' or char == u'>' or char == u'^' or char == u'='


def parse_spec(obj, text, default_code, default_align):
    spec, scanner = Spec(default_code, default_align), Scanner(text)
    has_fill = len(text) > 1 and _is_alignment(text[1])
    if has_fill:
        spec.fill, scanner.position = text[0], 1
    has_alignment = _is_alignment(scanner.peek())
    if has_alignment:
        spec.align = scanner.peek()
        scanner.position += 1
    sign = scanner.peek()
    if scanner.accept(u'+') or scanner.accept(u'-') or scanner.accept(u' '):
        spec.sign = sign
    spec.drops_negative_zero = scanner.accept(u'z')
    spec.is_alternate = scanner.accept(u'#')
    if not has_fill and scanner.accept(u'0'):
        spec.fill = u'0'
        if not has_alignment and default_align == u'>':
            spec.align = u'='
    spec.width = scanner.number(LARGEST, TOO_MANY_DIGITS)
    grouping = scanner.peek()
    if scanner.accept(u',') or scanner.accept(u'_'):
        spec.grouping = grouping
        if scanner.accept(u'_' if grouping == u',' else u','):
            raise py.error('ValueError', "Cannot specify both ',' and '_'.")
    if scanner.accept(u'.'):
        spec.precision = scanner.number(LARGEST, TOO_MANY_DIGITS)
        if spec.precision < 0:
            raise py.error('ValueError', "Format specifier missing precision")
    if scanner.position < len(text) - 1:
        raise py.error('ValueError', "Invalid format specifier '%s' for object of type '%T'",
                       text, obj)
    if not scanner.is_done():
        spec.code = scanner.peek()
    if spec.grouping != NOTHING and spec.code not in u'deEfFgG%\0':
        if spec.grouping == u',' or spec.code not in u'boxX':
            raise py.error('ValueError', "Cannot specify '%s' with '%s'.",
                           shown(spec.grouping), shown(spec.code))
    return spec


def shown(code):
    """A character of a format, as a message has it."""
    return code + u'' if 32 < ord(code) < 128 else u'\\x' + py.widened('%x' % ord(code))


def unknown_code(obj, spec):
    return py.error('ValueError', "Unknown format code '%s' for object of type '%T'",
                    shown(spec.code), obj)


def format_text(obj, text, spec_text):
    spec = parse_spec(obj, spec_text, u's', u'<')
    if spec.code != u's':
        raise unknown_code(obj, spec)
    if spec.sign != NOTHING:
        raise _not_allowed("Space" if spec.sign == u' ' else "Sign")
    if spec.drops_negative_zero:
        raise _not_allowed("Negative zero coercion (z)")
    if spec.is_alternate:
        raise _not_allowed("Alternate form (#)")
    if spec.align == u'=':
        raise _not_allowed("'=' alignment")
    return spec.padded(u'', text if spec.precision < 0 else text[:spec.precision])


def _not_allowed(option):
    return py.error('ValueError', "%s not allowed in string format specifier", option)
