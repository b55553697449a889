"""Container types. Only `OrderedDict` is RPython; the others load on first use."""
import _host


class OrderedDict(dict):
    """Every dict keeps its order, so at run time this is an ordinary one."""
    _intrinsic_ = 'dict'

    def __reversed__(self):
        return _host.reversed_keys(self)

    def __eq__(self, other):
        if isinstance(other, OrderedDict):
            return dict.__eq__(self, other) and self.keys() == other.keys()
        return dict.__eq__(self, other)

    def __ne__(self, other):
        return not self == other

    def __repr__(self):
        return '%s(%s)' % (type(self).__name__, self.items() or '')

    def copy(self):
        return type(self)(self)

    def popitem(self, last=True):
        if last or not self:
            return dict.popitem(self)
        key = next(iter(self))
        return key, self.pop(key)
