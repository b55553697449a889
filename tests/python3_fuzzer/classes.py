"""The rules for a case that defines classes, uses their instances and changes them meanwhile."""

from __future__ import annotations

from .expressions import Rules, choices
from .statements import blocks

SCENE = """\
class A$meta:
    tag = $small
    def __init__(self, x):
        self.x = x
    def __repr__(self):
        return type(self).__name__
    def get(self, by=1):
        return self.x + by
    $member
    $member
    $member
class B(A):
    $member
    $member
class C(A):
    def get(self, by=2):
        return ['C', super().get(by)]
    $member
class D($bases):
    $member
a, b = $made($int), $made($int)
for _ in range(2):
    attempt(lambda: $use)
    attempt(lambda: $use)
    attempt(lambda: $use)
    attempt(lambda: (a.get(), b.tag, b.x))
    try:
        $change
        $change
    except Exception as error:
        note(describe(error))
    attempt(lambda: $use)"""

MEMBERS = blocks("""
def __${operator}__(self, other):
    note(('operator', self, other))
    return $answer

def __${operator}__(self, other):
    return $answer
__radd__ = __rsub__ = lambda self, other: ('reflected', self, other)

def __${conversion}__(self):
    return $answer

def __len__(self):
    return abs($small)

def __getitem__(self, key):
    return [self.x, 1, 2][note(key)]

def __iter__(self):
    yield self.x
    yield $int

def __setitem__(self, key, value):
    note((key, value))

def __call__(self, *rest, **named):
    return rest, named

def __getattr__(self, name):
    if name == 'y':
        return $int
    raise AttributeError(name)

def __setattr__(self, name, value):
    object.__setattr__(self, note(name), value)

def __init__(self, x):
    super().__init__(x)
    self.y = $any

def __init_subclass__(cls):
    cls.tag = cls.__name__

def get(self, by=3):
    return super().get(by), __class__.__name__

@property
def y(self):
    return self.x - $int

@classmethod
def get(cls, by=0):
    return cls.__name__, cls.tag, by

@staticmethod
def get(by=0):
    return by

__slots__ = ('x', 'z')

y = Descriptor()

tag = $any
""")

CLASSES: Rules = {
    "member": MEMBERS,
    "meta": ["", "", "", "(metaclass=Meta)"],
    "bases": choices("B, C ; C, B ; B ; C ; B, A"),
    "made": choices("A ; B ; C ; D ; D"),
    "object": ["a", "b"],
    "operand": choices("a ; b ; b ; $small ; $a_str ; $a_list"),
    "attribute": choices("x ; y ; tag ; z"),
    "operator": choices("""
        add ; add ; radd ; iadd ; sub ; rsub ; and ; eq ; eq ; ne ; lt ; gt ; le ; contains ; format
    """),
    "conversion": choices("bool ; int ; index ; float ; neg ; str ; abs ; next"),
    "answer": choices("NotImplemented ; NotImplemented ; True ; False ; $small ; 'text' ; 1.5"),
    "use": choices("""
        $object + $operand ; $operand + $object ; $operand - $object ; $object & $operand
        $object $order $operand ; $operand $order $object ; -$object ; abs($object) ; not $object
        len($object) ; int($object) ; float($object) ; str($object) ; f'{$object:>3}' ; [*$object]
        $operand in $object ; a in [b, 1] ; $object[$index] ; $object[$slice] ; 'abc'[$object]
        $object($int, k=1) ; $object.$attribute ; $object.$attribute ; $made.tag ; $object.get()
        $object.get(by=$int) ; $made.get($object) ; vars($object) ; isinstance($object, $made)
        hasattr($object, '$attribute') ; sorted([a, b]) ; len({a: 1}) ; next($object) ; $made()
        [c.__name__ for c in type($object).__mro__] ; super($made, $object).get() ; sum([a, b])
    """),
    "change": choices("""
        $object.$attribute = $number ; $object.$attribute += 1 ; del $object.$attribute
        $made.$attribute = $int ; del $made.$attribute ; $made.get = lambda self, by=0: $int
        del $made.get ; $object.get = lambda by=0: 'own' ; $object.__class__ = $made ; a, b = b, a
        $made.__${operator}__ = lambda self, other: $answer ; vars($object)['$attribute'] = $int
        $made.__${conversion}__ = lambda self: $answer ; $made.x = property(lambda self: 9)
        v = a; v += $operand; note(v) ; $object[$slice] = $int ; $made.__eq__ = None
    """),
}
