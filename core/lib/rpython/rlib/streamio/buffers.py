"""Buffers on top of any stream."""
from .base import CHUNK, Layer, MyNotImplementedError, StreamError


class ReadingAhead(Layer):
    """`buf` has what was read from the base, and the program has had it up to `pos`."""

    def __init__(self, base):
        self.base = base
        self._hold('')

    def _hold(self, text):
        self.buf, self.pos = text, 0

    def _left(self):
        return len(self.buf) - self.pos

    def _take(self, count):
        text = self.buf[self.pos:self.pos + min(count, self._left())]
        self.pos += len(text)
        return text

    def flush_buffers(self):
        """A base that can't seek can't take back what was read ahead."""
        try:
            if self._left() > 0:
                self.base.seek(-self._left(), 1)
            self._hold('')
        except (MyNotImplementedError, OSError):
            pass

    def tell(self):
        position = self.base.tell()
        if position < self._left():
            # The program has moved the base under this stream.
            self._hold('')
        return position - self._left()

    def seek(self, offset, whence):
        self.base.seek(offset - self._left() if whence == 1 else offset, whence)
        self._hold('')


class BufferingInputStream(ReadingAhead):
    bufsize = CHUNK

    def __init__(self, base, bufsize=-1):
        ReadingAhead.__init__(self, base)
        if bufsize != -1:
            self.bufsize = bufsize

    def _has_more(self):
        if self._left() == 0:
            self._hold(self.base.read(self.bufsize))
        return self._left() > 0

    def read(self, n=-1):
        if n < 0:
            return self.readall()
        pieces = []
        while n > 0 and self._has_more():
            pieces.append(self._take(n))
            n -= len(pieces[-1])
        return ''.join(pieces)

    def readall(self):
        pieces = []
        try:
            while self._has_more():
                pieces.append(self._take(self._left()))
        except OSError:
            if not pieces:
                raise
        return ''.join(pieces)

    def readline(self):
        pieces, end = [], 0
        while end == 0 and self._has_more():
            end = self.buf.find('\n', self.pos) + 1
            pieces.append(self._take((end or len(self.buf)) - self.pos))
        return ''.join(pieces)

    def peek(self):
        return self.pos, self.buf

    def seek(self, offset, whence):
        """Where the base can't seek, a move forward reads instead."""
        if not 0 <= whence <= 2:
            raise StreamError("whence should be 0, 1 or 2")
        distance = offset - self.tell() if whence == 0 else offset
        if whence != 2 and -self.pos <= distance <= self._left():
            self.pos += distance
            return
        try:
            ReadingAhead.seek(self, offset, whence)
        except MyNotImplementedError:
            if whence == 2:
                self._hold(self.readall())
                if -offset > len(self.buf):
                    raise StreamError("the stream can't go back that far")
                self.pos = len(self.buf) + min(offset, 0)
            elif distance < 0:
                raise
            else:
                self.read(distance)


class BufferingOutputStream(Layer):
    bufsize = CHUNK

    def __init__(self, base, bufsize=-1):
        self.base = base
        self._pieces, self._size = [], 0
        if bufsize != -1:
            self.bufsize = bufsize

    def _add(self, data):
        self._pieces.append(data)
        self._size += len(data)

    def _send(self, count):
        if count > 0:
            held = ''.join(self._pieces)
            self._pieces, self._size = [held[count:]], len(held) - count
            self.base.write(held[:count])

    def write(self, data):
        self._add(data)
        if self._size >= self.bufsize:
            self.flush_buffers()

    def flush_buffers(self):
        self._send(self._size)

    def flushable(self):
        return True

    def tell(self):
        return self.base.tell() + self._size

    def close1(self, closefileno):
        try:
            self.flush_buffers()
        finally:
            self.base.close1(closefileno)


class LineBufferingOutputStream(BufferingOutputStream):
    def write(self, data):
        """Sends the whole lines, and at least one buffer if there is that much."""
        self._add(data)
        end = data.rfind('\n') + 1
        lines = self._size - len(data) + end if end else 0
        self._send(max(lines, self.bufsize) if self._size >= self.bufsize else lines)


class CallbackReadFilter(Layer):
    """Calls a function before each read, which may wait."""

    def __init__(self, base, callback):
        self.base, self.callback = base, callback

    def read(self, n):
        self.callback()
        return self.base.read(n)

    def readall(self):
        self.callback()
        return self.base.readall()

    def readline(self):
        self.callback()
        return self.base.readline()

    def peek(self):
        return self.base.peek()
