"""A file in memory, for import time."""


class StringIO(object):
    softspace = 0
    closed = False

    def __init__(self, text=''):
        self._text, self._position = text, 0

    def getvalue(self):
        return self._text

    def tell(self):
        return self._position

    def seek(self, offset, whence=0):
        self._position = max(offset + (0, self._position, len(self._text))[whence], 0)

    def read(self, size=-1):
        data = self._text[self._position:None if size < 0 else self._position + size]
        self._position += len(data)
        return data

    def readline(self):
        end = self._text.find('\n', self._position)
        return self.read(-1 if end < 0 else end + 1 - self._position)

    def readlines(self):
        return list(self)

    def __iter__(self):
        return iter(self.readline, '')

    def write(self, data):
        start, self._position = self._position, self._position + len(data)
        self._text = self._text[:start].ljust(start, '\0') + data + self._text[self._position:]

    def writelines(self, lines):
        self.write(''.join(lines))

    def truncate(self, size=None):
        self._text = self._text[:self._position if size is None else size]
        self._position = min(self._position, len(self._text))

    def flush(self):
        """There is nowhere to flush to."""

    def close(self):
        self.closed = True
