import types
from checking import show


class Registry(type):
    names = []

    def __new__(meta, name, bases, namespace):
        namespace['tag'] = name.lower()
        return super(Registry, meta).__new__(meta, name, bases, namespace)

    def __init__(cls, name, bases, namespace):
        type.__init__(cls, name, bases, namespace)
        cls.names.append(name)

    def __call__(cls, *args):
        made = type.__call__(cls, *args)
        made.called = True
        return made

    def __len__(cls):
        return len(cls.__mro__)

    size = property(lambda cls: len(cls))


class A(object):
    __metaclass__ = Registry

    def who(self):
        return 'A'

    @classmethod
    def make(cls):
        return cls.__name__

    @staticmethod
    def plain(x):
        return x


class B(A):
    def who(self):
        return 'B' + super(B, self).who()

    @classmethod
    def make(cls):
        return 'b' + super(B, cls).make()


class C(A):
    def who(self):
        return 'C' + super(C, self).who()


D = type('D', (B, C), {})


class Checked(object):
    def __get__(self, instance, owner):
        return owner.__name__ if instance is None else instance.__dict__['field']

    def __set__(self, instance, value):
        instance.__dict__['field'] = value * 2


class Holder(object):
    field = Checked()
    __hidden = 1

    @property
    def value(self):
        "The value."
        return self._value

    @value.setter
    def value(self, new):
        self._value = new + self.__hidden

    def __getattr__(self, name):
        if name.startswith('auto'):
            return name
        raise AttributeError(name)


class Slotted(object):
    __slots__ = ('a', '__b')

    def __init__(self):
        self.__b = 1


class Old:
    kind = 'old'


class OldLeft(Old):
    pass


class OldRight(Old):
    kind = 'right'


class OldBoth(OldLeft, OldRight):
    pass


class Mixed(object, Old):
    pass


class Word(long):
    def __new__(cls, value):
        return long.__new__(cls, value & 255)

    def __add__(self, other):
        return Word(long.__add__(self, other))

    __radd__ = __add__


class Defaults(dict):
    def __missing__(self, key):
        return key * 2


class Stack(list):
    top = property(lambda self: self[-1])


class Symbol(str):
    def __repr__(self):
        return '#' + self


class Version(object):
    def __init__(self, number):
        self.number = number

    def __cmp__(self, other):
        return cmp(self.number, getattr(other, 'number', other))

    def __hash__(self):
        return self.number

    def __getitem__(self, index):
        return range(self.number)[index]

    def __rmul__(self, other):
        return 'rmul'

    def __index__(self):
        return self.number

    def __call__(self, *args, **keywords):
        return args, keywords


class Failure(KeyError, AttributeError):
    def __init__(self, code):
        KeyError.__init__(self, 'code %d' % code)
        self.code = code


holder = Holder()
holder.field = holder.value = 4
stack = Stack('ab')
stack += 'c'
A.late = lambda self: 'late'
show('''
Registry.names, D.tag, D().who(), D().called, D.make(), D().plain(1), D.size, D().late(), type(D)
[cls.__name__ for cls in D.__mro__], [cls.__name__ for cls in A.__subclasses__()], D.__bases__[1].tag
A.who(D()), A.who.im_func.__name__, D().who.im_self.tag, A.who == A.who, A.who.im_self
A.who(1)
type('Bad', (A, B), {})
type('Bad', (int, str), {})
object(1)
holder.field, Holder.field, holder.value, Holder.value.__doc__, holder.automatic, Holder._Holder__hidden
holder.missing
delattr(holder, 'value')
setattr(Slotted(), 'a', 1), Slotted()._Slotted__b, hasattr(Slotted(), 'a'), hasattr(Slotted(), '__dict__')
setattr(Slotted(), 'c', 1)
setattr(int, 'c', 1)
OldBoth.kind, Mixed().kind, Old.__bases__, isinstance(Old, types.ClassType), isinstance(A, types.ClassType)
Word(300), Word(200) + 100, 100 + Word(200), type(1 + Word(1)).__name__, Word(3) * 100, 'abcd'[Word(2)]
'%d %s %x' % (Word(1), Word(2), Word(255)), {3: 'x'}[Word(3)], Word(3) < 4.5, int(Word(7)), [0] * Word(2)
Defaults(a=1)['b'], Defaults(a=1), stack, stack.top, type(stack).__name__, stack == ['a', 'b', 'c']
Symbol('a'), str(Symbol('a')), Symbol('a').upper(), {'a': 1}[Symbol('a')], getattr(stack, Symbol('top'))
Version(1) < Version(2), 3 > Version(2), Version(2) in {Version(2): 0}, list(Version(3)), 1 in Version(3)
[1] * Version(2), 'abc'[Version(1):], Version(0)(1, a=2), callable(Version(0)), callable(holder)
Failure(3), str(Failure(3)), Failure(3).args, Failure(3).code, isinstance(Failure(1), (int, (LookupError,)))
str(OSError(2, 'gone', 'f')), OSError(2, 'gone').errno, str(ValueError()), str(ValueError(1, 2)), ValueError('m').message
''')
