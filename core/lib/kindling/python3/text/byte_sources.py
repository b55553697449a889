"""What `bytes` and `bytearray` make of their arguments. `name` is the type's, for messages."""
from kindling.python3 import py
from kindling.python3.text.buffers import Buffer
from kindling.python3.text.bytes import Bytes, byte_value
from kindling.python3.text.codec_methods import codec_option
from rpython.rlib.rstring import StringBuilder


def own_bytes(obj):
    """What `__bytes__` gives, or None."""
    if type(obj) is Bytes:
        return obj
    method = py.find_special(obj, u'__bytes__') if py.is_mentioned('__bytes__') else None
    if method is None:
        return None
    result = py.call(method)
    if not isinstance(result, Bytes):
        raise py.error('TypeError', "__bytes__ returned non-bytes (type %T)", result)
    return result


def source_bytes(source, encoding, errors, name):
    codec = codec_option(encoding, u'utf-8', name, "encoding")
    handler = codec_option(errors, u'strict', name, "errors")
    if isinstance(source, py.Str):
        if encoding is None:
            raise py.error('TypeError', "string argument without an encoding")
        return py.encode(source.value, codec, handler)
    if encoding is not None or errors is not None:
        raise py.error('TypeError', "%s without a string argument",
                       "errors" if encoding is None else "encoding")
    if source is None:
        return ''
    if not py.is_index(source):
        return sequence_bytes(source, name)
    count = py.to_index(source)
    if count < 0:
        raise py.error('ValueError', "negative count")
    return '\0' * count


def sequence_bytes(source, name):
    if isinstance(source, Buffer):
        return source.data()
    iterator = None if isinstance(source, py.Str) else iterator_or_none(source)
    if iterator is None:
        raise py.error('TypeError', "cannot convert '%T' object to %s", source, name)
    return collected(iterator, "bytes must be in range(0, 256)" if name == "bytes" else
                     "byte must be in range(0, 256)")


def iterator_or_none(source):
    try:
        return py.iterate(source)
    except py.Raised as raised:
        if not raised.is_a('TypeError'):
            raise
        return None


def collected(iterator, out_of_range):
    result = StringBuilder()
    while True:
        item = py.next_item(iterator)
        if item is None:
            return result.build()
        result.append(chr(byte_value(item, out_of_range)))
