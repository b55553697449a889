import abc
import contextlib
import copy
import inspect
import struct
import sys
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

Shape.register(tuple)
square = Square()
square.parts = [square, {'a': (1, [2])}]
deep, shallow = copy.deepcopy(square), copy.copy(square)
show(r'''
stream.getvalue(), list(StringIO('a\nb')), isinstance((), Shape), issubclass(list, Shape)
Shape()
deep.parts[0] is deep, deep.parts[1], deep.parts[1]['a'][1] is square.parts[1]['a'][1], shallow.parts is square.parts
copy.copy(int) is int, copy.deepcopy(show) is show, copy.copy(set([1])), copy.deepcopy(KeyError(1))
inspect.getargspec(Shape.area), inspect.isgeneratorfunction(Square.area), inspect.isclass(square)
struct.pack('>hI2sxd', -2, 3, 'abc', 1.5), struct.unpack('<bHf?', '\xff\1\2\0\0\xc0\x3f\1'), struct.calcsize('bl2P')
struct.pack('B', 256)
''')
