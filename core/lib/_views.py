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

    def __contains__(self, key):
        return key in self._dictionary


class viewitems(viewkeys):
    _part = 'items'

    def __contains__(self, item):
        is_pair = isinstance(item, tuple) and len(item) == 2
        return is_pair and item[0] in self._dictionary and item[1] in [self._dictionary[item[0]]]


for _name in 'and rand or ror sub rsub xor rxor eq ne lt le gt ge'.split():
    def _as_sets(self, other, method=getattr(set, '__%s__' % _name)):
        return method(set(self), set(other))
    setattr(viewkeys, '__%s__' % _name, _as_sets)
