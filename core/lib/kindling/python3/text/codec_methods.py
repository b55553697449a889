"""`str.encode`, `decode`, and `str` of bytes."""
from kindling.python3 import py
from kindling.python3.text.sequences import argument_type, for_each_kind
from kindling.python3.text.strings import STR, Str, new_str


def codec_option(argument, default, function, parameter):
    if argument is None:
        return default
    if not isinstance(argument, Str):
        raise py.error('TypeError', "%s() argument '%s' must be str, not %s", function, parameter,
                       argument_type(argument))
    if u'\0' in argument.value:
        raise py.error('ValueError', "embedded null character")
    return argument.value


def decode_object(obj, encoding, errors):
    codec = codec_option(encoding, u'utf-8', "str", "encoding")
    handler = codec_option(errors, u'strict', "str", "errors")
    if obj is None:
        return u''
    if isinstance(obj, py.Buffer):
        return obj.decoded(codec, handler)
    if isinstance(obj, Str):
        raise py.error('TypeError', "decoding str is not supported")
    raise py.error('TypeError', "decoding to str: need a bytes-like object, %T found", obj)


@STR.method('self, /, encoding=, errors=')
def encode(self, encoding, errors):
    return py.Bytes(py.encode(self.value, codec_option(encoding, u'utf-8', "encode", "encoding"),
                              codec_option(errors, u'strict', "encode", "errors")))


@for_each_kind
def _define(kind):
    if kind.is_text:
        return

    @kind.type.method('self, /, encoding=, errors=')
    def decode(self, encoding, errors):
        return new_str(self.decoded(codec_option(encoding, u'utf-8', "decode", "encoding"),
                                    codec_option(errors, u'strict', "decode", "errors")))
