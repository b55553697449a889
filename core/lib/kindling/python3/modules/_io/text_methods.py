"""Making and configuring a `TextIOWrapper`."""
from kindling.python3 import py
from kindling.python3.modules._io.readers import Reader
from kindling.python3.modules._io.streams import unsupported
from kindling.python3.modules._io.text_files import TEXT_WRAPPER
from kindling.python3.text.demand import wants_codecs

_SPELLINGS = {u'utf8': u'utf-8', u'utf16': u'utf-16', u'utf32': u'utf-32', u'locale': u'utf-8'}


def optional_text(given, function, parameter):
    if given is None or given is py.NONE:
        return None
    if not isinstance(given, py.Str):
        raise py.error('TypeError', "%s() argument '%s' must be str or None, not %T", function,
                       parameter, given)
    return given.value


def checked_newline(newline):
    if not (newline is None or newline in [u'', u'\n', u'\r', u'\r\n']):
        raise py.error('ValueError', "illegal newline value: %s", newline)
    return newline


def _codec_of(encoding):
    spelling = u''.join([u'-' if c == u'_' else unichr(ord(c) + 32) if u'A' <= c <= u'Z' else c
                         for c in encoding])
    return _SPELLINGS.get(spelling, spelling)


def _set_encoding(file, encoding):
    codec = _codec_of(encoding)
    if codec != u'utf-8':
        # This raises the LookupError for an encoding that is unknown.
        py.encode(u' ', encoding, u'strict')
    file.encoding, file.codec = encoding, codec


def attach(file, buffer, encoding, errors, newline):
    file.buffer = buffer
    file.errors = u'strict' if errors is None else errors
    file.newline = checked_newline(newline)
    _set_encoding(file, u'utf-8' if encoding is None else encoding)
    file.is_writable = _is_able(buffer, u'writable', buffer.can_write())
    file.reader = Reader(file) if _is_able(buffer, u'readable', buffer.can_read()) else None
    if wants_codecs() and file.codec != u'utf-8' and buffer.can_seek() and buffer.tell() > 0:
        file.pass_mark()


def _is_able(buffer, question, default):
    method = None if buffer.is_plain() else py.find_attr(buffer, question)
    return default if method is None else py.truth(py.call(method))


def reposition(file, offset, whence):
    if file.reader is not None:
        file.reader.forget()
    position = file.buffer.seek(offset, whence)
    file.codec = _codec_of(file.encoding)
    if position > 0:
        file.pass_mark()
    return position


@TEXT_WRAPPER.method('self, /, *, encoding=, errors=, newline=, line_buffering=, write_through=')
def reconfigure(self, encoding, errors, newline, line_buffering, write_through):
    new_encoding = optional_text(encoding, 'reconfigure', 'encoding')
    new_errors = optional_text(errors, 'reconfigure', 'errors')
    changes_decoding = new_encoding is not None or new_errors is not None or newline is not None
    if changes_decoding and self.reader is not None and self.reader.text:
        raise unsupported(
            'It is not possible to set the encoding or newline of stream after the first read')
    self.settle()
    self.flush()
    if newline is not None:
        self.newline = checked_newline(optional_text(newline, 'reconfigure', 'newline'))
    if new_encoding is not None:
        _set_encoding(self, new_encoding)
        self.errors = u'strict'
    if new_errors is not None:
        self.errors = new_errors
    if line_buffering is not None and line_buffering is not py.NONE:
        self.flushes_lines = py.truth(line_buffering)
    if write_through is not None and write_through is not py.NONE:
        self.writes_through = py.truth(write_through)


@TEXT_WRAPPER.method
def detach(self):
    self.flush()
    detached, self.buffer = self.buffer, None
    return detached


@TEXT_WRAPPER.getter
def buffer(self):
    return py.NONE if self.buffer is None else self.buffer


@TEXT_WRAPPER.getter
def encoding(self):
    return py.Str(self.encoding)


@TEXT_WRAPPER.getter
def errors(self):
    self.settle()
    return py.Str(self.errors)


@TEXT_WRAPPER.getter
def line_buffering(self):
    self.settle()
    return py.new_bool(self.flushes_lines)


@TEXT_WRAPPER.getter
def write_through(self):
    self.settle()
    return py.new_bool(self.writes_through)


@TEXT_WRAPPER.getter
def mode(self):
    if self.mode is None:
        raise py.error('AttributeError', "'%T' object has no attribute 'mode'", self)
    return py.Str(self.mode)


@TEXT_WRAPPER.getter
def name(self):
    return py.get_attr(self.attached(), u'name')


@TEXT_WRAPPER.getter
def newlines(self):
    py.unsupported(u"the attribute `newlines` of a file")
