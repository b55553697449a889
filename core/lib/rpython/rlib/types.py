"""The types that a `signature` names."""
import __builtin__


class _Declared(object):
    """The declaration is in the form that `rules/signatures.rs` of inference reads."""

    def __init__(self, declaration):
        self.declaration = declaration


def _maker(declaration):
    return lambda *parts, **options: _Declared(declaration)


any = impossible = self = bytearray = ptr = singlefloat = longfloat = _maker(None)
none = _maker(type(None))
char = _maker('c')
bool = _maker(__builtin__.bool)
int = int_nonneg = _maker(__builtin__.int)
float = _maker(__builtin__.float)
str = str0 = _maker(__builtin__.str)
unicode = unicode0 = _maker(__builtin__.unicode)


def instance(cls, can_be_None=False):
    return _Declared(cls)


def list(element):
    return _Declared([element.declaration])


array = list


def dict(keytype, valuetype):
    # A list or a dict can't be a key, so the key's declaration is hashable.
    return _Declared({keytype.declaration: valuetype.declaration})
