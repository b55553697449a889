"""The names of files, between Python's objects and the host's bytes."""
from kindling import utf_8
from kindling.python3 import py
from kindling.python3.text.codecs import decode_utf_8, encode_utf_8


def to_path(value):
    """`os.fspath`: a Str or a Bytes."""
    if isinstance(value, py.Str) or isinstance(value, py.Bytes):
        return value
    method = py.find_special(value, u'__fspath__')
    if method is None:
        raise py.error('TypeError', "expected str, bytes or os.PathLike object, not %T", value)
    path = py.call(method)
    if not (isinstance(path, py.Str) or isinstance(path, py.Bytes)):
        raise py.error('TypeError', "expected %T.__fspath__() to return str or bytes, not %T",
                       value, path)
    return path


def path_bytes(value):
    path = to_path(value)
    if isinstance(path, py.Str):
        data = encode_utf_8(path.value, u'surrogateescape')
    else:
        assert isinstance(path, py.Bytes)
        data = path.value
    if '\0' in data:
        raise py.error('ValueError', "embedded null byte")
    return data


def decode_name(data):
    """A file's name, an argument or a variable of the environment as a Str."""
    text = utf_8.decode(data)
    return py.Str(decode_utf_8(data, u'surrogateescape') if text is None else text)
