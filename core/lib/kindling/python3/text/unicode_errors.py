"""The attributes and the messages of UnicodeEncodeError and UnicodeDecodeError."""
from kindling.python3 import py
from kindling.python3.model.exceptions import define_details
from kindling.python3.text.escapes import HEX_DIGITS, append_code
from rpython.rlib.rstring import UnicodeBuilder

_NAMES = 'encoding object start end reason'
_ENCODING, _OBJECT, _START, _END, _REASON = range(5)


def _part(error, index):
    return error.detail(index) or py.NONE


def _culprit(subject, position):
    """One character or byte of the subject, or None if it has no such position."""
    if isinstance(subject, py.Str) and 0 <= position < len(subject.value):
        result = UnicodeBuilder()
        append_code(result, ord(subject.value[position]))
        return u"character '" + result.build() + u"'"
    if isinstance(subject, py.Buffer) and 0 <= position < subject.size():
        byte = ord(subject.part(position, position + 1)[0])
        return u'byte 0x' + HEX_DIGITS[byte >> 4] + HEX_DIGITS[byte & 15]
    return None


def _initialize(self, rest):
    if len(rest.items) != 5:
        raise py.error('TypeError', "function takes exactly 5 arguments (%d given)",
                       len(rest.items))
    self.arguments = rest
    for index in range(5):
        self.set_detail(index, rest.items[index])


def define(cls):
    is_decoding = cls.name == u'UnicodeDecodeError'
    verb, plural = (u'decode', u'bytes') if is_decoding else (u'encode', u'characters')
    define_details(cls, _NAMES)
    cls.method('self, /, *rest', name='__init__')(_initialize)

    @cls.method
    def __str__(self):
        if self.detail(_OBJECT) is None:
            return py.Str(u'')
        start, end = py.to_index(_part(self, _START)), py.to_index(_part(self, _END))
        culprit = _culprit(_part(self, _OBJECT), start) if end == start + 1 else None
        place = u'%d' % start if culprit else u'%d-%d' % (start, end - 1)
        return py.Str(u"'%s' codec can't %s %s in position %s: %s" % (
            py.str(_part(self, _ENCODING)), verb, culprit or plural, place,
            py.str(_part(self, _REASON))))


def unicode_error(kind, encoding, subject, start, end, reason):
    raised = py.error_with(kind)
    _initialize(raised.value, py.Tuple([py.Str(py.widened(encoding)), subject, py.Int(start),
                                        py.Int(end), py.Str(py.widened(reason))]))
    return raised
unicode_error._annspecialcase_ = 'specialize:arg(0)'
