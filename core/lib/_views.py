"""The live views of a dict: `viewkeys`, `viewvalues` and `viewitems`."""


class viewvalues(object):
    _part = 'values'

    def __init__(self, dictionary):
        self._dictionary = dictionary

    def __len__(self):
        return len(self._dictionary)

    def __iter__(self):
        return getattr(self._dictionary, 'iter' + self._part)()

    def __repr__(self):
        return 'dict_%s(%r)' % (self._part, list(self))


class viewkeys(viewvalues):
    _part = 'keys'


class viewitems(viewkeys):
    _part = 'items'


for _name in 'and rand or ror sub rsub xor rxor eq ne lt le gt ge'.split():
    def _as_sets(self, other, method=getattr(set, '__%s__' % _name)):
        return method(set(self), set(other))
    setattr(viewkeys, '__%s__' % _name, _as_sets)
