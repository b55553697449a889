"""What every stream has, and the stream that hands all on to another."""

CHUNK = 8192


class StreamError(Exception):
    def __init__(self, message):
        self.message = message


class MyNotImplementedError(Exception):
    """The stream does not have this operation."""


StreamErrors = (OSError, StreamError)


class Stream(object):
    def read(self, n):
        raise MyNotImplementedError

    def write(self, data):
        raise MyNotImplementedError

    def tell(self):
        raise MyNotImplementedError

    def seek(self, offset, whence):
        raise MyNotImplementedError

    def truncate(self, size):
        raise MyNotImplementedError

    def readall(self):
        """A failure after some data ends the data, and the next read meets it again."""
        pieces = [self.read(CHUNK)]
        try:
            while pieces[-1]:
                pieces.append(self.read(CHUNK))
        except OSError:
            pass
        return ''.join(pieces)

    def readline(self):
        pieces = []
        while True:
            start, ahead = self.peek()
            end = ahead.find('\n', start)
            piece = self.read((len(ahead) if end < 0 else end) - start + 1)
            pieces.append(piece)
            if not piece or piece[-1] == '\n':
                return ''.join(pieces)

    def peek(self):
        """A position and a text: from there on, the text is what will be read next."""
        return 0, ''

    def count_buffered_bytes(self):
        start, ahead = self.peek()
        return len(ahead) - start

    def flush_buffers(self):
        pass

    def flush(self):
        pass

    def flushable(self):
        return False

    def close(self):
        self.close1(True)

    def close1(self, closefileno):
        pass

    def try_to_find_file_descriptor(self):
        return -1

    def getnewlines(self):
        return 0


class Layer(Stream):
    """A stream on top of `base`. It empties its own buffers before it hands an operation on."""

    def __init__(self, base):
        self.base = base

    def read(self, n):
        self.flush_buffers()
        return self.base.read(n)

    def write(self, data):
        self.flush_buffers()
        self.base.write(data)

    def tell(self):
        return self.base.tell()

    def seek(self, offset, whence):
        self.flush_buffers()
        self.base.seek(offset, whence)

    def truncate(self, size):
        self.flush_buffers()
        self.base.truncate(size)

    def flush(self):
        self.flush_buffers()
        self.base.flush()

    def flushable(self):
        return self.base.flushable()

    def close1(self, closefileno):
        self.base.close1(closefileno)

    def try_to_find_file_descriptor(self):
        return self.base.try_to_find_file_descriptor()

    def getnewlines(self):
        return self.base.getnewlines()
