"""A file in memory, for import time."""

# The text is kept in blocks of this length, so that a write copies only the blocks that it touches.
_BLOCK = 1024


class StringIO(object):
    softspace = 0
    closed = False

    def __init__(self, text=''):
        self._empty, self._blocks, self._length, self._position = text[:0], [], 0, 0
        self._put(0, text)

    def _put(self, start, data):
        """Overwrites or extends the text, from a start that is within it or at its end."""
        first, offset = divmod(start, _BLOCK)
        stop = (start + len(data)) // _BLOCK + 1
        old = self._empty.join(self._blocks[first:stop])
        new = old[:offset] + data + old[offset + len(data):]
        self._blocks[first:stop] = [new[at:at + _BLOCK] for at in range(0, len(new), _BLOCK)]
        self._empty, self._length = new[:0], max(self._length, start + len(data))

    def getvalue(self):
        return self._empty.join(self._blocks)

    def tell(self):
        return self._position

    def seek(self, offset, whence=0):
        self._position = max(offset + (0, self._position, self._length)[whence], 0)

    def read(self, size=-1):
        left = max(self._length - self._position, 0)
        size = left if size < 0 else min(size, left)
        first, offset = divmod(self._position, _BLOCK)
        self._position += size
        blocks = self._blocks[first:self._position // _BLOCK + 1]
        return self._empty.join(blocks)[offset:offset + size]

    def readline(self):
        first, offset = divmod(self._position, _BLOCK)
        for number in xrange(first, len(self._blocks)):
            end = self._blocks[number].find('\n', offset if number == first else 0)
            if end >= 0:
                return self.read(number * _BLOCK + end + 1 - self._position)
        return self.read()

    def readlines(self):
        return list(self)

    def __iter__(self):
        return iter(self.readline, '')

    def write(self, data):
        gap = max(self._position - self._length, 0)
        self._put(self._position - gap, '\0' * gap + data)
        self._position += len(data)

    def writelines(self, lines):
        self.write(''.join(lines))

    def truncate(self, size=None):
        if size is not None and size < 0:
            raise IOError(22, "Negative size not allowed")
        self._length = min(self._length, self._position if size is None else size)
        last, kept = divmod(self._length, _BLOCK)
        self._blocks[last:] = [self._blocks[last][:kept]] if kept else []
        self._position = min(self._position, self._length)

    def flush(self):
        """There is nowhere to flush to."""

    def close(self):
        self.closed = True
