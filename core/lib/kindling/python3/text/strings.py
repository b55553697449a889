"""`str`: its class, its operators and its iterator."""
from kindling.hashing import hash_of
from kindling.python3 import py
from kindling.python3.model.objects import EQ, NE, Iterator, Object
from kindling.python3.numbers.integers import Int, new_bool
from kindling.python3.text import sequences
from kindling.strings import _compare
from rpython.rlib.objectmodel import always_inline, dont_inline

# A string this long is not copied when another is added to it.
_LEAST_SHARED = 256


class Str(Object):
    """`value` is the text. For the result of adding to a long string it is joined on first use,
    so that a loop of `text += piece` takes linear time, as it does in CPython."""
    _immutable_fields_ = ['whole', 'pending']

    def __init__(self, value, pending=None):
        self.whole = value
        self.pending = pending

    @property
    @always_inline
    def value(self):
        whole = self.whole
        return self.pending.joined() if whole is None else whole

    def repr(self):
        from kindling.python3.text.escapes import quoted
        return quoted(self.value, False)

    def str(self):
        return self.value

    def format(self, spec):
        if not spec:
            return py.str(self)
        from kindling.python3.text.specs import format_text
        return format_text(self, self.value, spec)

    def hash(self):
        return hash_of(self.value)

    def truth(self):
        return self.length() != 0

    def compare(self, operator, other):
        if not isinstance(other, Str):
            return None
        if operator == EQ or operator == NE:
            return new_bool((self.value == other.value) == (operator == EQ))
        return py.order_result(operator, cmp(_compare(self.value, other.value), 0))

    def length(self):
        return self.pending.length if self.whole is None else len(self.whole)

    def get_item(self, key):
        if not isinstance(key, Int):
            if isinstance(key, py.Slice):
                return new_str(sequences.sliced(self.value, key))
            if not py.is_index(key):
                raise py.error('TypeError', "string indices must be integers, not '%T'", key)
        position = sequences.position_of(key, len(self.value), "string index out of range")
        return character(ord(self.value[position]))

    def contains(self, item):
        part = text_of(item, "'in <string>' requires string as left operand, not %T")
        return part[0] in self.value if len(part) == 1 else part in self.value

    def iterate(self):
        return StrIterator(self.value)

    def concat(self, other):
        part = text_of(other, 'can only concatenate str (not "%T") to str')
        if self.whole is None:
            return Str(None, self.pending.extended(part))
        if len(self.whole) >= _LEAST_SHARED:
            return Str(None, _Concatenation([self.whole, part], len(self.whole) + len(part)))
        return Str(self.whole + part)

    def repeat(self, count):
        times = sequences.repetitions(len(self.value), count, "repeated string is too long")
        return self if times == 1 and type(self) is Str else Str(self.value * times)

    def mod(self, other):
        from kindling.python3.text.percent import Interpolation
        return Str(Interpolation(self.value, other).run())

    def rmod(self, other):
        return other.mod(self) if isinstance(other, Str) else None


class _Concatenation(object):
    """The first `count` pieces of a list, which a longer concatenation may go on with."""

    def __init__(self, pieces, length):
        self.pieces = pieces
        self.count = len(pieces)
        self.length = length

    @dont_inline
    def joined(self):
        if self.count > 1:
            self.pieces, self.count = [u''.join(self.pieces[:self.count])], 1
        return self.pieces[0]

    def extended(self, part):
        pieces = self.pieces if 1 < self.count == len(self.pieces) else [self.joined()]
        pieces.append(part)
        return _Concatenation(pieces, self.length + len(part))


class StrIterator(Iterator):
    _immutable_fields_ = ['text']

    def __init__(self, text):
        self.text = text
        self.position = 0

    def next_item(self):
        position = self.position
        if position >= len(self.text):
            return None
        self.position = position + 1
        return character(ord(self.text[position]))


class _Characters(object):
    """The table is an immutable field, so that a trace folds a constant string's character."""
    _immutable_fields_ = ['strings[*]']

    def __init__(self):
        self.strings = [Str(unichr(code)) for code in range(256)]


EMPTY = Str(u'')
_LATIN_1 = _Characters()


def character(code):
    return _LATIN_1.strings[code] if code < 256 else Str(unichr(code))


def new_str(text):
    if len(text) > 1:
        return Str(text)
    return character(ord(text[0])) if text else EMPTY


def text_of(obj, message_format):
    if not isinstance(obj, Str):
        raise py.error('TypeError', message_format, obj)
    return obj.value


def ascii_escaped(text):
    from kindling.python3.text.escapes import without_non_ascii
    return without_non_ascii(text)


STR = py.builtin_type('str', Str, is_base=True)
py.builtin_type('str_ascii_iterator', StrIterator)
STR.methods_in('kindling.python3.text.classes', 'isdecimal isnumeric isidentifier isprintable')
STR.methods_in('kindling.python3.text.cases', 'casefold')
STR.methods_in('kindling.python3.text.fields', 'format format_map')
STR.method('self', name='__getnewargs__')(lambda self: py.Tuple([Str(self.value)]))
STR.methods_in('kindling.python3.text.translation', 'translate maketrans')
STR.methods_in('kindling.python3.text.codec_methods', 'encode')


class TextKind(object):
    type = STR
    is_text = True
    wrap = staticmethod(new_str)
    operand = staticmethod(text_of)

    @staticmethod
    def value(string):
        return string.value

    @staticmethod
    def unchanged(string):
        return string if type(string) is Str else Str(string.value)


sequences.add_kind(TextKind)


@STR.direct_call('object=, encoding=, errors=')
def call_str(obj, encoding, errors):
    if encoding is not None or errors is not None:
        from kindling.python3.text.codec_methods import decode_object
        return new_str(decode_object(obj, encoding, errors))
    if obj is None:
        return EMPTY
    return obj if type(obj) is Str else py.str_object(obj)


@STR.constructor('cls, /, object=, encoding=, errors=')
def new_string(cls, obj, encoding, errors):
    return py.make(Str, cls, call_str(obj, encoding, errors).value)
