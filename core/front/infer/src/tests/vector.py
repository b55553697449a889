
class V(object):
    _attrs_ = ['x', 'y']
    limit = 9
    def __init__(self, x, y): self.x = x; self.y = y
    def __getattr__(self, name):
        if len(name) != 2: raise AttributeError(name)
        return V(getattr(self, name[0]), getattr(self, name[1]))
    def __setattr__(self, name, value):
        if len(name) == 1: return object.__setattr__(self, name, value)
        object.__setattr__(self, name[0], value.x)
        object.__setattr__(self, name[1], value.y)
    def __add__(self, other): return V(self.x + other.x, self.y + other.y)
    def __mul__(self, other):
        if isinstance(other, V): return V(self.x * other.x, self.y * other.y)
        if isinstance(other, (int, float)): return V(self.x * other, self.y * other)
        return NotImplemented
    __rmul__ = __mul__
    def __neg__(self): return V(-self.x, -self.y)
    def __lt__(self, other): return self.x < other
    size = property(lambda self: self.x + self.y)
class W(V):
    _attrs_ = []
    def __iadd__(self, other): return self
    def __getattr__(self, name): return super(W, self).__getattr__(name)
class M(object):
    def __rmul__(self, vector): return vector
    def __div__(self, other): return self if isinstance(other, float) else NotImplemented
