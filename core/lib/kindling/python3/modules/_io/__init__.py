"""Files and streams. The host keeps the buffers, so they are written however a run ends."""
from kindling.python3 import import_name, py
from kindling.python3.modules._io.streams import UNSUPPORTED_OPERATION

OPEN_SIGNATURE = 'file, mode=, buffering=, encoding=, errors=, newline=, closefd=, opener='
_CLASSES = [
    ('IOBase', 'streams', 'IO_BASE'),
    ('RawIOBase', 'streams', 'RAW_BASE'),
    ('BufferedIOBase', 'streams', 'BUFFERED_BASE'),
    ('TextIOBase', 'streams', 'TEXT_BASE'),
    ('FileIO', 'opening', 'FILE_IO'),
    ('BufferedReader', 'opening', 'BUFFERED_READER'),
    ('BufferedWriter', 'files', 'BUFFERED_WRITER'),
    ('BufferedRandom', 'opening', 'BUFFERED_RANDOM'),
    ('TextIOWrapper', 'text_files', 'TEXT_WRAPPER'),
]


def flush_all():
    """Writes what all files hold back. A program has no reference counts to close dropped ones."""
    from kindling.python3.modules._io.files import UNFLUSHED
    from kindling.python3.modules.sys import flush_replaced_streams
    flush_replaced_streams()
    UNFLUSHED.flush(True)


def open_(file, mode, buffering, encoding, errors, newline, closefd, opener):
    from kindling.python3.modules._io.opening import open_file
    return open_file(file, mode, buffering, encoding, errors, newline, closefd, opener)


def _constructible(home, name):
    def make():
        __import__(__name__ + '.constructors')
        return import_name(__name__ + '.' + home, name)
    return make


def define(module):
    for text, home, name in _CLASSES:
        module.constant(text, _constructible(home, name))
    module.constant('StringIO', lambda: import_name(__name__ + '.memory', 'STRING_IO'))
    module.constant('BytesIO', lambda: import_name(__name__ + '.memory', 'BYTES_IO'))
    module.constant('UnsupportedOperation', lambda: UNSUPPORTED_OPERATION)
    module.constant('BlockingIOError', lambda: py.exception_type('BlockingIOError'))
    module.constant('DEFAULT_BUFFER_SIZE', lambda: py.Int(8192))
    for number, text in enumerate(['SEEK_SET', 'SEEK_CUR', 'SEEK_END']):
        module.constant(text, lambda: py.Int(number))
    module.function(OPEN_SIGNATURE)(open_)
