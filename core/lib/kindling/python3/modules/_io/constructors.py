"""Calling the classes of streams. Only a program that names one of them reads this file."""
from kindling.python3 import py
from kindling.python3.modules._io import opening
from kindling.python3.modules._io.files import BUFFER_SIZE, BUFFERED_WRITER, BufferedWriter
from kindling.python3.modules._io.streams import (
    BUFFERED_BASE, IO_BASE, RAW_BASE, TEXT_BASE, BufferedBase, RawBase, Stream, TextBase)
from kindling.python3.modules._io.text_files import TEXT_WRAPPER, TextFile
from kindling.python3.modules._io.text_methods import attach, optional_text


def _define_abstract(kind, implementation):
    @kind.constructor('cls, /, *rest, **named')
    def construct(cls, rest, named):
        return py.make(implementation, cls)


def _define_buffered(kind, implementation):
    @kind.constructor('cls, /, raw, buffer_size=')
    def construct(cls, raw, buffer_size):
        size = BUFFER_SIZE if buffer_size is None else py.to_index(buffer_size)
        if size <= 0:
            raise py.error('ValueError', "buffer size must be strictly positive")
        if type(raw) is not opening.FileIO:
            py.unsupported(u"a buffered file around an object that is no FileIO")
        assert isinstance(raw, opening.FileIO)
        raw.channel.buffer_size = size
        return py.make(implementation, cls, raw.channel)


_define_abstract(IO_BASE, Stream)
_define_abstract(RAW_BASE, RawBase)
_define_abstract(BUFFERED_BASE, BufferedBase)
_define_abstract(TEXT_BASE, TextBase)
_define_buffered(opening.BUFFERED_READER, opening.BufferedReader)
_define_buffered(BUFFERED_WRITER, BufferedWriter)
_define_buffered(opening.BUFFERED_RANDOM, opening.BufferedRandom)


@opening.FILE_IO.constructor('cls, /, file, mode=, closefd=, opener=')
def construct_raw(cls, file, mode, closefd, opener):
    channel = opening.open_channel(file, opening.checked_mode(mode), 0, closefd, opener)
    return py.make(opening.FileIO, cls, channel)


@TEXT_WRAPPER.constructor('cls, /, *rest, **named')
def construct_text(cls, rest, named):
    return py.make(TextFile, cls, None, u'strict')


@TEXT_WRAPPER.method(
    'self, /, buffer, encoding=, errors=, newline=, line_buffering=, write_through=')
def __init__(self, buffer, encoding, errors, newline, line_buffering, write_through):
    if not isinstance(buffer, Stream):
        py.unsupported(u"a TextIOWrapper around an object that is no IOBase")
    assert isinstance(buffer, Stream)
    attach(self, buffer, optional_text(encoding, 'TextIOWrapper', 'encoding'),
           optional_text(errors, 'TextIOWrapper', 'errors'),
           optional_text(newline, 'TextIOWrapper', 'newline'))
    self.flushes_lines = line_buffering is not None and py.truth(line_buffering)
    self.writes_through = write_through is not None and py.truth(write_through)
