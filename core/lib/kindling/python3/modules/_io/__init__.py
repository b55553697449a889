"""`_io`. The host keeps the buffers of files, so they are written however the run ends."""
from kindling.python3 import import_name, py

MODULE = py.builtin_module('_io')
OPEN_SIGNATURE = 'file, mode=, buffering=, encoding=, errors=, newline=, closefd=, opener='


def flush_all():
    """Writes what all files hold back. A program has no reference counts to close dropped ones."""
    from kindling.python3.modules._io.files import UNFLUSHED
    UNFLUSHED.flush(True)


def _offer(name, home, value_name):
    MODULE.constant(name, lambda: import_name(__name__ + '.' + home, value_name))


_offer('IOBase', 'streams', 'IO_BASE')
_offer('RawIOBase', 'streams', 'RAW_BASE')
_offer('BufferedIOBase', 'streams', 'BUFFERED_BASE')
_offer('TextIOBase', 'streams', 'TEXT_BASE')
_offer('UnsupportedOperation', 'streams', 'UNSUPPORTED')
_offer('FileIO', 'opening', 'FILE_IO')
_offer('BufferedReader', 'opening', 'BUFFERED_READER')
_offer('BufferedWriter', 'files', 'BUFFERED_WRITER')
_offer('BufferedRandom', 'opening', 'BUFFERED_RANDOM')
_offer('TextIOWrapper', 'text_files', 'TEXT_WRAPPER')
_offer('StringIO', 'memory', 'STRING_IO')
_offer('BytesIO', 'memory', 'BYTES_IO')
MODULE.constant('DEFAULT_BUFFER_SIZE', lambda: py.Int(8192))


def open_(file, mode, buffering, encoding, errors, newline, closefd, opener):
    from kindling.python3.modules._io.opening import open_file
    return open_file(file, mode, buffering, encoding, errors, newline, closefd, opener)


MODULE.function(OPEN_SIGNATURE)(open_)
