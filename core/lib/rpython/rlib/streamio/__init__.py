"""Streams over file descriptors, and the buffers and filters that stack on any stream."""
from .base import MyNotImplementedError, Stream, StreamError, StreamErrors
from .buffers import (
    BufferingInputStream, BufferingOutputStream, CallbackReadFilter, LineBufferingOutputStream)
from .files import DiskFile, decode_mode, fdopen_as_stream, open_file_as_stream, open_path_helper
from .filters import (
    CRLFFilter, DecodingInputFilter, EncodingOutputFilter, TextCRLFFilter, TextInputFilter,
    TextOutputFilter, replace_char_with_str, replace_crlf_with_lf)


def construct_stream_tower(stream, buffering, universal, reading, writing, binary):
    size = buffering if buffering > 1 else -1
    if buffering == 1 and writing:
        stream = LineBufferingOutputStream(stream)
    elif buffering != 0 and writing:
        stream = BufferingOutputStream(stream, size)
    if buffering != 0 and reading:
        stream = BufferingInputStream(stream, size)
    return TextInputFilter(stream) if universal and reading else stream
