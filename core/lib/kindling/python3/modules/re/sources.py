"""Reading the text of a pattern or of a template, and `re.error`."""
from kindling import narrow_text
from kindling.python3 import py
from kindling.python3.model.errors import raising
from kindling.python3.model.exception_types import define, derive
from kindling.python3.model.exceptions import ExceptionObject, define_details
from kindling.python3.text import properties

DIGITS, OCTAL_DIGITS = u'0123456789', u'01234567'
_CONTROL_LETTERS, _CONTROLS = u'abfnrtv\\', u'\a\b\f\n\r\t\v\\'

ERROR = derive('re.error', define('Exception'))
define_details(ERROR, 'msg pattern pos lineno colno')


def text_of(string):
    """The characters of a string, or the bytes of a buffer as Latin-1."""
    if isinstance(string, py.Str):
        return string.value
    if not isinstance(string, py.Buffer):
        raise py.error('TypeError', "decoding to str: need a bytes-like object, %T found", string)
    return py.widened(string.data())


def string_like(model, text):
    """A string, or bytes if the model is a buffer."""
    return py.Bytes(narrow_text.encode(text, 256)) if isinstance(model, py.Buffer) else py.Str(text)


@ERROR.method('self, /, msg, pattern=, pos=')
def __init__(self, msg, pattern, pos):
    _describe(self, msg, pattern or py.NONE, pos or py.NONE)


def _describe(error, message, pattern, position):
    error.set_details(message, pattern)
    error.set_detail(2, position)
    if pattern is not py.NONE and position is not py.NONE:
        text, offset = text_of(pattern), py.to_index(position)
        line, column = text.count(u'\n', 0, offset) + 1, offset - text.rfind(u'\n', 0, offset)
        error.set_detail(3, py.Int(line))
        error.set_detail(4, py.Int(column))
        place = u' (line %d, column %d)' % (line, column) if u'\n' in text else u''
        message = py.Str(u'%s at position %d%s' % (py.str(message), offset, place))
    error.arguments = py.Tuple([message])


def pattern_error(message, pattern, position):
    error = ExceptionObject(ERROR, py.Tuple([]))
    _describe(error, py.Str(message), pattern, position)
    return raising(error)


def number_of(digits, base):
    """A value beyond any limit stays beyond them, without overflowing."""
    value = 0
    for digit in digits:
        value = min(value * base + u'0123456789abcdef'.find(digit.lower()), 1 << 40)
    return value


def is_number(name):
    return len(name) > 0 and len(name.strip(DIGITS)) == 0


def control_code(letter):
    """The character that a backslash and this letter stand for, or -1."""
    position = _CONTROL_LETTERS.find(letter)
    return -1 if position < 0 else ord(_CONTROLS[position])


class Source(object):
    """A token is one character, or a backslash and the next. It is empty at the end."""

    def __init__(self, string):
        self.string = string
        self.text = text_of(string)
        self.is_text = isinstance(string, py.Str)
        self.seek(0)

    def seek(self, position):
        self.position = position
        is_escape = self.text.startswith(u'\\', position)
        if is_escape and position + 1 == len(self.text):
            raise self.error(u"bad escape (end of pattern)", position)
        self.token = self.text[position:position + 1 + is_escape]

    def error(self, message, position):
        shown = message if self.is_text else py.ascii_escaped(message)
        return pattern_error(shown, self.string, py.Int(position))

    def take(self):
        token = self.token
        self.seek(self.position + len(token))
        return token

    def accept(self, token):
        if self.token != token:
            return False
        self.take()
        return True

    def is_at(self, characters):
        return len(self.token) == 1 and self.token in characters

    def run_of(self, characters, most):
        start = self.position
        while self.position - start < most and self.is_at(characters):
            self.take()
        return self.text[start:self.position]

    def since(self, start):
        return self.text[start:self.position]

    def group_name(self, closer):
        start = self.position
        while self.token and self.token != closer:
            self.take()
        name = self.since(start)
        if not name:
            raise self.error(u"missing group name", start)
        if not self.accept(closer):
            raise self.error(u"missing %s, unterminated name" % closer, start)
        return name

    def name_error(self, before, name, after=u''):
        """An error about the group name that has just been read."""
        return self.error(before + py.Str(name).repr() + after, self.position - len(name) - 1)

    def bad_name(self, name):
        return self.name_error(u"bad character in group name ", name)

    def octal_code(self, start):
        """The value of the digits since the backslash at `start`."""
        code = number_of(self.since(start + 1), 8)
        if code > 0xff:
            raise self.error(u"octal escape value %s outside of range 0-0o377" % self.since(start),
                             start)
        return code

    def is_octal_escape(self, start):
        """Reads the rest of an escape that starts with a digit. All but an octal one are groups."""
        if self.text[start + 1] == u'0':
            self.run_of(OCTAL_DIGITS, 2)
            return True
        if self.run_of(DIGITS, 1) and not self.since(start + 1).strip(OCTAL_DIGITS):
            return len(self.run_of(OCTAL_DIGITS, 1)) == 1
        return False

    def check_escaped(self, start):
        """Letters are reserved for escapes."""
        if properties.is_ascii_letter(ord(self.text[start + 1])):
            raise self.error(u"bad escape " + self.since(start), start)
