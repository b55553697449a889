"""Paths as objects."""
import os


class local(object):
    def __init__(self, path='.'):
        self.strpath = os.path.abspath(str(path))
        self.dirname, self.basename = os.path.split(self.strpath)
        self.purebasename, self.ext = os.path.splitext(self.basename)

    def __str__(self):
        return self.strpath

    def __repr__(self):
        return 'local(%r)' % self.strpath

    def __cmp__(self, other):
        return cmp(self.strpath, str(other))

    def __hash__(self):
        return hash(self.strpath)

    def join(self, *parts):
        return local('/'.join([self.strpath.rstrip('/')] + map(str, parts)))

    __div__ = __truediv__ = join

    def dirpath(self, *parts):
        return self.join('..', *parts)

    def realpath(self):
        return self

    def new(self, ext=None, basename=None):
        if ext is not None:
            basename = self.purebasename + ('.' + ext.lstrip('.') if ext else '')
        return self.dirpath(basename or self.basename)

    def check(self, **wanted):
        tests = {'exists': os.path.exists, 'file': os.path.isfile, 'dir': os.path.isdir}
        wanted = wanted or {'exists': True}
        return all([tests[name](self.strpath) == bool(wanted[name]) for name in wanted])

    def exists(self):
        return self.check()

    def ensure(self, *parts, **options):
        """Makes an empty file, or with `dir` a folder, unless it is there. Makes its parents too."""
        path = self.join(*parts)
        if not path.check():
            path.dirpath().ensure(dir=True)
            if options.get('dir'):
                os.mkdir(path.strpath)
            else:
                path.write('')
        return path

    def mkdir(self, *parts):
        path = self.join(*parts)
        os.mkdir(path.strpath)
        return path

    def remove(self):
        """A folder goes with all that is in it."""
        if os.path.islink(self.strpath) or not self.check(dir=True):
            return os.unlink(self.strpath)
        for path in self.listdir():
            path.remove()
        os.rmdir(self.strpath)

    def listdir(self, fil='*', sort=None):
        from fnmatch import fnmatch
        paths = map(self.join, sorted(os.listdir(self.strpath)))
        return filter(fil if callable(fil) else lambda path: fnmatch(path.basename, fil), paths)

    def open(self, mode='r'):
        return open(self.strpath, mode)

    def read(self, mode='r'):
        with self.open(mode) as stream:
            return stream.read()

    def readlines(self):
        return self.read().splitlines(True)

    def write(self, data, mode='w'):
        with self.open(mode) as stream:
            stream.write(str(data))
