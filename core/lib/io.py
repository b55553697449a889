"""Files and strings as streams, for import time."""
import _file
from StringIO import StringIO

BytesIO = StringIO
SEEK_SET, SEEK_CUR, SEEK_END = 0, 1, 2


class _Text(_file.file):
    def _take(self, size, one_line):
        """Reads and decodes. `size` counts bytes, not characters."""
        return _file.file._take(self, size, one_line).decode(self.encoding)

    def write(self, text):
        _file.file.write(self, text.encode(self.encoding))


def open(file, mode='r', buffering=-1, encoding=None):
    if 'b' in mode:
        return _file.file(file, mode)
    stream = _Text(file, mode + 'U' if mode.startswith('r') else mode)
    stream.encoding = encoding or 'utf-8'
    return stream
