import abc
import collections
import contextlib
import copy
import inspect
import struct
import sys
import types
from cStringIO import StringIO
from checking import show


class Shape(object):
    __metaclass__ = abc.ABCMeta

    @abc.abstractmethod
    def area(self, scale=1, *rest, **named):
        pass


class Square(Shape):
    def area(self):
        yield 1


@contextlib.contextmanager
def captured():
    saved, sys.stdout = sys.stdout, StringIO()
    try:
        yield sys.stdout
    except KeyError:
        print 'swallowed'
    finally:
        sys.stdout = saved


with captured() as stream:
    print 1, 'a'
    raise KeyError

class Lowered(collections.MutableMapping):
    def __init__(self, **items):
        self.stored = {}
        self.update(items)

    def __getitem__(self, key):
        return self.stored[key.lower()]

    def __setitem__(self, key, value):
        self.stored[key.lower()] = value

    def __delitem__(self, key):
        del self.stored[key.lower()]

    def __iter__(self):
        return iter(self.stored)

    def __len__(self):
        return len(self.stored)


class Lazy(types.ModuleType):
    def __getattr__(self, name):
        if name.startswith('_'):
            raise AttributeError(name)
        return self.__name__ + name


sys.modules['lazy'] = Lazy('lazy')
from lazy import anything
Shape.register(tuple)
square = Square()
square.parts = [square, {'a': (1, [2])}]
deep, shallow = copy.deepcopy(square), copy.copy(square)
show(r'''
stream.getvalue(), list(StringIO('a\nb')), isinstance((), Shape), issubclass(list, Shape)
Shape()
anything, Lowered(A=1).items(), 'A' in Lowered(a=1), Lowered(A=1).pop('a'), Lowered(A=1) == {'a': 1}
[isinstance(x, collections.Iterable) for x in ('', [], 1)], isinstance({}, collections.Mapping), isinstance([], collections.Hashable)
deep.parts[0] is deep, deep.parts[1], deep.parts[1]['a'][1] is square.parts[1]['a'][1], shallow.parts is square.parts
copy.copy(int) is int, copy.deepcopy(show) is show, copy.copy(set([1])), copy.deepcopy(KeyError(1))
inspect.getargspec(Shape.area), inspect.isgeneratorfunction(Square.area), inspect.isclass(square)
struct.pack('>hI2sxd', -2, 3, 'abc', 1.5), struct.unpack('<bHf?', '\xff\1\2\0\0\xc0\x3f\1'), struct.calcsize('bl2P')
struct.pack('B', 256)
''')
