"""Files and folders with names that nothing else has, at import time."""
import errno
import itertools
import os

tempdir = None


def gettempdir():
    return tempdir or os.environ.get('TMPDIR') or '/tmp'


def _create(make, suffix, prefix, folder):
    """`make` fails if the path exists, so a name that another process has taken is passed over."""
    for number in itertools.count():
        path = os.path.abspath(os.path.join(folder or gettempdir(), prefix + str(number) + suffix))
        try:
            return make(path), path
        except OSError as error:
            if error.errno != errno.EEXIST:
                raise


def mkstemp(suffix='', prefix='tmp', dir=None, text=False):
    flags = os.O_RDWR | os.O_CREAT | os.O_EXCL
    return _create(lambda path: os.open(path, flags, 0o600), suffix, prefix, dir)


def mkdtemp(suffix='', prefix='tmp', dir=None):
    return _create(lambda path: os.mkdir(path, 0o700), suffix, prefix, dir)[1]


class NamedTemporaryFile(object):
    def __init__(self, mode='w+b', bufsize=-1, suffix='', prefix='tmp', dir=None, delete=True):
        descriptor, self.name = mkstemp(suffix, prefix, dir)
        self.file, self.delete = os.fdopen(descriptor, mode, bufsize), delete

    def __getattr__(self, name):
        return getattr(self.file, name)

    def __iter__(self):
        return iter(self.file)

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self.close()

    def close(self):
        self.file.close()
        if self.delete:
            self.delete = False
            os.unlink(self.name)


TemporaryFile = NamedTemporaryFile
