"""The methods that bring strings and bytes to a width."""
from kindling.python3 import py
from kindling.python3.text.sequences import argument_type, for_each_kind
from rpython.rlib.rstring import StringBuilder, UnicodeBuilder


def _fill_character(fill, name):
    character = py.text_of(fill, "The fill character must be a unicode character, not %T")
    if len(character) != 1:
        raise py.error('TypeError', "The fill character must be exactly one character long")
    return character


def _fill_byte(fill, name):
    if not isinstance(fill, py.Buffer) or not fill.is_byte_string or fill.size() != 1:
        raise py.error('TypeError', "%s() argument 2 must be a byte string of length 1, not %s",
                       name, argument_type(fill))
    return fill.data()


@for_each_kind
def _define(kind):
    literal = unicode if kind.is_text else str
    space, zero, signs = literal(' '), literal('0'), literal('+-')
    fill_of = _fill_character if kind.is_text else _fill_byte
    builder_class = UnicodeBuilder if kind.is_text else StringBuilder

    def define_justification(name, share_on_left):
        @kind.type.method('self, width, fillchar=, /', name=name)
        def method(self, width, fillchar):
            total = py.to_index(width)
            fill = space if fillchar is None else fill_of(fillchar, name)
            text = kind.value(self)
            if total <= len(text):
                return kind.unchanged(self)
            left = share_on_left(total - len(text), total)
            return kind.wrap(fill * left + text + fill * (total - len(text) - left))

    define_justification('ljust', lambda margin, width: 0)
    define_justification('rjust', lambda margin, width: margin)
    define_justification('center', lambda margin, width: margin // 2 + (margin & width & 1))

    @kind.type.method
    def zfill(self, width):
        total = py.to_index(width)
        text = kind.value(self)
        if total <= len(text):
            return kind.unchanged(self)
        start = int(len(text) > 0 and text[0] in signs)
        return kind.wrap(text[:start] + zero * (total - len(text)) + text[start:])

    @kind.type.method('self, /, tabsize=')
    def expandtabs(self, tabsize):
        size = 8 if tabsize is None else py.to_index(tabsize)
        if not -1 << 31 <= size < 1 << 31:
            raise py.error('OverflowError', "Python int too large to convert to C int")
        result, line_start = builder_class(), 0
        for char in kind.value(self):
            if ord(char) != ord('\t'):
                result.append(char)
                if ord(char) == ord('\n') or ord(char) == ord('\r'):
                    line_start = result.getlength()
            elif size > 0:
                result.append(space * (size - (result.getlength() - line_start) % size))
        return kind.wrap(result.build())
