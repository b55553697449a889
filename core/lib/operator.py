"""The operators as functions. They are RPython, with one copy for each combination of types."""
from __builtin__ import abs as _abs

def lt(a, b): return a < b
def le(a, b): return a <= b
def eq(a, b): return a == b
def ne(a, b): return a != b
def gt(a, b): return a > b
def ge(a, b): return a >= b
def is_(a, b): return a is b
def is_not(a, b): return a is not b
def add(a, b): return a + b
def concat(a, b): return a + b
def sub(a, b): return a - b
def mul(a, b): return a * b
def repeat(a, b): return a * b
def div(a, b): return a / b
def floordiv(a, b): return a // b
def mod(a, b): return a % b
def pow(a, b): return a ** b
def lshift(a, b): return a << b
def rshift(a, b): return a >> b
def and_(a, b): return a & b
def or_(a, b): return a | b
def xor(a, b): return a ^ b
def neg(a): return -a
def pos(a): return +a
def invert(a): return ~a
def abs(a): return _abs(a)
def not_(a): return not a
def truth(a): return bool(a)
def index(a): return a.__index__()
def contains(a, b): return b in a
def getitem(a, b): return a[b]
def setitem(a, b, c): a[b] = c
def delitem(a, b): del a[b]
def getslice(a, b, c): return a[b:c]
def countOf(a, b): return list(a).count(b)
def indexOf(a, b): return list(a).index(b)
def iadd(a, b): a += b; return a
def isub(a, b): a -= b; return a
def imul(a, b): a *= b; return a
def idiv(a, b): a /= b; return a
def ifloordiv(a, b): a //= b; return a
def imod(a, b): a %= b; return a
def ipow(a, b): a **= b; return a
def ilshift(a, b): a <<= b; return a
def irshift(a, b): a >>= b; return a
def iand(a, b): a &= b; return a
def ior(a, b): a |= b; return a
def ixor(a, b): a ^= b; return a

from _true_division import truediv, itruediv

inv = invert

for _name, _function in globals().items():
    if not _name.startswith('_'):
        _function._annspecialcase_ = 'specialize:argtypes'
        _function._operator_ = _function.__name__
        globals()['__%s__' % _name.rstrip('_')] = _function


def _getter(get, keys):
    if len(keys) == 1:
        key = keys[0]
        return lambda value: get(value, key)
    return lambda value: tuple([get(value, key) for key in keys])


def itemgetter(*keys):
    return _getter(getitem, keys)


def attrgetter(*names):
    return _getter(lambda value, name: reduce(getattr, name.split('.'), value), names)


def methodcaller(name, *args, **keywords):
    return lambda value: getattr(value, name)(*args, **keywords)
