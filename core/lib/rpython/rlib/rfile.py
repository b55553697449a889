"""What `open` gives at run time. What a file still holds is written when the run ends."""
import errno
import os

from kindling.files import File, check_mode, io_checked


class RFile(File):
    def close(self):
        return io_checked(self._release(True))

    def _cleanup_(self):
        self._release(False)

    def __del__(self):
        self._release(False)


def create_file(filename, mode='r', buffering=-1):
    made = RFile()
    made._open(filename, mode, buffering)
    return made


def create_fdopen_rfile(fd, mode='r', buffering=-1):
    check_mode(mode)
    made = RFile()
    made._adopt(fd, mode, buffering)
    return made


def create_temp_rfile():
    folder = os.environ.get('TMPDIR') or ('/tmp' if os.path.isdir('/tmp') else '.')
    number = 0
    while True:
        path = '%s/kindling-%d-%d' % (folder, os.getpid(), number)
        try:
            fd = os.open(path, os.O_RDWR | os.O_CREAT | os.O_EXCL, 0o600)
        except OSError as error:
            if error.errno != errno.EEXIST:
                raise
            number += 1
        else:
            os.unlink(path)
            return create_fdopen_rfile(fd, 'w+')


def _standard(number):
    made = RFile()
    made._attach(number, number)
    return made


def create_stdio():
    return _standard(0), _standard(1), _standard(2)


def write_int(f, l):
    f.write(''.join([chr(l >> shift & 0xff) for shift in range(0, 64, 8)]))
