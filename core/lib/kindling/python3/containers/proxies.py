"""`mappingproxy`, a mapping that can only be read."""
from kindling.python3 import py
from kindling.python3.model.objects import Object


class MappingProxy(Object):
    def __init__(self, mapping):
        self.mapping = mapping

    def length(self):
        return py.length(self.mapping)

    def truth(self):
        return self.length() > 0

    def get_item(self, key):
        return py.get_item(self.mapping, key)

    def contains(self, item):
        return py.contains(self.mapping, item)

    def iterate(self):
        return py.iterate(self.mapping)

    def repr(self):
        return u'mappingproxy(' + py.repr(self.mapping) + u')'

    def str(self):
        return py.str(self.mapping)

    def compare(self, operator, other):
        return py.compare(operator, self.mapping, other)

    def or_(self, other):
        return py.or_(self.mapping, other.mapping if isinstance(other, MappingProxy) else other)

    def ror(self, other):
        return py.or_(other, self.mapping)

    def ior(self, other):
        raise py.error('TypeError', "'|=' is not supported by %T; use '|' instead", self)


MAPPING_PROXY = py.builtin_type('mappingproxy', MappingProxy, is_hashable=False, is_generic=True,
                                match_kind=py.MATCHES_MAPPING)


@MAPPING_PROXY.constructor('cls, /, mapping')
def construct(cls, mapping):
    if not (isinstance(mapping, py.Dict) or isinstance(mapping, MappingProxy)) and (
            isinstance(mapping, py.List) or isinstance(mapping, py.Tuple)
            or py.find_special(mapping, u'__getitem__') is None):
        raise py.error('TypeError', "mappingproxy() argument must be a mapping, not %T", mapping)
    return MappingProxy(mapping)


@MAPPING_PROXY.method
def get(self, key, default=None):
    return py.call_method(self.mapping, u'get', key, py.NONE if default is None else default)


def _forward(name):
    text = unicode(name)

    @MAPPING_PROXY.method('self, /', name=name)
    def forwarded(self):
        return py.call_method(self.mapping, text)


for _name in 'keys values items copy __reversed__'.split():
    _forward(_name)
