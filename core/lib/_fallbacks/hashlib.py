"""Message digests, at import time."""
import _digests

algorithms = ('md5', 'sha1', 'sha224', 'sha256', 'sha384', 'sha512')
algorithms_guaranteed = algorithms_available = frozenset(algorithms)


class new(object):
    def __init__(self, name, string=''):
        if name.lower() not in algorithms:
            raise ValueError('unsupported hash type ' + name)
        self.name, self._pieces = name.lower(), []
        self.digest_size = len(self.digest())
        self.block_size = 128 if self.digest_size > 32 else 64
        self.update(string)

    def update(self, string):
        if not isinstance(string, (basestring, bytearray)):
            raise TypeError('a hash takes a string, not %s' % type(string).__name__)
        self._pieces.append(str(string))

    def digest(self):
        return getattr(_digests, self.name)(''.join(self._pieces))

    def hexdigest(self):
        return ''.join(['%02x' % ord(byte) for byte in self.digest()])

    def copy(self):
        return new(self.name, ''.join(self._pieces))


def _constructor(name):
    return lambda string='': new(name, string)


md5, sha1, sha224, sha256, sha384, sha512 = map(_constructor, algorithms)
