"""`open`, the files that only it makes, and standard input."""
import errno
import os
import stat
import weakref

from kindling.intrinsics import host
from kindling.python3 import py
from kindling.python3.model.os_errors import checked, os_error
from kindling.python3.modules._io.files import (
    BUFFER_SIZE, UNFLUSHED, BufferedFile, BufferedWriter, Channel, FileMixin, file_type)
from kindling.python3.modules._io.paths import path_bytes, to_path
from kindling.python3.modules._io.readers import Reader
from kindling.python3.modules._io.streams import BUFFERED_BASE, RAW_BASE, RawBase
from kindling.python3.modules._io.text_files import TextFile
from kindling.python3.modules._io.text_methods import attach, checked_newline, optional_text
from kindling.python3.text.demand import refuse_bytes, wants_bytes
from rpython.rlib import rgc

_BY_DESCRIPTOR = 2


class _Ownership(object):
    """A channel's claim on its descriptor, which outlives the channel."""

    def __init__(self, channel):
        self.channel = weakref.ref(channel)
        self.stream = -1
        self.is_over = False


class _Owned(object):
    """CPython closes a file as soon as it is dropped. Here that waits until descriptors run out."""

    def __init__(self):
        self.by_descriptor = {}

    def add(self, channel):
        self.by_descriptor[channel.descriptor] = channel.ownership = _Ownership(channel)

    def close_dropped(self):
        rgc.collect()
        for descriptor, ownership in self.by_descriptor.items():
            if not ownership.is_over and ownership.channel() is None:
                ownership.is_over = True
                if ownership.stream >= 0:
                    host('stream_close', ownership.stream, 0)
                host('close_descriptor', descriptor)


OWNED = _Owned()


class BufferedReader(BufferedFile):
    pass


class BufferedRandom(BufferedFile):
    pass


class FileIO(FileMixin, RawBase):
    def __init__(self, channel):
        self.channel = channel

    def repr(self):
        channel = self.channel
        if channel.is_closed:
            return u'<_io.FileIO [closed]>'
        is_owner = channel.ownership is not None
        return u"<_io.FileIO name=%s mode='%s' closefd=%s>" % (
            py.repr(channel.name), channel.mode, u'True' if is_owner else u'False')


BUFFERED_READER = file_type('BufferedReader', BufferedReader, BUFFERED_BASE)
BUFFERED_RANDOM = file_type('BufferedRandom', BufferedRandom, BUFFERED_BASE)
FILE_IO = file_type('FileIO', FileIO, RAW_BASE)


def checked_mode(given):
    if given is None:
        return u'r'
    mode = py.text_of(given, "open() argument 'mode' must be str, not %T")
    for letter in mode:
        if letter not in u'rwxabt+' or mode.count(letter) > 1:
            raise py.error('ValueError', "invalid mode: '%s'", mode)
    if u'b' in mode and u't' in mode:
        raise py.error('ValueError', "can't have text and binary mode at once")
    if len([letter for letter in mode if letter in u'rwxa']) > 1:
        raise py.error('ValueError', "must have exactly one of create/read/write/append mode")
    return mode


def _flags_and_name(mode):
    """The flags of `os.open`, and the mode as a binary file tells it."""
    plus = u'+' if u'+' in mode else u''
    access = os.O_RDWR if plus else os.O_WRONLY
    if u'r' in mode:
        return os.O_RDWR if plus else os.O_RDONLY, u'rb' + plus
    if u'w' in mode:
        return access | os.O_CREAT | os.O_TRUNC, u'rb+' if plus else u'wb'
    if u'a' in mode:
        return access | os.O_CREAT | os.O_APPEND, u'ab' + plus
    if u'x' in mode:
        return access | os.O_CREAT | os.O_EXCL, u'xb' + plus
    raise py.error('ValueError',
                   "Must have exactly one of create/read/write/append mode and at most one plus")


def open_channel(file, mode, buffer_size, closefd, opener):
    flags, binary_mode = _flags_and_name(mode)
    owns_descriptor = closefd is None or py.truth(closefd)
    UNFLUSHED.flush(False)
    if py.is_index(file):
        descriptor = py.to_index(file)
        if descriptor < 0:
            raise py.error('ValueError', "negative file descriptor")
    else:
        file = to_path(file)
        if not owns_descriptor:
            raise py.error('ValueError', "Cannot use closefd=False with file name")
        if opener is None or opener is py.NONE:
            descriptor = host('open_file', path_bytes(file), flags, 0o666)
            if descriptor == -errno.EMFILE:
                OWNED.close_dropped()
                descriptor = host('open_file', path_bytes(file), flags, 0o666)
            if descriptor < 0:
                raise os_error(-descriptor, file, None)
        else:
            descriptor = py.to_index(py.call(opener, file, py.Int(flags | os.O_CLOEXEC)))
    if stat.S_ISDIR(checked(host('file_kind', _BY_DESCRIPTOR, descriptor))):
        if not py.is_index(file):
            host('close_descriptor', descriptor)
        raise os_error(errno.EISDIR, file, None)
    if flags & os.O_APPEND:
        host('seek', descriptor, 0, os.SEEK_END)
    channel = Channel(descriptor, flags & (os.O_ACCMODE | os.O_APPEND), buffer_size, file,
                      binary_mode)
    if owns_descriptor:
        OWNED.add(channel)
    return channel


def open_file(file, given_mode, given_buffering, given_encoding, given_errors, given_newline,
              closefd, opener):
    mode = checked_mode(given_mode)
    buffering = -1 if given_buffering is None else py.to_index(given_buffering)
    encoding = optional_text(given_encoding, 'open', 'encoding')
    errors = optional_text(given_errors, 'open', 'errors')
    newline = checked_newline(optional_text(given_newline, 'open', 'newline'))
    if u'b' in mode:
        if not wants_bytes():
            return refuse_bytes()
        _refuse_in_binary(encoding, 'an encoding')
        _refuse_in_binary(errors, 'an errors')
        _refuse_in_binary(newline, 'a newline')
    elif buffering == 0:
        raise py.error('ValueError', "can't have unbuffered text I/O")
    size = BUFFER_SIZE if buffering < 0 or buffering == 1 else buffering
    channel = open_channel(file, mode, size, closefd, opener)
    if wants_bytes() and buffering == 0:
        return FileIO(channel)
    if u'+' in mode:
        buffer = BufferedRandom(channel)
    else:
        buffer = BufferedReader(channel) if u'r' in mode else BufferedWriter(channel)
    if u'b' in mode:
        return buffer
    result = TextFile(buffer, u'strict')
    try:
        attach(result, buffer, encoding, errors, newline)
    except py.Raised:
        channel.close()
        raise
    result.mode = mode
    result.flushes_lines = buffering == 1 or buffering < 0 and buffer.is_terminal()
    return result


def _refuse_in_binary(argument, description):
    if argument is not None:
        raise py.error('ValueError', "binary mode doesn't take %s argument", description)


def _standard_input():
    channel = Channel(0, os.O_RDONLY, BUFFER_SIZE, py.Str(u'<stdin>'), u'rb')
    file = TextFile(BufferedReader(channel), u'strict')
    file.mode, file.newline, file.is_writable = u'r', u'\n', False
    file.reader, file.is_unsettled = Reader(file), True
    return file


STDIN = _standard_input()
