"""Reading text: decoding, and the ends of lines."""
import os

from kindling.python3 import py
from kindling.python3.modules._io import streams
from kindling.python3.modules._io.files import BufferedFile
from kindling.python3.text.demand import wants_codecs


def line_end(text, start, newline):
    """Where the line that begins at `start` ends, or -1. `newline` is as `open` takes it."""
    if newline:
        found = text.find(newline, start)
        return found if found < 0 else found + len(newline)
    feed = text.find(u'\n', start)
    carriage = text.find(u'\r', start, len(text) if feed < 0 else feed)
    if carriage >= 0 and carriage + 1 != feed:
        return carriage + 1
    return feed if feed < 0 else feed + 1


def with_line_feeds(text):
    return text.replace(u'\r\n', u'\n').replace(u'\r', u'\n') if u'\r' in text else text


def _is_wide(codec):
    return codec.startswith(u'utf-16') or codec.startswith(u'utf-32')


class Reader(object):
    """Takes whole lines from a text file's buffer, so it never holds a part of a character or of a
    '\\r\\n'. `text` has them as they are in the file, and is used up to `position`."""

    def __init__(self, file):
        self.file = file
        self.forget()

    def forget(self):
        self.text = u''
        self.position = 0

    def _fill(self, takes_all):
        """Whether there was more to read."""
        file, buffer = self.file, self.file.buffer
        if takes_all or wants_codecs() and _is_wide(file.codec):
            data = py.data_of(streams.read_rest(buffer))
        elif isinstance(buffer, BufferedFile) and buffer.is_plain():
            data = buffer.channel.read_lines()
        else:
            data = py.data_of(streams.read_line(buffer))
        if not data:
            return False
        text = file.decoded(data)
        if self.position < len(self.text):
            text = self.text[self.position:] + text
        self.text, self.position = text, 0
        return True

    def _take(self, stop):
        if self.file.newline is None and stop < len(self.text) and stop > self.position:
            if self.text[stop - 1] == u'\r' and self.text[stop] == u'\n':
                stop += 1
        is_whole = self.position == 0 and stop == len(self.text)
        text = self.text if is_whole else self.text[self.position:stop]
        self.position = stop
        return with_line_feeds(text) if self.file.newline is None else text

    def read(self, size):
        if size < 0:
            self._fill(True)
            return self._take(len(self.text))
        pieces = []
        while size > 0 and (self.position < len(self.text) or self._fill(False)):
            pieces.append(self._take(self.position + min(size, len(self.text) - self.position)))
            size -= len(pieces[-1])
        return u''.join(pieces)

    def read_line(self, size):
        stop = line_end(self.text, self.position, self.file.newline)
        while stop < 0:
            if 0 <= size <= len(self.text) - self.position or not self._fill(False):
                stop = len(self.text)
            else:
                stop = line_end(self.text, self.position, self.file.newline)
        return self._take(self.position + size if 0 <= size < stop - self.position else stop)

    def bytes_ahead(self):
        if self.position == len(self.text):
            return 0
        return len(self.file.encoded(self.text[self.position:]))

    def give_back(self):
        """Moves the buffer to where the program has read, for a write that follows."""
        count = self.bytes_ahead()
        if count > 0 and self.file.buffer.can_seek():
            self.file.buffer.seek(-count, os.SEEK_CUR)
            self.forget()
