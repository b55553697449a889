"""`str.format` and `str.format_map`."""
from kindling.python3 import py
from kindling.python3.text.sequences import LARGEST
from kindling.python3.text.specs import NOTHING, TOO_MANY_DIGITS, Scanner, shown
from kindling.python3.text.strings import STR, Str
from rpython.rlib.rstring import UnicodeBuilder

# A field's spec may have fields, but theirs may not.
_DEEPEST = 2


def _malformed(message):
    return py.error('ValueError', message)


def _number(name):
    """The index that a name of digits stands for, or -1."""
    scanner = Scanner(name)
    number = scanner.number(LARGEST, TOO_MANY_DIGITS)
    return number if scanner.is_done() else -1


def _until_step(scanner):
    start = scanner.position
    while not scanner.is_done() and scanner.peek() != u'.' and scanner.peek() != u'[':
        scanner.position += 1
    return scanner.text[start:scanner.position]


def _field_name(scanner):
    """Leaves the scanner at the `}`, `:` or `!` after the name."""
    start = scanner.position
    while scanner.peek() not in u'}:!':
        if scanner.is_done():
            raise _malformed("expected '}' before end of string")
        if scanner.peek() == u'{':
            raise _malformed("unexpected '{' in field name")
        if scanner.peek() == u'[':
            closer = scanner.text.find(u']', scanner.position)
            scanner.position = len(scanner.text) if closer < 0 else closer
        scanner.position += 1
    return scanner.text[start:scanner.position]


def _conversion(scanner):
    if not scanner.accept(u'!'):
        return NOTHING
    if scanner.is_done():
        raise _malformed("end of string while looking for conversion specifier")
    code = scanner.peek()
    scanner.position += 1
    if not scanner.is_done() and scanner.peek() != u'}' and scanner.peek() != u':':
        raise _malformed("expected ':' after conversion specifier")
    return code


def _spec(scanner):
    """Leaves the scanner after the field."""
    scanner.accept(u':')
    start, depth = scanner.position, 1
    while depth > 0:
        if scanner.is_done():
            raise _malformed("unmatched '{' in format spec")
        depth += int(scanner.peek() == u'{') - int(scanner.peek() == u'}')
        scanner.position += 1
    return scanner.text[start:scanner.position - 1]


def _converted(value, code):
    if code == u's':
        return Str(py.str(value))
    if code == u'r':
        return Str(py.repr(value))
    if code == u'a':
        return Str(py.ascii_escaped(py.repr(value)))
    raise py.error('ValueError', "Unknown conversion specifier %s", shown(code))


class _Arguments(object):
    """`values` is None for `format_map`, and `mapping` is None if there are no keywords."""

    def __init__(self, values, mapping):
        self.values = values
        self.mapping = mapping
        self.automatic = 0
        self.is_manual = False

    def expand(self, template, depth):
        if depth > _DEEPEST:
            raise _malformed("Max string recursion exceeded")
        scanner, result = Scanner(template), UnicodeBuilder(len(template) + 16)
        while not scanner.is_done():
            char = template[scanner.position]
            scanner.position += 1
            if char != u'{' and char != u'}' or scanner.accept(char):
                result.append(char)
            elif char == u'}' or scanner.is_done():
                raise py.error('ValueError', "Single '%s' encountered in format string", char)
            else:
                result.append(self._field(scanner, depth))
        return result.build()

    def _field(self, scanner, depth):
        if scanner.accept(u'}'):
            return py.format(self._argument(u''), u'')
        name, code, spec = _field_name(scanner), _conversion(scanner), _spec(scanner)
        value = self._value(Scanner(name))
        if code != NOTHING:
            value = _converted(value, code)
        return py.format(value, self.expand(spec, depth + 1) if u'{' in spec else spec)

    def _value(self, name):
        value = self._argument(_until_step(name))
        while not name.is_done():
            is_attribute = name.accept(u'.')
            if is_attribute:
                step = _until_step(name)
            elif name.accept(u'['):
                start, name.position = name.position, name.text.find(u']', name.position) + 1
                step = name.text[start:name.position - 1]
            else:
                raise _malformed("Only '.' or '[' may follow ']' in format field specifier")
            if not step:
                raise _malformed("Empty attribute in format string")
            if is_attribute:
                value = py.get_attr(value, step)
            else:
                index = _number(step)
                value = py.get_item(value, Str(step) if index < 0 else py.Int(index))
        return value

    def _argument(self, name):
        if name:
            index = _number(name)
            if index < 0:
                if self.mapping is None:
                    raise py.error_with('KeyError', Str(name))
                return py.get_item(self.mapping, Str(name))
            if self.automatic > 0:
                raise _malformed(
                    "cannot switch from automatic field numbering to manual field specification")
            self.is_manual = True
        elif self.is_manual:
            raise _malformed(
                "cannot switch from manual field specification to automatic field numbering")
        else:
            index = self.automatic
            self.automatic += 1
        if self.values is None:
            raise _malformed("Format string contains positional fields")
        if index >= len(self.values):
            raise py.error('IndexError',
                           "Replacement index %d out of range for positional args tuple", index)
        return self.values[index]


@STR.method('self, /, *rest, **named')
def format(self, rest, named):
    return Str(_Arguments(rest.items, named).expand(self.value, 1))


@STR.method
def format_map(self, mapping):
    return Str(_Arguments(None, mapping).expand(self.value, 1))
