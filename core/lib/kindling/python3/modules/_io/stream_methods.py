"""The methods of the base classes of streams. The built-in streams inherit most of theirs."""
from kindling.python3 import py
from kindling.python3.modules._io import streams
from kindling.python3.modules._io.streams import BUFFERED_BASE, IO_BASE, RAW_BASE, TEXT_BASE


def size_of(given):
    if given is None or given is py.NONE:
        return -1
    if not py.is_index(given):
        raise py.error('TypeError', "argument should be integer or None, not '%T'", given)
    return py.to_index(given)


def read_line_by_bytes(stream, size):
    pieces = []
    while len(pieces) != size:
        piece = py.call_method(stream, u'read', py.Int(1))
        if not isinstance(piece, py.Bytes):
            raise py.error('OSError', "read() should have returned a bytes object, not '%T'", piece)
        pieces.append(piece.value)
        if piece.value == '' or piece.value == '\n':
            break
    return py.Bytes(''.join(pieces))


def _define_transfers(kind):
    @kind.method
    def read(self, size=None):
        return self.read(size_of(size))

    @kind.method
    def write(self, value):
        return py.Int(self.write(value))


for _kind in (RAW_BASE, BUFFERED_BASE, TEXT_BASE):
    _define_transfers(_kind)


@IO_BASE.method
def __enter__(self):
    self.check_open()
    return self


@IO_BASE.method('self, /, *details')
def __exit__(self, details):
    streams.close(self)


@IO_BASE.method
def close(self):
    self.close()


@IO_BASE.getter
def closed(self):
    return py.new_bool(self.closed())


@IO_BASE.method
def fileno(self):
    return py.Int(self.file_number())


@IO_BASE.method
def flush(self):
    self.flush()


@IO_BASE.method
def isatty(self):
    return py.new_bool(self.is_terminal())


@IO_BASE.method
def readable(self):
    return py.new_bool(self.can_read())


@IO_BASE.method
def writable(self):
    return py.new_bool(self.can_write())


@IO_BASE.method
def seekable(self):
    return py.new_bool(self.can_seek())


@IO_BASE.method
def readline(self, size=None):
    return self.read_line(size_of(size))


@IO_BASE.method
def readlines(self, hint=None):
    enough = size_of(hint)
    lines, total = [], 0
    iterator = py.iterate(self)
    while enough <= 0 or total <= enough:
        line = py.next_item(iterator)
        if line is None:
            break
        lines.append(line)
        total += py.length(line)
    return py.List(lines)


@IO_BASE.method
def writelines(self, lines):
    self.check_open()
    iterator = py.iterate(lines)
    while True:
        line = py.next_item(iterator)
        if line is None:
            return
        streams.write(self, line)


@IO_BASE.method
def seek(self, offset, whence=None):
    return py.Int(self.seek(py.to_index(offset), 0 if whence is None else py.to_index(whence)))


@IO_BASE.method
def tell(self):
    return py.Int(self.tell())


@IO_BASE.method
def truncate(self, size=None):
    return py.Int(self.truncate(self.tell() if size is None or size is py.NONE else size_of(size)))


def detach(self):
    raise streams.unsupported('detach')


BUFFERED_BASE.method(detach)
TEXT_BASE.method(detach)


@RAW_BASE.method
def readall(self):
    return streams.read_rest(self)


@BUFFERED_BASE.method
def read1(self, size=None):
    return self.read_some(size_of(size))


def readinto(self, target):
    data = self.read(py.length(target))
    count = py.length(data)
    py.set_item(target, py.Slice(py.NONE, py.Int(count), py.NONE), data)
    return py.Int(count)


BUFFERED_BASE.method(readinto)
RAW_BASE.method(readinto)


@TEXT_BASE.getter
def encoding(self):
    return py.NONE


@TEXT_BASE.getter
def errors(self):
    return py.NONE
