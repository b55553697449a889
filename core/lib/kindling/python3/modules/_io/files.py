"""Binary files, each a descriptor with a buffered stream of the host."""
import os

from kindling.intrinsics import host
from kindling.python3 import py
from kindling.python3.model.os_errors import checked
from kindling.python3.modules._io.streams import (
    BUFFERED_BASE, BufferedBase, stream_type, unsupported)

BUFFER_SIZE = 8192
_LAST_STANDARD = 2


class _Unflushed(object):
    """The files that may hold back what was written to them."""

    def __init__(self):
        self.files = []

    def flush(self, includes_standard):
        if not self.files:
            return
        files, self.files = self.files, []
        for file in files:
            if file.descriptor <= _LAST_STANDARD and not includes_standard:
                self.files.append(file)
            else:
                file.is_listed = False
                if not file.is_closed:
                    file.hand_over()
                    host('stream_flush', file.stream)


UNFLUSHED = _Unflushed()


class Channel(object):
    """An open file, which a buffered file and its `raw` share."""

    def __init__(self, descriptor, access, buffer_size, name, mode):
        self.descriptor = descriptor
        self.access = access
        self.buffer_size = buffer_size
        self.name = name
        self.mode = mode
        # The host's stream is opened on first use, so that the standard files can be prebuilt.
        self.stream = -1
        # None if closing leaves the descriptor open.
        self.ownership = None
        self.is_closed = self.is_listed = False
        # Small writes that the host has yet to get, since a call of it costs more than they do.
        # Standard output gathers none, so that it survives a timeout or a signal.
        self.gathered = []
        self.gathered_size = 0

    def live_stream(self, complaint):
        if self.is_closed:
            raise py.error('ValueError', "%s", complaint)
        if self.stream < 0:
            self.stream = checked(
                host('stream_open', self.descriptor, self.access, self.buffer_size))
            if self.ownership is not None:
                self.ownership.stream = self.stream
        checked(self.hand_over())
        return self.stream

    def hand_over(self):
        if not self.gathered:
            return 0
        data = ''.join(self.gathered)
        self.gathered, self.gathered_size = [], 0
        return host('stream_write', self.stream, data)

    def write(self, data):
        if (self.is_listed and not self.is_closed and self.descriptor > _LAST_STANDARD
                and self.gathered_size + len(data) < self.buffer_size):
            self.gathered.append(data)
            self.gathered_size += len(data) or 1
            return
        stream = self.live_stream("write to closed file")
        if self.access & os.O_ACCMODE == os.O_RDONLY:
            raise unsupported('write')
        if not self.is_listed:
            self.is_listed = True
            UNFLUSHED.files.append(self)
        checked(host('stream_write', stream, data))

    def flush(self):
        checked(host('stream_flush', self.live_stream("flush of closed file")))

    def read(self, size, is_line):
        from kindling.files import read_stream
        stream = self.live_stream("readline of closed file" if is_line else "read of closed file")
        if self.access & os.O_ACCMODE == os.O_WRONLY:
            raise unsupported('read')
        if self.descriptor > _LAST_STANDARD:
            UNFLUSHED.flush(False)
        return read_stream(checked, stream, size, is_line)

    def read_lines(self):
        """The next line, and all whole lines that have arrived with it."""
        line = self.read(-1, True)
        return line + self.read(self.held().rfind('\n') + 1, False)

    def held(self):
        """What has been read ahead."""
        from kindling.replies import take_reply
        return take_reply(checked(host('stream_peek', self.live_stream("read of closed file"))))

    def close(self):
        if self.is_closed:
            return
        self.is_closed = True
        written = self.hand_over()
        flushed = 0 if self.stream < 0 else host('stream_close', self.stream, 1)
        if self.ownership is not None:
            self.ownership.is_over = True
            checked(host('close_descriptor', self.descriptor))
        checked(written or flushed)


class FileMixin(object):
    """The behaviour of raw and of buffered files, whose classes have different bases."""
    _mixin_ = True

    def closed(self):
        return self.channel.is_closed

    def check_open(self):
        if self.channel.is_closed:
            raise py.error('ValueError', "I/O operation on closed file")

    def can_read(self):
        self.check_open()
        return self.channel.access & os.O_ACCMODE != os.O_WRONLY

    def can_write(self):
        self.check_open()
        return self.channel.access & os.O_ACCMODE != os.O_RDONLY

    def can_seek(self):
        return host('seek', self.file_number(), 0, os.SEEK_CUR) >= 0

    def is_terminal(self):
        return os.isatty(self.file_number())

    def file_number(self):
        self.check_open()
        return self.channel.descriptor

    def read(self, size):
        return py.Bytes(self.channel.read(size, False))

    def read_some(self, size):
        first = self.channel.read(0 if size == 0 else 1, False)
        count = len(self.channel.held())
        if size >= 0:
            count = min(count, size - len(first))
        return py.Bytes(first + self.channel.read(count, False))

    def read_line(self, size):
        return py.Bytes(self.channel.read(size, True))

    def write(self, value):
        data = py.data_of(value)
        self.channel.write(data)
        return len(data)

    def flush(self):
        self.channel.flush()

    def seek(self, offset, whence):
        if not 0 <= whence <= 2:
            raise py.error('ValueError', "whence value %d unsupported", whence)
        stream = self.channel.live_stream("seek of closed file")
        if not self.can_seek():
            raise unsupported('File or stream is not seekable.')
        return checked(host('stream_seek', stream, offset, whence))

    def tell(self):
        stream = self.channel.live_stream("I/O operation on closed file")
        return checked(host('stream_tell', stream))

    def truncate(self, size):
        if not self.can_write():
            raise unsupported('truncate')
        self.flush()
        checked(host('truncate', self.channel.descriptor, size))
        return size

    def close(self):
        self.channel.close()


class BufferedFile(FileMixin, BufferedBase):
    def __init__(self, channel):
        self.channel = channel

    def repr(self):
        return u'<%s name=%s>' % (py.type_of(self).dotted_name(), py.repr(self.channel.name))


class BufferedWriter(BufferedFile):
    pass


def file_type(name, implementation, base):
    def get_name(self):
        return self.channel.name

    def mode(self):
        return py.Str(self.channel.mode)

    def raw(self):
        from kindling.python3.modules._io.opening import FileIO
        return FileIO(self.channel)

    result = stream_type(name, implementation, base)
    result.getter(name='name')(get_name)
    result.getter(mode)
    if base is BUFFERED_BASE:
        result.getter(raw)
        result.method(name='detach')(raw)
    return result


BUFFERED_WRITER = file_type('BufferedWriter', BufferedWriter, BUFFERED_BASE)
