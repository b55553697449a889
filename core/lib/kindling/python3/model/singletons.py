"""None, NotImplemented and Ellipsis."""
from kindling.python3.model.definition import builtin_type
from kindling.python3.model.objects import Object


def _singleton(type_name, text, is_true=True):
    class Singleton(Object):
        def repr(self):
            return text

    if not is_true:
        Singleton.truth = lambda self: False
    Singleton.__name__ = type_name
    value = Singleton()
    builtin_type(type_name, Singleton).constructor('cls')(lambda cls: value)
    return value


NONE = _singleton('NoneType', u'None', is_true=False)
NOT_IMPLEMENTED = _singleton('NotImplementedType', u'NotImplemented')
ELLIPSIS = _singleton('ellipsis', u'Ellipsis')
