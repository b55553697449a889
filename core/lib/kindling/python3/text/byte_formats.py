"""`%` on bytes."""
from kindling import narrow_text
from kindling.python3 import py
from kindling.python3.numbers.conversions import is_convertible
from kindling.python3.text.byte_sources import own_bytes
from kindling.python3.text.bytes import ByteString, Bytes
from kindling.python3.text.percent import Interpolation


class _BytesInterpolation(Interpolation):
    noun = "bytes"

    def is_own_type(self, obj):
        return isinstance(obj, py.Str) or isinstance(obj, ByteString)

    def key(self, name):
        return Bytes(narrow_text.encode(name, 256))

    def real(self, value):
        if not is_convertible(value):
            raise py.error('TypeError', "float argument required, not %T", value)
        return py.to_float(value)

    def text_for(self, code, value):
        if code == u'r' or code == u'a':
            return py.ascii_escaped(py.repr(value))
        if code != u's' and code != u'b':
            return None
        source = value if isinstance(value, py.Buffer) else own_bytes(value)
        if source is None:
            raise py.error('TypeError', "%%b requires a bytes-like object, or an object that "
                           "implements __bytes__, not '%T'", value)
        return py.widened(source.data())

    def character(self, value):
        if isinstance(value, ByteString) and value.size() == 1:
            return py.widened(value.data())
        if not py.is_index(value):
            raise py.error('TypeError', "%%c requires an integer in range(256) or a single byte")
        code = py.to_clamped_index(value)
        if not 0 <= code < 256:
            raise py.error('OverflowError', "%%c arg not in range(256)")
        return unichr(code) + u''


def interpolate_bytes(template, operand):
    return narrow_text.encode(_BytesInterpolation(py.widened(template), operand).run(), 256)
