"""The root of all streams, and what the run time asks of anything that stands for a file."""
from kindling.python3 import py
from kindling.python3.model.errors import error_of_type
from kindling.python3.model.exception_types import derive
from kindling.python3.model.instances import Instance
from kindling.python3.model.objects import Object


class Stream(Object):
    """`IOBase`, which can do nothing. A size is negative for no limit."""
    is_closed = False
    is_customizable = True
    attributes = None

    def holder(self):
        if self.attributes is None:
            self.attributes = Instance(self.builtin_class.instance_shape)
        return self.attributes

    def is_plain(self):
        """Whether it is of a built-in class, and has no attribute that might replace a method."""
        return self.attributes is None or self.attributes.shape is self.builtin_class.instance_shape

    def closed(self):
        return self.is_closed

    def check_open(self):
        if self.closed():
            raise py.error('ValueError', "I/O operation on closed file.")

    def can_read(self):
        return False

    def can_write(self):
        return False

    def can_seek(self):
        return False

    def is_terminal(self):
        self.check_open()
        return False

    def file_number(self):
        raise unsupported('fileno')

    def read(self, size):
        raise unsupported('read')

    def read_some(self, size):
        """Like `read`, but waits for no more than one arrival."""
        return self.read(size)

    def read_line(self, size):
        from kindling.python3.modules._io.stream_methods import read_line_by_bytes
        return read_line_by_bytes(self, size)

    def write(self, value):
        """-> the length of the value"""
        raise unsupported('write')

    def flush(self):
        self.check_open()

    def seek(self, offset, whence):
        raise unsupported('seek')

    def tell(self):
        return py.to_index(py.call_method(self, u'seek', py.Int(0), py.Int(1)))

    def truncate(self, size):
        raise unsupported('truncate')

    def close(self):
        if not self.is_closed:
            try:
                flush(self)
            finally:
                self.is_closed = True

    def iterate(self):
        self.check_open()
        return self

    def next_item(self):
        line = read_line(self)
        return line if py.length(line) > 0 else None


class RawBase(Stream):
    pass


class BufferedBase(Stream):
    pass


class TextBase(Stream):
    pass


def stream_type(name, implementation, base=None):
    return py.builtin_type('_io.' + name, implementation, base, is_base=True, has_dict=True)


_METHODS = 'kindling.python3.modules._io.stream_methods'
IO_BASE = stream_type('_IOBase', Stream)
RAW_BASE = stream_type('_RawIOBase', RawBase, IO_BASE)
BUFFERED_BASE = stream_type('_BufferedIOBase', BufferedBase, IO_BASE)
TEXT_BASE = stream_type('_TextIOBase', TextBase, IO_BASE)
IO_BASE.methods_in(_METHODS, '''__enter__ __exit__ close closed fileno flush isatty readable
    readline readlines seek seekable tell truncate writable writelines''')
RAW_BASE.methods_in(_METHODS, 'read readall readinto write')
BUFFERED_BASE.methods_in(_METHODS, 'detach read read1 readinto write')
TEXT_BASE.methods_in(_METHODS, 'detach read write encoding errors')


def _define_unsupported_operation():
    os_error, value_error = py.exception_type('OSError'), py.exception_type('ValueError')
    result = derive('io.UnsupportedOperation', os_error)
    result.bases = [os_error, value_error]
    result.set_mro([result, os_error] + value_error.mro)
    return result


UNSUPPORTED_OPERATION = _define_unsupported_operation()


def unsupported(message):
    return error_of_type(UNSUPPORTED_OPERATION, [py.Str(py.widened(message))])


def _own_method(file, name):
    """What to call on a file, or None for the RPython method of a Stream. The Python method of a
    Stream may have been left out, since the program need not mention it."""
    if not isinstance(file, Stream):
        return py.get_attr(file, name)
    return None if file.is_plain() else py.find_attr(file, name)


def write(file, value):
    method = _own_method(file, u'write')
    if method is not None:
        py.call(method, value)
    elif isinstance(file, Stream):
        file.write(value)


def write_text(file, text):
    write(file, py.Str(text))


def flush(file):
    method = _own_method(file, u'flush')
    if method is not None:
        py.call(method)
    elif isinstance(file, Stream):
        file.flush()


def try_to_flush(file):
    try:
        flush(file)
    except py.Raised:
        pass


def close(file):
    method = _own_method(file, u'close')
    if method is not None:
        py.call(method)
    elif isinstance(file, Stream):
        file.close()


def read_line(file):
    method = _own_method(file, u'readline')
    if method is not None:
        return py.call(method)
    assert isinstance(file, Stream)
    return file.read_line(-1)


def read_rest(file):
    method = _own_method(file, u'read')
    if method is not None:
        return py.call(method)
    assert isinstance(file, Stream)
    return file.read(-1)
